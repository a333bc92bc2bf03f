"""Scenario 49. With `-s` it prints how long things took."""

import time
from functools import partial

import pytest

from tests.support.actions import at_once
from tests.support.processes import Installation
from tests.support.services import Redis
from tests.support.site import RULES
from tests.support.waiting import eventually
from tests.support.wire import Wire

pytestmark = pytest.mark.slow


def test_decisions_are_taken_while_redis_fails_and_work_resumes_after(tmp_path, desk):
    with (
        Redis() as redis,
        Wire(redis.port) as wire,
        Installation(tmp_path, REDIS_URL=f"redis://127.0.0.1:{wire.port}/0") as ringi,
    ):
        ringi.apply(tools=desk.tools(), agents={"support": {"tools": ["*"]}}, rules=RULES)
        agent, mia = ringi.agent("support"), ringi.person("mia", "reviewers")
        ringi.start("web", "worker", "scheduler")
        agent.until(agent.submit("ticket.read", {"ticket": "PROJECT-A/123"}), "succeeded")

        for fault in ("reset", "silent"):
            desk.requests.clear()
            mails = [agent.submit("mail.send", {"to": [f"{n}@b"]}) for n in range(24)]
            wire.turn(fault)
            broken = time.monotonic()
            replies = at_once(*(partial(mia.approve, mail) for mail in mails))
            decided = time.monotonic()
            assert {reply["status"] for reply in replies} == {"approved"}
            time.sleep(2)  # Every process meets the fault.
            assert desk.writes == []
            wire.turn("whole")
            back = time.monotonic()

            eventually(lambda: len(desk.writes) >= 24, seconds=60)
            print(f"{fault}: decided {decided - broken:.1f} s, ran {time.monotonic() - back:.1f} s")
            for mail in mails:
                agent.until(mail, "succeeded")
            assert len(desk.writes) == 24
