"""The `files` connector."""
