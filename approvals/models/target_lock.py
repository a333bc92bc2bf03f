from django.db import models


class TargetLock(models.Model):
    """Held from the re-read of a target until the write to it ends."""

    target_hash = models.TextField(primary_key=True)
    action_id = models.UUIDField(db_index=True)
    holder = models.UUIDField()
    until = models.DateTimeField()
