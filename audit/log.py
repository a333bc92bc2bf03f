"""Writing events, and telling whether one is ours."""

import hmac
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.utils import timezone

from audit import values
from audit.models import Event
from audit.values import Json


@dataclass(frozen=True)
class Actor:
    kind: Literal["person", "agent", "system"]
    name: str


SYSTEM = Actor("system", "ringi")
COMMAND_LINE = Actor("system", "command line")


def keyed_hash(purpose: str, value: Json) -> str:
    """A hash that nobody can forge, or test guesses against, without the key in the home."""
    message = f"{purpose}\n{values.canonical(value)}".encode()
    return hmac.new(settings.AUDIT_KEY.encode(), message, "sha256").hexdigest()


def record(
    name: str,
    actor: Actor,
    *,
    run_id: UUID | None = None,
    action_id: UUID | None = None,
    tool: str = "",
    **details: Json,
) -> None:
    if not connection.in_atomic_block:
        raise RuntimeError(f"{name} must be recorded in the transaction that makes the change")
    event = Event(
        at=timezone.now(),
        name=name,
        actor_kind=actor.kind,
        actor=actor.name,
        run_id=run_id,
        action_id=action_id,
        tool=tool,
        details=details,
    )
    event.mac = keyed_hash("event", event.content())
    event.save()


def is_authentic(event: Event) -> bool:
    return hmac.compare_digest(event.mac.encode(), keyed_hash("event", event.content()).encode())
