"""The permission table's answer. Order never matters: the strictest matching rule wins."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from approvals.policy.call import Call
from approvals.policy.quorum import Requirement
from approvals.policy.rules import Effect, Rule
from audit.values import Json


@dataclass(frozen=True)
class Verdict:
    effect: Effect
    reason: str
    rules: tuple[Rule, ...] = ()  # Those that gave the effect, by name.
    max_items: int | None = None

    @property
    def requirements(self) -> list[Requirement]:
        return [*map(Requirement.of, self.rules)] if self.effect == Effect.APPROVAL else []

    @property
    def start_within(self) -> timedelta:
        return min(rule.start_within for rule in self.rules)


def decide(call: Call, rules: Iterable[Rule], *, before: Json = None, now: datetime) -> Verdict:
    matched: dict[str, Rule] = {}
    doubtful: set[str] = set()
    targets: list[str | None] = [*dict.fromkeys(call.targets)] or [None]
    covered: set[str | None] = set()
    for rule in rules:
        applies = rule.applies(call, before, now)
        if applies is False or (applies is None and rule.effect == Effect.ALLOW):
            continue
        if reached := [target for target in targets if rule.reaches(target)]:
            matched[rule.name] = rule
            if applies:
                covered.update(reached)
            else:
                doubtful.add(rule.name)
    uncovered = [target for target in targets if target not in covered]
    matching = [matched[name] for name in sorted(matched)]
    limit = min((rule.max_items for rule in matching if rule.max_items is not None), default=None)

    if denial := _denial(call, matching, doubtful, uncovered):
        reason, cited = denial
        return Verdict(Effect.DENY, reason, tuple(cited), limit)
    if holding := [rule for rule in matching if rule.effect_on(call.level) == Effect.APPROVAL]:
        reason = f"Held for approval by {_named(holding)}.{_doubts(holding, doubtful)}"
        if any(rule.effect == Effect.ALLOW for rule in holding):
            reason += " An L4 call needs a person unless its rule says `unattended: true`."
        return Verdict(Effect.APPROVAL, reason, tuple(holding), limit)
    return Verdict(Effect.ALLOW, f"Allowed by {_named(matching)}.", tuple(matching), limit)


def _denial(
    call: Call, matching: list[Rule], doubtful: set[str], uncovered: list[str | None]
) -> tuple[str, list[Rule]] | None:
    if rules := [rule for rule in matching if rule.effect == Effect.DENY]:
        reason = f"Denied by {_named(rules)}.{_doubts(rules, doubtful)}"
        if call.target is None and any(rule.targets for rule in rules):
            reason += " The call names no target, so it can't be told from a denied one."
        return reason, rules
    if uncovered:
        where = "" if uncovered[0] is None else f" on {uncovered[0]}"
        reason = f"No rule lets {call.agent} use {call.tool}{where}.{_doubts(matching, doubtful)}"
        return reason, []
    limits = {rule.name: rule.max_items for rule in matching if rule.max_items is not None}
    if over := [name for name, most in limits.items() if call.items is None or call.items > most]:
        rules = [rule for rule in matching if rule.name in over]
        count = "an unknown number of" if call.items is None else f"{call.items:,}"
        most = min(limits.values())
        return f"The call touches {count} items; the most under {_named(rules)} is {most:,}.", rules
    two_people = [
        rule
        for rule in matching
        if rule.effect_on(call.level) == Effect.APPROVAL and not rule.allow_self
    ]
    if two_people and not call.on_behalf_of.strip():
        reason = f"Under {_named(two_people)} nobody may approve their own request, so say whom"
        return f"{reason} the call is for, with on_behalf_of.", two_people
    return None


def _named(rules: list[Rule]) -> str:
    names = ", ".join(f'"{rule.name}"' for rule in rules)
    return f"the rule {names}" if len(rules) == 1 else f"the rules {names}"


def _doubts(rules: list[Rule], doubtful: set[str]) -> str:
    if unclear := [rule for rule in rules if rule.name in doubtful]:
        return f" A value that is tested by {_named(unclear)} is missing or of another type."
    return ""
