from datetime import timedelta

from django.db import models
from django.utils import timezone


class Heartbeat(models.Model):
    """When any worker last took a job from the queue, or any scheduler last swept."""

    WORKER, SCHEDULER = "worker", "scheduler"
    EVERY = timedelta(seconds=5)
    LATELY = timedelta(seconds=20)

    part = models.TextField(primary_key=True)
    at = models.DateTimeField()

    @staticmethod
    def beat(part: str) -> None:
        Heartbeat.objects.bulk_create(
            [Heartbeat(part=part, at=timezone.now())],
            update_conflicts=True,
            unique_fields=["part"],
            update_fields=["at"],
        )
