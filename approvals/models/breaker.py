from django.db import models
from django.utils import timezone


class Breaker(models.Model):
    """A tool whose latest calls ended in errors. The row goes when a call gets an answer."""

    tool = models.TextField(unique=True)
    tool_version = models.TextField()  # A mended definition starts afresh.
    failures = models.PositiveIntegerField(default=0)
    open_until = models.DateTimeField(null=True)  # Once it has passed, one call is let through.

    @property
    def is_open(self) -> bool:
        return self.open_until is not None and self.open_until > timezone.now()
