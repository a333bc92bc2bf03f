"""The worker's job for a hosted run: take it from its saved state as far as it can go."""

import logging
from datetime import timedelta
from uuid import UUID

from django.db import InterfaceError, OperationalError

from agents import limits, steps, turn
from agents.agent import Agent
from agents.models import RunStatus
from agents.providers.base import Offer, ProviderError
from approvals.lifecycle import results, run_lease, runs, submit, transitions
from approvals.lifecycle.judge import Judgement, judge
from approvals.lifecycle.run_lease import Lease
from approvals.models import Action, access
from approvals.models.masking import Mask
from approvals.policy import admission
from approvals.policy.call import Request
from approvals.policy.rules import Effect
from approvals.policy.verdict import Verdict
from approvals.workspace import store
from approvals.workspace.schema import Workspace
from audit import log, values
from audit.log import SYSTEM
from audit.sentences import Sentence, joined

RETRY_SECONDS = (0.5, 1, 2, 4, 8)
CUT_OFF = Sentence("The answer was cut off by the model's token limit.")
logger = logging.getLogger(__name__)
History = list[steps.AnyStep]


def resume(run_id: UUID) -> None:
    """Safe to call at any time, and from several workers at once."""
    with run_lease.hold(run_id) as lease:
        if lease is None:
            return
        try:
            history = lease.run.history()
            while _collect(lease, history):
                _advance(lease, history)
        except limits.Stop as stop:
            _end(lease, RunStatus.STOPPED, stop.code, stop.reason)
        except steps.UnreadableState as error:
            _end(lease, RunStatus.STOPPED, "unreadable_state", str(error))
        except ProviderError as error:
            _retry_or_fail(lease, error)
        except (run_lease.Lost, OperationalError, InterfaceError):
            raise  # The run is intact, and is taken up again when the lease lapses.
        except Exception as error:
            logger.exception("Run %s failed", run_id)
            reason = Sentence(
                "The run met an error (%(error)s). The server log has more.",
                error=type(error).__name__,
            )
            _end(lease, RunStatus.FAILED, "internal_error", reason)


def _collect(lease: Lease, history: History) -> bool:
    """Add what has happened since the last step. False if the run now waits or has finished."""
    with lease.locked() as run:
        last = history[-1]
        if isinstance(last, steps.Reply) and last.calls:
            actions = list(run.actions.filter(step=len(history) - 1).order_by("position"))
            if not actions:
                return True
            if not all(action.is_final for action in actions):
                lease.release()
                transitions.follow(run)
                return False
            run.append(history, results.of_turn(actions))
        for message in run.queued.order_by("id"):
            run.append(history, steps.Message(text=message.text, by=message.by))
            message.delete()
        if isinstance(answer := history[-1], steps.Reply):
            run.output = access.run_mask(run).text(answer.text)
            runs.end(run, RunStatus.FINISHED, SYSTEM, reason=CUT_OFF if answer.cut_off else "")
        return run.is_live


def _advance(lease: Lease, history: History) -> None:
    saved = store.current()
    agent = saved.workspace.agents.get(lease.run.agent)
    if agent is None or agent.version != lease.run.agent_version:
        raise limits.Stop(
            "agent_changed", Sentence("The agent's definition changed while this was running.")
        )
    if isinstance(reply := history[-1], steps.Reply):
        limits.check_before_calling(agent.limits, history, reply)
        _propose(lease, len(history) - 1, reply, saved)
        return
    reply = turn.next_reply(agent, history, _offers(agent, saved.workspace))
    with lease.locked() as run:
        run.append(history, reply)
        if run.model_failures:
            run.model_failures, run.reason = 0, ""
            run.save()


def _offers(agent: Agent, workspace: Workspace) -> list[Offer]:
    return [
        Offer(name, tool.description, tool.described_schema())
        for name, tool in workspace.tools.items()
        if admission.may_ask_for(agent, name, tool)
    ]


def _propose(lease: Lease, step: int, reply: steps.Reply, saved: store.Saved) -> None:
    """Submit all calls of a turn in one transaction, so that a crash leaves all or none."""
    judgements = [_judge(lease, call, saved.workspace) for call in reply.calls]
    with lease.locked() as run:
        masks = [access.run_mask(run), *(judgement.mask for judgement in judgements)]
        stated_reason = Mask(secret for mask in masks for secret in mask.secrets).text(reply.text)
        for position, judgement in enumerate(judgements):
            action = Action(run=run, step=step, position=position, stated_reason=stated_reason)
            submit.create(action, judgement, saved)


def _judge(lease: Lease, call: steps.Call, workspace: Workspace) -> Judgement:
    run = lease.run
    try:
        arguments = call.read_arguments()
    except values.BadValue as error:
        request = Request(run.agent, call.tool, {}, on_behalf_of=run.on_behalf_of)
        reason = Sentence(
            "The arguments could not be read: %(error)s.", error=values.storable(str(error))
        )
        return Judgement(request, Verdict(Effect.DENY, reason))
    return judge(workspace, Request(run.agent, call.tool, arguments, on_behalf_of=run.on_behalf_of))


def _end(lease: Lease, status: RunStatus, code: str, reason: str) -> None:
    with lease.locked() as run:
        runs.end(run, status, SYSTEM, code=code, reason=access.run_mask(run).text(reason))


def _retry_or_fail(lease: Lease, error: ProviderError) -> None:
    if not error.transient or lease.run.model_failures >= len(RETRY_SECONDS):
        _end(lease, RunStatus.FAILED, "model_error", str(error))
        return
    with lease.locked() as run:
        pause = timedelta(seconds=max(RETRY_SECONDS[run.model_failures], error.retry_after))
        run.model_failures += 1
        run.reason = access.run_mask(run).text(joined(Sentence("Trying again."), str(error)))
        lease.release(wake_in=pause)
        log.record("run.retried", SYSTEM, run_id=run.pk, failures=run.model_failures)
