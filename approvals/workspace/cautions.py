"""What is allowed in a workspace, but is more often a mistake than meant for later."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from approvals.models import User
from approvals.notify.endpoints import People
from approvals.policy.conditions import contradict
from approvals.policy.patterns import matches
from approvals.policy.reach import Reach
from approvals.policy.rules import DEFAULT_GROUP, Effect, Rule
from approvals.workspace import matrix
from approvals.workspace.schema import Workspace
from audit.sentences import Sentence


@dataclass(frozen=True)
class Caution:
    kind: str
    name: str
    message: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}: {self.message}"


def of(workspace: Workspace) -> list[Caution]:
    groups = User.objects.filter(is_active=True).values_list("groups__name", flat=True)
    return list(given(workspace, Counter(name for name in groups if name)))


def given(workspace: Workspace, group_sizes: Mapping[str, int]) -> Iterator[Caution]:
    for name, agent in workspace.agents.items():
        for message in _misspelt(workspace, tools=agent.tools):
            yield Caution("agent", name, message)
    covered: dict[str, list[tuple[str, Reach]]] = {rule.name: [] for rule in workspace.rules}
    for (_agent, tool), reach in matrix.cells(workspace).items():
        for rule in reach.rules:
            covered[rule.name].append((tool, reach))
    for rule in workspace.rules:
        for message in _of_rule(rule, workspace, covered[rule.name], group_sizes):
            yield Caution("rule", rule.name, message)
    for case in workspace.tests:
        for message in _misspelt(workspace, tools=(case.tool,), agents=(case.agent,)):
            yield Caution("test", case.name, message)
    groups = {DEFAULT_GROUP, *(rule.reviewers for rule in workspace.rules)}
    for endpoint in workspace.notify:
        if isinstance(endpoint, People) and endpoint.group not in groups:
            yield Caution("notify", endpoint.group, Sentence("No rule names this group."))


def _misspelt(
    workspace: Workspace, tools: tuple[str, ...], agents: tuple[str, ...] = ()
) -> Iterator[str]:
    def unmatched(patterns: tuple[str, ...], names: Collection[str]) -> list[str]:
        return [each for each in patterns if not any(matches(each, name) for name in names)]

    for pattern in unmatched(tools, workspace.tools):
        yield Sentence("No tool matches %(pattern)s.", pattern=pattern)
    for pattern in unmatched(agents, workspace.agents):
        yield Sentence("No agent matches %(pattern)s.", pattern=pattern)


def _of_rule(
    rule: Rule,
    workspace: Workspace,
    covered: list[tuple[str, Reach]],
    group_sizes: Mapping[str, int],
) -> Iterator[str]:
    misspelt = list(_misspelt(workspace, rule.tools + rule.except_tools, rule.agents))
    yield from misspelt
    if not covered:
        if not misspelt:
            yield Sentence("It can never take effect: no agent may ask for a tool that it covers.")
        return
    overruling = [reach.overruling(rule) for _tool, reach in covered]
    if all(overruling):
        names = ", ".join(sorted({f'"{each.name}"' for each in overruling if each}))
        yield Sentence(
            "It can never take effect: it is always overruled by %(rules)s.", rules=names
        )
        return
    if contradict(rule.when):
        yield Sentence("Its conditions can never all hold.")
    if rule.unless and all(each in rule.when for each in rule.unless):
        yield Sentence("It is lifted whenever its conditions hold.")
    is_read = any(
        workspace.tools[tool].read or workspace.tools[tool].inspects for tool, _reach in covered
    )
    if not is_read and rule.paths("before"):
        yield Sentence("It tests the target as read, but none of its tools reads its target.")
    if rule.paths("fact") and not any(workspace.tools[tool].facts for tool, _reach in covered):
        yield Sentence("It tests a fact, but none of its tools has facts.")
    given = {name for tool, _reach in covered for name in workspace.tools[tool].scores}
    if not given.issuperset(rule.paths("score")):
        yield Sentence("It tests a score that none of its tools has.")
    if any(rule.effect_on(reach.level) == Effect.APPROVAL for _tool, reach in covered):
        yield from _of_quorum(rule, group_sizes.get(rule.reviewers, 0))


def _of_quorum(rule: Rule, size: int) -> Iterator[str]:
    if size < rule.quorum:
        yield Sentence(
            "Too few reviewers: it needs %(quorum)s, and the group %(group)s has %(size)s.",
            quorum=rule.quorum,
            group=rule.reviewers,
            size=size,
        )
    elif size == rule.quorum and not rule.allow_self:
        yield Sentence(
            "Too few reviewers for a call that is made for someone in %(group)s.",
            group=rule.reviewers,
        )
