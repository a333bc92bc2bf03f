"""Tool definitions, previews, and one module for each connector."""
