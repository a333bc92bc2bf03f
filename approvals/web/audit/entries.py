"""An event as the viewer shows it, with the rule and the revision that it was about."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext_lazy as _

from approvals.models import Action, Decision
from approvals.models.action import Proposal
from approvals.workspace import store
from audit import chain, log, search
from audit.models import Event
from audit.values import Json

# For the events whose names say least to a reader. The others are shown by their names.
LABELS = {
    "action.pending": _("Held for approval"),
    "action.voted": _("Approval given"),
    "action.voted_by_grant": _("Approval given by a grant"),
    "action.approved": _("Cleared to run"),
    "action.rejected": _("Rejected"),
    "action.edited": _("Edited"),
    "action.denied": _("Denied"),
    "action.running": _("Started"),
    "action.succeeded": _("Succeeded"),
    "action.failed": _("Failed"),
    "action.unknown": _("Outcome unknown"),
}


@dataclass(frozen=True)
class CitedRule:
    name: str
    version: str
    content: Json  # None if no saved workspace has a rule with that hash.
    is_current: bool


@dataclass
class Entry:
    seq: int
    event: Event | None  # None if it isn't authentic, as nothing in it can then be believed.

    @classmethod
    def load(cls, seq: int) -> "Entry":
        try:
            event = Event.objects.get(seq=seq)
            return cls(seq, event if log.is_authentic(event) else None)
        except chain.GARBLED:
            return cls(seq, None)

    @property
    def details(self) -> dict[str, Json]:
        return self.event.details if self.event else {}

    @property
    def label(self) -> str:
        return str(LABELS.get(self.event.name, self.event.name)) if self.event else ""

    @cached_property
    def seen(self) -> Action | None:
        """The action as it then stood, unless what is stored no longer has the logged digest."""
        id = self.event.action_id if self.event else None
        action = Action.objects.filter(pk=id).first() if id else None
        if not action:
            return None
        then = copy(action)
        if revision := action.revisions.filter(revision=self.details.get("revision", 0)).first():
            for field in Proposal._meta.fields:
                setattr(then, field.name, getattr(revision, field.name))
        then.contradiction = ""
        return then if then.compute_digest() == self.details.get("digest") else None

    @property
    def votes(self) -> list[Decision]:
        if not self.seen:
            return []
        return list(self.seen.decisions.filter(digest=self.seen.digest).select_related("by"))

    @property
    def rules(self) -> list[CitedRule]:
        cited = [(each["name"], each["version"]) for each in self.details.get("rules", [])]
        if self.event and self.event.name in search.RULE_EVENTS:
            cited = [(self.details["subject"], self.details["version"])]
        current = {rule.version for rule in store.current().workspace.rules}
        return [
            CitedRule(name, version, _rule_at(version), version in current)
            for name, version in cited
        ]


def _rule_at(version: str) -> Json:
    saves = Event.objects.filter(
        search.has_detail("version", version), name__in=["rule.added", "rule.changed"]
    )
    for details in saves.values_list("details", flat=True)[:1]:
        for rule in store.as_of(details["workspace"]).rules:
            if rule.version == version:
                return rule.content()
    return None
