from django.db import models

from approvals.models.user import User


class SavedReason(models.Model):
    """Words that one person often rejects with."""

    person = models.ForeignKey(User, models.CASCADE, related_name="saved_reasons")
    text = models.TextField()

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint("person", "text", name="one_reason_each"),)
