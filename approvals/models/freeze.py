from django.db import models
from django.utils import timezone

ALL = ""


class Freeze(models.Model):
    """While this row exists, no action of its agent starts."""

    agent = models.TextField(unique=True, blank=True)  # Or ALL.
    by = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("agent",)
