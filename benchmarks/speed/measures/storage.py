"""What is stored for a run of 100 reads of 500 bytes, and for one of 10."""

import time
from collections.abc import Iterator

from benchmarks.speed.result import Result, note, ratio
from benchmarks.speed.sides import LangGraph, Ringi, Side, scripted_model

READS = 200  # For each length, in as many runs as it takes. The database grows by whole pages.


def kb_for_a_run(side: Side, reads: int) -> float:
    runs, before = READS // reads, side.database.stored_kb()
    for _ in range(runs):
        assert side.read(reads) == reads
    time.sleep(2)  # For the last seal.
    grown = side.database.stored_kb() - before
    tables = ", ".join(f"{name} {kb / runs:,.0f}" for name, kb in grown.most_common(4))
    note(f"{type(side).__name__}, kB for {reads} reads: {tables}")
    return grown.total() / runs


def sizes(side: Side) -> tuple[float, float]:
    with side:
        side.read(10)  # An empty table has no page yet.
        return kb_for_a_run(side, 10), kb_for_a_run(side, 100)


def measure() -> Iterator[Result]:
    with scripted_model() as model:
        (short, long), (their_short, their_long) = sizes(Ringi(model)), sizes(LangGraph(model))
    note(f"LangGraph stores {their_long / their_short:.0f}x as much for 100 reads as for 10")
    yield ratio("stored for 100 reads", long, their_long, "kB", 0.1, "LangGraph's")
    yield ratio("stored for 100 reads and for 10", long, short, "kB", 11, "a run of 10")
