import uuid
from collections.abc import Iterator
from contextlib import suppress

from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agents import steps
from agents.steps import AnyStep, Flag
from audit.compiled import compiled
from audit.fields import ExactJSONField, SentenceField


class RunStatus(models.TextChoices):
    RUNNING = "running", _("Running")
    WAITING = "waiting", _("Waiting")
    FINISHED = "finished", _("Finished")
    STOPPED = "stopped", _("Stopped")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


LIVE = (RunStatus.RUNNING, RunStatus.WAITING)


class RunKind(models.TextChoices):
    HOSTED = "hosted"  # Our worker drives its model.
    NAMED = "named"  # An outside agent's, under a run id that it chose.
    ROLLING = "rolling"  # An outside agent's actions that gave no run id.


class Run(models.Model):
    """One task of one agent."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    kind = models.TextField(choices=RunKind)
    agent = models.TextField()
    agent_version = models.TextField()
    key = models.TextField(db_index=True)  # Its id in the API: the agent's string, or else `id`.
    started_by = models.TextField(blank=True, db_index=True)  # A username, if a person did.
    on_behalf_of = models.TextField(blank=True, db_index=True)
    idempotency_key = models.TextField(blank=True)
    request_hash = models.TextField(blank=True)

    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="children")
    root = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    depth = models.PositiveSmallIntegerField(default=0)  # In hand-offs, below the root.
    budget = models.JSONField(null=True)  # A child's share of its parent's limits.

    status = models.TextField(choices=RunStatus, default=RunStatus.RUNNING)
    stop_reason = models.TextField(blank=True)
    reason = SentenceField(default=str)
    output = models.TextField(null=True)  # noqa: DJ001 - no answer differs from an empty one
    flags_data = ExactJSONField(default=list)  # What the checks found in the latest answer.
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    active_at = models.DateTimeField(default=timezone.now)
    erased_at = models.DateTimeField(null=True)  # Cleared if an outside agent adds to it.

    due_at = models.DateTimeField(null=True)  # When the sweep next wakes a worker for it.
    lease_holder = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    model_failures = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = (
            models.CheckConstraint(name="run_status", condition=Q(status__in=RunStatus.values)),
            models.UniqueConstraint("agent", "key", name="run_key"),
            models.UniqueConstraint(
                "agent", name="one_rolling_run", condition=Q(kind="rolling", status__in=LIVE)
            ),
            models.UniqueConstraint(
                "agent",
                "started_by",
                "idempotency_key",
                name="run_idempotency_key",
                condition=~Q(idempotency_key=""),
            ),
        )
        indexes = (
            models.Index(fields=["due_at"], name="runs_due", condition=Q(due_at__isnull=False)),
            models.Index(fields=["status", "kind", "active_at"], name="runs_idle"),
            models.Index(fields=["active_at"], name="runs_kept", condition=Q(erased_at=None)),
        )

    @property
    def is_hosted(self) -> bool:
        return self.kind == RunKind.HOSTED

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def flags(self) -> list[Flag]:
        return [Flag.model_validate(data) for data in self.flags_data]

    def tree(self) -> list["Run"]:
        """Itself and the runs below it, depth first."""
        below = (child.tree() for child in self.children.order_by("created_at"))
        return [self, *(run for runs in below for run in runs)]

    def history(self) -> list[AnyStep]:
        """The saved state. A step's place in this list is its number."""
        return [step.read() for step in _steps_of(self.pk)]

    def append(self, history: list[AnyStep], step: AnyStep) -> None:
        self.steps.create(number=len(history), format=steps.FORMAT, content=steps.write(step))
        history.append(step)


class Step(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="steps", db_index=False)
    number = models.PositiveIntegerField()
    at = models.DateTimeField(default=timezone.now)
    format = models.PositiveSmallIntegerField()
    content = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint("run", "number", name="step_number"),)

    def read(self) -> AnyStep:
        return steps.read(self.format, self.content)

    @classmethod
    def held_back_secrets(cls, root_id: uuid.UUID) -> Iterator[steps.Call]:
        """The calls in a tree that have `secret_paths`, found without parsing every step."""
        for row in _steps_with_secrets(root_id):
            with suppress(steps.UnreadableState):
                if isinstance(step := row.read(), steps.Reply):
                    yield from (call for call in step.calls if call.secret_paths)


def tree_of(root_id: uuid.UUID) -> QuerySet[Run]:
    return Run.objects.filter(Q(pk=root_id) | Q(root=root_id))


@compiled
def _steps_of(run_id: uuid.UUID) -> QuerySet[Step]:
    return Step.objects.filter(run=run_id).order_by("number")


@compiled
def _steps_with_secrets(root_id: uuid.UUID) -> QuerySet[Step]:
    return Step.objects.filter(run__in=tree_of(root_id), content__contains='"secret_paths":["')


class QueuedMessage(models.Model):
    """A message that becomes a step once every call before it has its result."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="queued")
    text = models.TextField()
    by = models.TextField()
    tools = ExactJSONField(null=True)
    tool_choice = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    @property
    def message(self) -> steps.Message:
        focus = {"tools": self.tools, "tool_choice": self.tool_choice or None}
        return steps.Message(text=self.text, by=self.by, **focus)
