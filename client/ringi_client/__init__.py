"""Put an agent's tools behind Ringi."""
