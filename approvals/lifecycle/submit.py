"""Proposing an action."""

import uuid
from dataclasses import dataclass, replace

from django.db import IntegrityError, transaction
from django.utils import timezone

from agents.models import LIVE, Run, RunKind, RunStatus
from approvals.lifecycle import grants, transitions, votes
from approvals.lifecycle.errors import Conflict
from approvals.lifecycle.judge import Judgement, adopt, judge
from approvals.models import Action, AgentCaller, Status
from approvals.policy import quorum
from approvals.policy.call import Request
from approvals.policy.rules import Effect
from approvals.policy.verdict import Verdict
from approvals.workspace import store
from approvals.workspace.store import Saved
from audit import log, values
from audit.sentences import Sentence


@dataclass(frozen=True)
class Submission:
    request: Request
    idempotency_key: str = ""
    run_key: str = ""
    stated_reason: str = ""
    context: str = ""

    def content_hash(self) -> str:
        request = self.request
        call = [request.tool, request.arguments, request.declared.model_dump(exclude_none=True)]
        return values.fingerprint(
            [*call, request.on_behalf_of, self.run_key, self.stated_reason, self.context]
        )


def submit(submission: Submission) -> tuple[Action, bool]:
    """An outside agent's action, whatever its verdict, and whether it is new."""
    if earlier := _earlier(submission):
        return earlier, False
    saved = store.current()
    judgement = judge(saved.workspace, submission.request)
    action = Action(
        idempotency_key=submission.idempotency_key,
        request_hash=submission.content_hash(),
        stated_reason=judgement.mask.text(submission.stated_reason),
        context=judgement.mask.text(submission.context),
    )
    try:
        with transaction.atomic():
            action.run = _outside_run(submission, saved)
            if action.run.status == RunStatus.CANCELLED:
                denial = Verdict(Effect.DENY, Sentence("The run was cancelled. Use a new run_id."))
                judgement = replace(judgement, verdict=denial)
            create(action, judgement, saved)
            transitions.follow(action.run)
    except IntegrityError:
        if earlier := _earlier(submission):  # The same key, sent twice at once.
            return earlier, False
        raise
    return action, True


def create(action: Action, judgement: Judgement, saved: Saved, by: log.Actor | None = None) -> None:
    """Save a new action of a locked run under its verdict."""
    request, verdict = judgement.request, judgement.verdict
    action.agent, action.tool = request.agent, request.tool
    action.on_behalf_of = request.on_behalf_of
    action.workspace_version = saved.number
    if agent := saved.workspace.agents.get(request.agent):
        action.agent_version = agent.version
    if tool := saved.workspace.tools.get(request.tool):
        action.tool_version, action.level = tool.version, tool.level
        action.environment, action.is_server_run = tool.environment or "", tool.run is not None
    adopt(action, judgement)
    actor = by or AgentCaller(action.agent).actor
    if verdict.effect == Effect.DENY:
        transitions.set_status(action, Status.DENIED, verdict.reason, actor)
    elif verdict.effect == Effect.APPROVAL:
        _hold(action, judgement, actor)
    else:
        # Behind a call that waits for a person, it would expire for no fault of its own.
        if not (action.is_server_run and transitions.is_queued(action)):
            action.expires_at = timezone.now() + verdict.start_within
        transitions.set_status(action, Status.APPROVED, verdict.reason, actor)


def _hold(action: Action, judgement: Judgement, actor: log.Actor) -> None:
    """Grants vote first, so that an action which they carry is never pending."""
    assert judgement.call is not None
    granted = votes.standing(action) if grants.cast(action, judgement.call) else []
    if granted and quorum.is_met(action.requirements, [vote.voter for vote in granted]):
        votes.carry(action, granted, log.SYSTEM)
    else:
        action.expires_at = timezone.now() + min(each.expires_in for each in action.requirements)
        transitions.set_status(action, Status.PENDING, judgement.verdict.reason, actor)
    transitions.route(action, (each.group for each in action.requirements))


def _earlier(submission: Submission) -> Action | None:
    if not (key := submission.idempotency_key):
        return None
    # The exclusion repeats the condition of the partial index, or SQLite would not use it.
    keyed = Action.objects.select_related("run").exclude(idempotency_key="")
    action = keyed.filter(agent=submission.request.agent, idempotency_key=key).first()
    if action and action.request_hash != submission.content_hash():
        raise Conflict(Sentence("This idempotency_key was already used for a different request."))
    return action


def _outside_run(submission: Submission, saved: Saved) -> Run:
    """The locked run that the action joins, begun or taken up again if need be."""
    request, id = submission.request, uuid.uuid4()
    agent = saved.workspace.agents.get(request.agent)
    new = {"id": id, "agent_version": agent.version if agent else ""}
    runs = Run.objects.select_for_update()
    if submission.run_key:
        new |= {"kind": RunKind.NAMED, "on_behalf_of": request.on_behalf_of}
        run, is_new = runs.get_or_create(new, agent=request.agent, key=submission.run_key)
    else:
        run, is_new = runs.get_or_create(
            new | {"key": str(id)}, agent=request.agent, kind=RunKind.ROLLING, status__in=LIVE
        )
    if run.is_hosted:
        raise Conflict(Sentence("That run_id names a hosted run, whose calls come from its model."))
    if is_new or run.status == RunStatus.FINISHED:
        event = "run.started" if is_new else "run.continued"
        log.record(event, AgentCaller(run.agent).actor, run_id=run.pk, agent=run.agent)
    if run.status == RunStatus.FINISHED:
        run.status, run.kind, run.reason = RunStatus.RUNNING, RunKind.NAMED, ""
        run.save()
    return run
