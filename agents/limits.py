"""The stop conditions. The model may finish a run; only these stop one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from agents.agent import Limits
from agents.steps import AnyStep, Message, Reply, Results
from audit.sentences import Sentence


@dataclass(frozen=True)
class Stop(Exception):
    code: str
    reason: str


def _since_message(steps: Sequence[AnyStep]) -> list[AnyStep]:
    return list(takewhile(lambda step: not isinstance(step, Message), reversed(steps)))


def seconds_left(limits: Limits, steps: Sequence[AnyStep]) -> float:
    spent = sum(step.seconds for step in _since_message(steps) if not isinstance(step, Message))
    return limits.seconds - spent


def tokens_used(steps: Sequence[AnyStep]) -> int:
    return sum(step.tokens for step in steps if isinstance(step, Reply))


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
    if (used := tokens_used(steps)) >= limits.tokens:
        raise Stop(
            "token_budget",
            Sentence(
                "The run used %(used)s tokens of its %(most)s.",
                used=f"{used:,}",
                most=f"{limits.tokens:,}",
            ),
        )


def check_before_asking(limits: Limits, steps: Sequence[AnyStep]) -> None:
    if sum(isinstance(step, Reply) for step in _since_message(steps)) >= limits.steps:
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
    )
    exhausted = {call for (call, _), times in seen.items() if times >= limits.repeats}
    for call in reply.calls:
        if call.identity() in exhausted:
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
