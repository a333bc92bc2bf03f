"""Django's PostgreSQL backend, made quick to recover from a restart of the server."""
