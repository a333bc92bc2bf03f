"""The verdict that a call would get. Nothing is submitted, and no tool is called."""

from dataclasses import dataclass

from approvals.lifecycle.judge import judge
from approvals.policy.call import Call, Request
from approvals.policy.verdict import Verdict
from approvals.workspace.schema import Workspace
from audit import values
from audit.values import Json


@dataclass(frozen=True)
class Explanation:
    verdict: Verdict
    call: Call | None  # None if the request doesn't fit the definitions.
    lacks_before: bool  # A rule tests the target, which a real call would have read.

    @property
    def needs(self) -> list[tuple[str, int]]:
        """Each group's highest quorum, as one vote counts for all of that group's rules."""
        rising = sorted((each.group, each.quorum) for each in self.verdict.requirements)
        return list(dict(rising).items())


def explain(workspace: Workspace, request: Request, before: Json = None) -> Explanation:
    judgement = judge(workspace, request, before)
    call, lacks_before = judgement.call, False
    if call and before is None and workspace.tools[call.tool].read:
        lacks_before = any(
            condition.before
            for rule in workspace.rules
            if rule.covers(call.agent, call.tool, call.level, call.environment)
            for condition in (*rule.when, *rule.unless)
        )
    return Explanation(judgement.verdict, call, lacks_before)


def read_arguments(text: str) -> dict[str, Json]:
    """Raises `BadValue`."""
    arguments = values.parse(text)
    if not isinstance(arguments, dict):
        raise values.BadValue('it should be an object, such as {"ticket": "HELP-1"}')
    return arguments
