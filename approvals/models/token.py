import hashlib
from dataclasses import dataclass

from django.db import models
from django.db.models import Q
from django.utils import timezone

from approvals.models.user import User
from audit.log import Actor


@dataclass(frozen=True)
class AgentCaller:
    name: str

    @property
    def actor(self) -> Actor:
        return Actor("agent", self.name)


Caller = User | AgentCaller


class Token(models.Model):
    """An API token of one agent or one person. Only its hash is kept."""

    hash = models.TextField(unique=True)
    agent = models.TextField(blank=True)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="tokens")
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            models.CheckConstraint(
                name="token_has_one_owner",
                condition=Q(agent="", user__isnull=False) | (~Q(agent="") & Q(user__isnull=True)),
            ),
        )

    @staticmethod
    def hash_of(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()

    @property
    def owner(self) -> Caller:
        return self.user or AgentCaller(self.agent)
