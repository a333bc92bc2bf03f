"""The one schema and the one writer of tools, agents and rules, and of who may use them."""
