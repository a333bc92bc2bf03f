"""What the permission table can answer to an agent and a tool, before any call is known."""

from collections.abc import Iterable
from dataclasses import dataclass

from agents.agent import Agent
from agents.definitions import Level
from approvals.policy.admission import may_ask_for
from approvals.policy.call import Signature
from approvals.policy.rules import Effect, Rule
from approvals.policy.shifts import STRICTNESS


@dataclass(frozen=True)
class Reach:
    level: Level
    may_ask: bool
    rules: tuple[Rule, ...]

    @classmethod
    def of(
        cls, agent: tuple[str, Agent], tool: tuple[str, Signature], rules: Iterable[Rule]
    ) -> "Reach":
        (agent_name, asker), (tool_name, signature) = agent, tool
        if not may_ask_for(asker, tool_name, signature):
            return cls(signature.level, False, ())
        about = (agent_name, tool_name, signature.level, signature.environment)
        return cls(signature.level, True, tuple(rule for rule in rules if rule.covers(*about)))

    @property
    def effects(self) -> list[Effect]:
        """Loosest first. Targets and conditions choose among them; `max_items` is left aside."""
        certain = [self.strictness(rule) for rule in self.rules if _always_matches(rule)]
        possible = {rule.effect_on(self.level) for rule in self.rules}
        if not certain:
            possible.add(Effect.DENY)
        floor = max(certain, default=0)
        return [effect for effect in Effect if effect in possible and STRICTNESS[effect] >= floor]

    def strictness(self, rule: Rule) -> int:
        return STRICTNESS[rule.effect_on(self.level)]

    def is_looser_than(self, other: "Reach") -> bool:
        """Whether the best or the worst that a call can get has eased."""
        return any(
            STRICTNESS[self.effects[end]] < STRICTNESS[other.effects[end]] for end in (0, -1)
        )

    def overruling(self, rule: Rule) -> Rule | None:
        """A stricter rule that matches whenever this one does, and leaves it nothing to do."""
        for other in self.rules:
            limits = rule.max_items is not None or rule.after_untrusted == "deny"
            still_limits = limits and other.effect != Effect.DENY
            is_stricter = self.strictness(other) > self.strictness(rule)
            if is_stricter and not still_limits and _includes(other, rule):
                return other
        return None


def _always_matches(rule: Rule) -> bool:
    everywhere = not rule.targets or ("*" in rule.targets and rule.effect == Effect.DENY)
    return everywhere and not rule.when and not rule.unless


def _includes(wide: Rule, narrow: Rule) -> bool:
    # A pattern that matches another pattern's text matches all that the other does.
    targets = not wide.targets or (bool(narrow.targets) and all(map(wide.reaches, narrow.targets)))
    wide_when, narrow_when = ({each.content_hash for each in rule.when} for rule in (wide, narrow))
    return targets and wide_when <= narrow_when and not wide.unless
