"""Scenario 50's clock, which steps a day either way under a running scheduler."""

import time

import pytest
import time_machine

from tests.support.site import RULES
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow
MAIL = {"to": ["a@b"]}


def a_day_ahead():
    return time_machine.travel(time.time() + 24 * 3600 + 60)


def test_what_expired_stays_expired_when_the_clock_is_put_right(agent, reviewer, desk):
    mail = agent.submit("mail.send", MAIL)
    with a_day_ahead():
        agent.until(mail, "expired")
    reviewer.approve(mail).expect(409)
    assert agent.action(mail)["status"] == "expired"
    agent.until(reviewer.approve(agent.submit("mail.send", MAIL)).expect(200), "succeeded")
    assert len(desk.writes) == 1


def test_work_and_leases_from_a_day_ahead_do_not_wait_a_day(site, desk, model):
    model.script = ["Done."]
    agents = {"support": {"tools": ["*"], "model": model.definition()}}
    site.apply(tools=desk.tools() | {"pay": {"level": "L3"}}, agents=agents, rules=RULES)
    agent, mia = site.agent("support"), site.person("mia", "reviewers")

    with site.without_worker(), a_day_ahead():
        mail = mia.approve(agent.submit("mail.send", MAIL)).expect(200)
        claimed = agent.on(mia.approve(agent.submit("pay")), "claim").expect(200)
        run = agent.post("/runs", {"agent": "support", "input": "Hello."}).expect(201)

    agent.until(mail, "succeeded")
    agent.until(claimed, "unknown")
    assert eventually(lambda: agent.run(run, wait=1)["output"]) == "Done."
    assert len(desk.writes) == 1


def test_a_breaker_opened_a_day_ahead_does_not_pause_its_tool_for_a_day(site, service):
    service.answer = lambda _: (500, {})
    run = {"http": {"method": "GET", "url": service.url}}
    look = {"level": "L1", "run": run, "breaker": {"failures": 1}}
    site.apply(tools={"look": look}, agents={"reader": {"tools": ["*"]}}, rules=RULES)
    agent = site.agent("reader")
    with site.without_sweep(), a_day_ahead():
        agent.until(agent.submit("look"), "failed")
        assert "is paused" in agent.submit("look")["reason"]
    eventually(lambda: agent.submit("look")["verdict"] == "allow")
