from django.db import models
from django.utils import timezone

from approvals.models.action import Action
from approvals.models.grant import Grant
from approvals.models.user import User


class Choice(models.TextChoices):
    APPROVE = "approve"
    REJECT = "reject"


class Decision(models.Model):
    """One person's vote. It counts for as long as the action has this digest."""

    action = models.ForeignKey(Action, models.CASCADE, related_name="decisions")
    by = models.ForeignKey(User, models.PROTECT, related_name="decisions")
    grant = models.ForeignKey(Grant, models.PROTECT, null=True, related_name="votes")
    choice = models.TextField(choices=Choice)
    comment = models.TextField(blank=True)
    digest = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("id",)
        constraints = (
            models.UniqueConstraint(
                fields=["action", "by", "digest", "choice"],
                name="one_vote_each",
                condition=models.Q(grant=None),
            ),
            models.UniqueConstraint("action", "grant", name="one_use_an_action"),
        )
