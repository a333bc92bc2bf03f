"""Submitting an allowed agent-run call, beside a bare view with three inserts."""

import subprocess
from collections.abc import Iterator
from statistics import median

from benchmarks.speed.door import Door
from benchmarks.speed.result import Result, note, ratio
from benchmarks.speed.sides import Ringi, running, scripted_model
from tests.support.services import free_port, is_listening
from tests.support.waiting import eventually

WARM_UP, COUNT, EACH_RUN = 100, 500, 20


def call(number: int) -> dict[str, object]:
    return {
        "tool": "search",
        "arguments": {"project": "A", "words": f"late order {number}"},
        "idempotency_key": f"call-{number}",
        "run_id": f"run-{number // EACH_RUN}",
    }


def measure() -> Iterator[Result]:
    with scripted_model() as model, Ringi(model) as ringi:
        ours, port = ringi.door(ringi.site.agent("outside").token), free_port()
        options = {"env": ringi.site.environment, "stdout": subprocess.DEVNULL}
        with running("bare", "--port", port, **options):
            eventually(lambda: is_listening(port))
            doors = ours, Door(port, **ours.headers)
            before = ringi.database.statements()
            for number in range(WARM_UP):
                assert ours.api("/actions", call(number))["status"] == "approved"
            note(f"{(ringi.database.statements() - before) / WARM_UP:.0f} statements for a call")
            times = [
                [door.ms("/api/v1/actions", call(number)) for door in doors]
                for number in range(WARM_UP, 2 * WARM_UP + COUNT)
            ]
    submit, bare = map(median, zip(*times[WARM_UP:], strict=True))
    yield ratio("submitting an allowed call", submit, bare, "ms", 2, "a bare view's")
