"""The worker's job for a server-run action: claim it, call the tool, and record what happened."""

import uuid
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from approvals.lifecycle import outcomes, target_locks, transitions
from approvals.lifecycle.claim import claim, outdated
from approvals.models import Action, Status
from approvals.policy import admission
from approvals.tools import calling
from approvals.tools.connector import Outcome
from approvals.tools.tool import LEASE_MARGIN, Tool
from approvals.workspace import store
from audit.log import SYSTEM

MAX_TRIES = 3


def execute(action_id: UUID) -> None:
    """Safe to call at any time, and from several workers at once."""
    action = Action.objects.select_related("run").filter(pk=action_id, is_server_run=True).first()
    if action is None:
        return
    if action.status == Status.APPROVED and not transitions.is_queued(action):
        action, is_ours = _claim(action)
    elif action.status == Status.RUNNING:
        action, is_ours = _take_over(action)
    else:
        return
    if is_ours:
        _try(action)


def may_retry(action: Action) -> bool:
    """Whether a running action whose outcome is in doubt may be sent again under its key."""
    workspace = store.current().workspace
    return (
        action.is_server_run
        and action.changes_things
        and action.tries < MAX_TRIES
        and action.run.is_live
        and outdated(action, workspace) is None
        and workspace.tools[action.tool].idempotent
        and action.digest == action.compute_digest()
    )


def _claim(action: Action) -> tuple[Action, bool]:
    tools, holder = store.current().workspace.tools, uuid.uuid4()
    read = tools[action.tool].read if action.tool in tools else None
    until = timezone.now() + (tools[read.tool].lease if read else LEASE_MARGIN)
    if not target_locks.take(action, holder, until):
        return action, False
    is_ours = False
    try:
        action, is_ours = claim(action, SYSTEM, holder=holder)
    finally:
        if not is_ours:
            target_locks.release(action, holder)
    return action, is_ours


@transaction.atomic
def _take_over(action: Action) -> tuple[Action, bool]:
    action = transitions.lock_action(action)
    if not outcomes.has_lapsed(action) or not may_retry(action):
        return action, False
    action.tries += 1
    action.due_at, action.lease_until = None, timezone.now() + _tool(action).lease
    target_locks.release(action)
    if not target_locks.take(action, uuid.uuid4(), action.lease_until):
        return action, False
    action.save()
    transitions.record(action, "action.retried", SYSTEM, tries=action.tries)
    return action, True


def _tool(action: Action) -> Tool:
    return store.as_of(action.workspace_version).tools[action.tool]


def _try(action: Action) -> None:
    tool = _tool(action)

    def record_late(late: Outcome) -> None:
        if (late := _weigh(action, tool, late)).status != Status.UNKNOWN:
            outcomes.record(action, late, SYSTEM)

    call = admission.resolve(action.request, tool)
    outcome = _weigh(action, tool, calling.invoke(tool, call, str(action.pk), record_late))
    with transaction.atomic():
        current = transitions.lock_action(action)
        in_doubt = outcome.status == Status.UNKNOWN
        if in_doubt and (current.status != Status.RUNNING or current.tries != action.tries):
            return  # It was settled or taken over meanwhile, and this says nothing new.
        if in_doubt and may_retry(current):
            # The sweep finds the lapsed lease, as it would after a crash.
            current.lease_until = timezone.now() + timedelta(seconds=action.tries / 2)
            current.reason = current.mask.text(f"{outcome.reason} It will be tried again.")
            current.save(update_fields=["lease_until", "reason"])
        else:
            outcomes.record(current, outcome, SYSTEM)


def _weigh(action: Action, tool: Tool, outcome: Outcome) -> Outcome:
    outcome = calling.classify(tool, outcome)
    if outcome.status == Status.FAILED and action.tries > 1:
        reason = f"{outcome.reason} An earlier try may have taken effect."
        return replace(outcome, status=Status.UNKNOWN, reason=reason)
    return outcome
