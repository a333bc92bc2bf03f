"""The job, done by each side in turns, so that a change in the machine's load meets them all."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache

from benchmarks.speed import usage
from benchmarks.speed.sides import LangGraph, Ringi, Side, scripted_model

WARM_UP, ROUNDS, EACH_ROUND = 10, 10, 30
COUNT = ROUNDS * EACH_ROUND


@dataclass
class Cycles:
    decision_ms: list[float] = field(default_factory=list)
    cpu_ms: Counter[str] = field(default_factory=Counter)  # Of the mean cycle, by process.
    statements: float = 0

    def add_round(self, side: Side) -> None:
        statements = side.database.statements()
        before = {name: usage.cpu_ms(pid) for name, pid in side.pids.items()}
        self.decision_ms += [side.cycle() for _ in range(EACH_ROUND)]
        for name, pid in side.pids.items():
            self.cpu_ms[name] += (usage.cpu_ms(pid) - before[name]) / COUNT
        self.statements += (side.database.statements() - statements) / COUNT


@cache
def compared() -> tuple[Cycles, Cycles, Cycles]:
    """Ringi's, LangGraph's, and LangGraph's with the model in its own process."""
    found = Cycles(), Cycles(), Cycles()
    with (
        scripted_model() as model,
        Ringi(model) as ringi,
        LangGraph(model) as peer,
        LangGraph("") as without_http,
    ):
        sides = ringi, peer, without_http
        for side in sides * WARM_UP:
            side.cycle()
        for _ in range(ROUNDS):
            for side, cycles in zip(sides, found, strict=True):
                cycles.add_round(side)
    return found
