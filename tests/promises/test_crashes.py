"""Real processes, really killed."""

import threading

import pytest
from django.conf import settings

from tests.support.models import calls
from tests.support.site import RULES
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def test_a_worker_killed_after_the_effect_repeats_only_an_idempotent_call(request, service):
    installation = request.getfixturevalue("production" if settings.REDIS_URL else "installation")
    killed = threading.Event()
    service.answer = lambda _: (200, {"paid": True}) if killed.is_set() else killed.wait() and None

    def tool(name, **keys):
        run = {"http": {"method": "POST", "url": f"{service.url}/{name}"}}
        return {"level": "L3", "timeout": "4s", "run": run} | keys

    installation.apply(
        tools={"once": tool("once"), "again": tool("again", idempotent=True)},
        agents={"payer": {"tools": ["*"]}},
        rules=[{"name": "all", "effect": "allow"}],
    )
    payer = installation.agent("payer")
    installation.start("web", "worker", "scheduler")
    once, again = payer.submit("once"), payer.submit("again")
    try:
        eventually(lambda: len(service.requests) == 2)
        installation.kill("worker")
    finally:
        killed.set()
    installation.start("worker")

    assert payer.until(again, "succeeded")["result"] == {"paid": True}
    assert "did not report back" in payer.until(once, "unknown")["reason"]
    assert payer.get(f"/runs/{once['run_id']}")["status"] == "waiting"
    sent = sorted((each.path, each.headers["Idempotency-Key"]) for each in service.requests)
    assert sent == [("/again", again["id"]), ("/again", again["id"]), ("/once", once["id"])]


def test_a_run_resumes_once_though_redis_is_down_and_comes_back_empty_twice(
    production, desk, model
):
    model.script = [calls(("mail.send", {"to": [to]})) for to in ("a@b", "c@d")] + ["Both sent."]
    agents = {"support": {"tools": ["*"], "model": model.definition()}}
    production.apply(tools=desk.tools(), agents=agents, rules=RULES)
    mia = production.person("mia", "reviewers")
    production.start("web", "worker", "scheduler")
    run = mia.start("support")

    for sent in range(2):
        [mail] = eventually(mia.pending, seconds=60)
        production.redis.stop()
        mia.approve(mail).expect(200)
        assert [each["id"] for each in mia.get("/actions", status="approved")["items"]] == [
            mail["id"]
        ]
        assert len(desk.writes) == sent
        production.redis.start()

    assert eventually(lambda: mia.run(run)["output"], seconds=60) == "Both sent."
    assert [each.json["to"] for each in desk.writes] == [["a@b"], ["c@d"]]
    assert len(model.requests) == 3
