"""A run's steps as a person reads them: masked, and with each call joined to its action."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from django.db.models import Exists, OuterRef, QuerySet

from agents import steps
from agents.models import Run, Step
from approvals.models import Action, User, access
from approvals.models.masking import Mask

RECENT = 6  # Entries that the review page leaves unfolded.
EARLIER_ACTIONS = 30  # An outside agent's run has no bound of its own.


@dataclass(frozen=True)
class Entry:
    kind: Literal["message", "queued", "claim", "call", "unsent"]
    at: datetime
    text: str = ""
    by: str = ""
    action: Action | None = None


@dataclass
class Timeline:
    entries: list[Entry] = field(default_factory=list)
    tokens: int = 0
    unreadable: str = ""

    @property
    def earlier(self) -> list[Entry]:
        return self.entries[:-RECENT]

    @property
    def recent(self) -> list[Entry]:
        return self.entries[-RECENT:]


def actions_of(run: Run, person: User) -> QuerySet[Action]:
    """Of one that isn't `is_visible`, a page gives no more than the tool and the status."""
    is_visible = Exists(access.visible_actions(person).filter(pk=OuterRef("pk")))
    return run.actions.annotate(is_visible=is_visible).order_by("created_at", "position")


def calls(actions: Iterable[Action]) -> list[Entry]:
    return [Entry("call", action.created_at, action=action) for action in actions]


def of_hosted(run: Run, person: User) -> Timeline:
    # Read before the steps, so that a message which has just become one is never missing.
    queued = list(run.queued.order_by("id"))
    timeline, mask = _read(run, run.steps.all(), actions_of(run, person))
    for undo in calls(actions_of(run, person).filter(undoes__isnull=False)):
        insort(timeline.entries, undo, key=lambda entry: entry.at)
    timeline.entries += [Entry("queued", each.at, mask.text(each.text), each.by) for each in queued]
    return timeline


def leading_to(action: Action, person: User) -> Timeline:
    run, others = action.run, actions_of(action.run, person)
    if action.step is None:
        earlier = others.filter(created_at__lt=action.created_at).reverse()[:EARLIER_ACTIONS]
        return Timeline(calls(list(earlier)[::-1]))
    rows = run.steps.filter(number__lt=action.step)
    timeline, _mask = _read(run, rows, others.filter(step__lt=action.step))
    timeline.entries += calls(others.filter(step=action.step, position__lt=action.position))
    return timeline


def first_messages(runs: list[Run]) -> dict[Run, str]:
    """What each hosted run was asked, where that can be read."""
    with_secrets = Action.objects.filter(run__in=runs).exclude(secret_paths=[])
    masked = set(with_secrets.values_list("run", flat=True))
    asked = {}
    for row in Step.objects.filter(run__in=runs, number=0).select_related("run"):
        try:
            step = row.read()
        except steps.UnreadableState:
            continue
        if isinstance(step, steps.Message):
            mask = access.run_mask(row.run) if row.run_id in masked else Mask()
            asked[row.run] = mask.text(step.text)
    return asked


def _read(run: Run, rows: QuerySet[Step], actions: QuerySet[Action]) -> tuple[Timeline, Mask]:
    timeline, by_step = Timeline(), defaultdict(list)
    saved = list(rows.order_by("number"))
    for action in actions.order_by("step", "position"):
        by_step[action.step].append(action)
    mask = access.run_mask(run)  # Read last, so that it covers all that was read above.
    for row in saved:
        try:
            step = row.read()
        except steps.UnreadableState as error:
            timeline.unreadable = str(error)
        else:
            timeline.entries += _words(step, row.at, mask, is_proposed=row.number in by_step)
            timeline.tokens += step.tokens if isinstance(step, steps.Reply) else 0
        timeline.entries += calls(by_step.get(row.number, ()))
    return timeline, mask


def _words(step: steps.AnyStep, at: datetime, mask: Mask, *, is_proposed: bool) -> list[Entry]:
    if isinstance(step, steps.Message):
        return [Entry("message", at, mask.text(step.text), step.by)]
    if not isinstance(step, steps.Reply):
        return []
    if step.calls and not is_proposed:
        # The mask learns a secret from its action, so until then the text may not be shown.
        return [Entry("unsent", at, mask.text(", ".join(call.tool for call in step.calls)))]
    return [Entry("claim", at, mask.text(step.text))] if step.text.strip() else []
