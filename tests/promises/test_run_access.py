"""Starting, seeing, continuing and cancelling a run, and who may."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.models import calls
from tests.support.runs import ending, host, paid, refund, statuses
from tests.support.waiting import eventually

START = {"agent": "support", "input": "Please help."}


@pytest.fixture
def agent(site, desk, model):
    return host(site, desk, model)


def say(caller, run, text="And another thing.", wait=30):
    return caller.post(f"/runs/{run['id']}/messages", {"input": text}, wait=wait)


def cancel(caller, run):
    return caller.post(f"/runs/{run['id']}/cancel")


def test_a_follow_up_continues_a_finished_run_with_its_history(agent, model):
    model.script = ["Which order?", "Thank you."]
    run = say(agent, agent.start("support", "A refund, please."), "A1")
    assert (run["status"], run["output"]) == ("finished", "Thank you.")
    assert [each["content"] for each in model.messages] == [
        "A refund, please.",
        "Which order?",
        "A1",
    ]


def test_a_message_sent_while_the_model_thinks_is_answered(agent, model):
    sent = threading.Event()
    model.script = [lambda _: sent.wait(30) and "First.", "Second."]
    run = agent.post("/runs", START)
    eventually(lambda: model.requests)
    say(agent, run, wait=0).expect(200)
    sent.set()
    assert agent.run(run)["output"] == "Second."


def test_cancelling_a_run_takes_its_action_out_of_the_inbox(agent, reviewer, desk, model):
    model.script = [calls(refund(1))]
    run = agent.start("support")
    [action] = reviewer.pending()
    for _ in range(2):
        run = cancel(agent, run).expect(200)
        assert (run["status"], statuses(run)) == ("cancelled", ["cancelled"])
    reviewer.approve(action).expect(409)
    say(agent, run).expect(409)
    assert reviewer.pending() == paid(desk) == []
    assert len(model.requests) == 1


def test_a_run_that_has_ended_is_not_cancelled_and_a_failed_one_not_continued(agent, model):
    model.script = ["Done.", (401, b"wrong key")]
    cancel(agent, agent.start("support")).expect(409)
    failed = agent.start("support")
    assert ending(failed) == ("failed", "model_error")
    say(agent, failed).expect(409)


def test_one_key_starts_one_run_for_each_caller(agent, reviewer, model):
    model.script = ["One.", "Two."]
    body = START | {"idempotency_key": "k"}
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: agent.post("/runs", body, wait=30), range(4)))
    assert sorted(reply.status_code for reply in replies) == [200, 200, 200, 201]
    assert len({(reply["id"], reply["output"]) for reply in replies}) == len(model.requests) == 1
    agent.post("/runs", body | {"input": "Something else."}).expect(409)
    agent.post("/runs", body | {"on_behalf_of": "kim"}).expect(409)
    assert reviewer.post("/runs", body, wait=30).expect(201)["output"] == "Two."


def test_a_wrong_request_starts_nothing(site, reviewer, model):
    site.apply(agents={"support": {"tools": [], "model": model.definition()}, "bot": {"tools": []}})
    assert "no agent named" in reviewer.post("/runs", START | {"agent": "x"}).expect(422)["detail"]
    assert "has no model" in reviewer.post("/runs", START | {"agent": "bot"}).expect(422)["detail"]
    reviewer.post("/runs", START | {"input": " \n"}).expect(422)
    reviewer.post("/runs", START | {"colour": "red"}).expect(422)
    site.agent("bot").post("/runs", START).expect(403)
    site.person("ada", "auditors").post("/runs", START).expect(403)
    for id in ("nothing", "00000000-0000-0000-0000-000000000000"):
        reviewer.get(f"/runs/{id}").expect(404)
    assert model.requests == []


def test_a_run_is_seen_and_steered_only_by_those_it_concerns(site, agent, reviewer, model):
    site.apply(
        agents={"support": {"tools": "*", "model": model.definition()}, "bot": {"tools": []}}
    )
    starter, customer, admin = site.person("sam"), site.person("kim"), site.person("al", admin=True)
    model.script = [calls(refund(1))]
    run = starter.start("support", on_behalf_of="kim")
    for stranger in (reviewer, site.person("eve"), site.agent("bot")):
        stranger.get(f"/runs/{run['id']}").expect(404)
        say(stranger, run).expect(404)
        cancel(stranger, run).expect(404)
    auditor = site.person("ada", "auditors")
    say(auditor, run).expect(403)
    cancel(auditor, run).expect(403)
    assert auditor.run(run)["status"] == "waiting"
    for concerned in (starter, customer, admin, agent):
        assert say(concerned, run).expect(200)["status"] == "waiting"
    assert cancel(customer, run)["reason"] == "Cancelled by kim."


def test_an_outside_agent_can_neither_join_nor_shadow_a_hosted_run(site, agent, reviewer, model):
    site.apply(
        agents={"support": {"tools": "*", "model": model.definition()}, "bot": {"tools": []}}
    )
    model.script = ["Done."]
    run = reviewer.start("support")
    agent.post("/actions", {"tool": "refund", "run_id": run["id"]}).expect(409)
    bot = site.agent("bot")
    bot.submit("refund", run_id=run["id"], on_behalf_of="mia")
    assert reviewer.run(run)["output"] == "Done."
    assert statuses(bot.run(run, wait=0)) == ["denied"]
    say(bot, run).expect(409)
