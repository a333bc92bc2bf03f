"""Counting approvals: from the log, which can't be written without the key, and not from rows."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import reduce
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from approvals.lifecycle import grants, transitions
from approvals.models import Action, Grant, Status, User, access
from approvals.policy.quorum import Voter
from audit import log
from audit.compiled import compiled
from audit.log import Actor
from audit.models import Event
from audit.sentences import Sentence

VOTED = "action.voted"


@dataclass(frozen=True)
class Vote:
    voter: Voter
    grant: str | None = None  # The id of the grant that cast it.


@compiled
def _events(action_id: UUID) -> QuerySet[Event]:
    events = Event.objects.filter(action_id=action_id, name__in=(VOTED, grants.VOTED))
    return events.order_by("seq")


@compiled
def _named(username: str) -> QuerySet[User]:
    return User.objects.filter(username=username)


def standing(action: Action, *, lock: bool = False) -> list[Vote]:
    """The approvals of this revision that still count. `lock` makes a revocation wait its turn."""
    if not action.requirements_data:
        return []
    cast = {  # Of one person's two votes, the later is their own, given after their grant lapsed.
        event.actor: event.details.get("grant")
        for event in _events(action.pk)
        if log.is_authentic(event) and event.details["digest"] == action.digest
    }
    holding = set()
    if ids := [id for id in cast.values() if id]:
        used = Grant.objects.filter(pk__in=ids).order_by("pk")
        locked = used.select_for_update() if lock else used
        holding = {str(grant.pk) for grant in locked if grants.holds(grant)}
    people = [person for name in cast for person in _named(name)]
    voters = {person.username: access.as_voter(person, action) for person in people}
    return [
        Vote(voters[name], grant)
        for name, grant in cast.items()
        if name in voters and (grant is None or grant in holding)
    ]


def carry(action: Action, votes: Collection[Vote], actor: Actor) -> None:
    """Approve a locked or new action whose quorum these votes meet."""
    requirements = action.requirements
    counted = [vote for vote in votes if any(each.accepts(vote.voter) for each in requirements)]
    action.approved_by = [vote.voter.name for vote in counted]
    action.expires_at = timezone.now() + min(each.start_within for each in requirements)
    used = [vote.grant for vote in counted if vote.grant]
    reason = Sentence("Approved by %(names)s.", names=reduce(_and, map(_name, counted)))
    transitions.set_status(action, Status.APPROVED, reason, actor, grants=used)


def _name(vote: Vote) -> str:
    name = vote.voter.name
    return Sentence("%(name)s (by a grant)", name=name) if vote.grant else name


def _and(one: str, other: str) -> str:
    return Sentence("%(one)s, %(other)s", one=one, other=other)
