"""From sending the decision to the tool's start."""

from collections.abc import Iterator
from statistics import median, quantiles

from benchmarks.speed import cycles
from benchmarks.speed.result import Result, note, ratio


def measure() -> Iterator[Result]:
    ours, theirs, _ = (each.decision_ms for each in cycles.compared())
    middle, p99 = median(ours), quantiles(ours, n=100)[98]
    note(f"{len(ours)} cycles each; LangGraph's p99 is {quantiles(theirs, n=100)[98]:.1f} ms")
    yield ratio("decision to tool, median", middle, median(theirs), "ms", 4, "LangGraph's")
    yield ratio("decision to tool, p99", p99, middle, "ms", 5, "our median")
