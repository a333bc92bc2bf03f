"""Wiring: settings, URLs, the ASGI and Celery apps, the `ringi` command and the demo."""
