"""The stop conditions. The model may finish a run; only these stop one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any, TypedDict

from agents.agent import Limits
from agents.steps import AnyStep, Message, Reply, Results
from audit.sentences import Sentence


@dataclass(frozen=True)
class Stop(Exception):
    code: str
    reason: str


class Budget(TypedDict):
    steps: int
    seconds: float
    tokens: int


def since_message(steps: Sequence[AnyStep]) -> list[AnyStep]:
    return list(takewhile(lambda step: not isinstance(step, Message), reversed(steps)))


def spent(steps: Sequence[AnyStep]) -> Budget:
    """With its hand-offs. Steps and seconds count from the last message."""
    latest = [step for step in since_message(steps) if isinstance(step, Reply | Results)]
    return Budget(
        steps=sum(step.steps if isinstance(step, Results) else 1 for step in latest),
        seconds=sum(step.seconds for step in latest),
        tokens=sum(step.tokens for step in steps if isinstance(step, Reply | Results)),
    )


def seconds_left(limits: Limits, steps: Sequence[AnyStep]) -> float:
    return limits.seconds - spent(steps)["seconds"]


def share(limits: Limits, steps: Sequence[AnyStep], among: int) -> Budget:
    """Of what is left. One step is kept back, in which the run can use what it is told."""
    used = spent(steps)
    return Budget(
        steps=max(0, limits.steps - used["steps"] - 1) // among,
        seconds=round(max(0, limits.seconds - used["seconds"]) / among, 3),
        tokens=max(0, limits.tokens - used["tokens"]) // among,
    )


def within(limits: Limits, budget: Budget | None) -> Limits:
    shares: dict[str, Any] = dict(budget or {})
    lower = {name: min(most, getattr(limits, name)) for name, most in shares.items()}
    return limits.model_copy(update=lower)


def out_of_time(limits: Limits) -> Stop:
    return Stop(
        "timeout",
        Sentence(
            "The run used its %(seconds)s seconds without answering.", seconds=f"{limits.seconds:g}"
        ),
    )


def _check_budgets(limits: Limits, steps: Sequence[AnyStep]) -> None:
    if seconds_left(limits, steps) <= 0:
        raise out_of_time(limits)
    if (used := spent(steps)["tokens"]) >= limits.tokens:
        raise Stop(
            "token_budget",
            Sentence(
                "The run used %(used)s tokens of its %(most)s.",
                used=f"{used:,}",
                most=f"{limits.tokens:,}",
            ),
        )


def check_before_asking(limits: Limits, steps: Sequence[AnyStep]) -> None:
    if spent(steps)["steps"] >= limits.steps:
        raise Stop(
            "max_steps",
            Sentence("The model took %(steps)s steps without answering.", steps=limits.steps),
        )
    _check_budgets(limits, steps)


def check_before_calling(limits: Limits, steps: Sequence[AnyStep], reply: Reply) -> None:
    _check_budgets(limits, steps)
    seen = Counter(
        (call.identity(), result.identity)
        for asked, answered in pairwise(steps)
        if isinstance(asked, Reply) and isinstance(answered, Results)
        for call, result in zip(asked.calls, answered.results, strict=True)
        if not call.told
    )
    exhausted = {call for (call, _), times in seen.items() if times >= limits.repeats}
    for call in reply.calls:
        if call.identity() in exhausted and not call.told:
            times = (
                Sentence("once")
                if limits.repeats == 1
                else Sentence("%(count)s times", count=limits.repeats)
            )
            raise Stop(
                "repeated_call",
                Sentence(
                    "The model repeated a call of %(tool)s that had given the same result"
                    " %(times)s.",
                    tool=call.tool,
                    times=times,
                ),
            )
