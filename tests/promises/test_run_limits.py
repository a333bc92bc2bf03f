"""The model may finish a run; only code stops one."""

import threading
import time

import pytest
import time_machine

from tests.support.models import calls
from tests.support.runs import READ, ending, host, paid, refund, statuses


@pytest.fixture
def searcher(site, desk, model):
    search = {"level": "L1", "run": {"http": {"method": "GET", "url": f"{desk.url}/search"}}}
    return host(site, desk, model, tools={"search": search}, limits={"steps": 8, "repeats": 1})


def search(query):
    return calls(("search", {"query": query}))


def test_a_model_that_looks_once_and_answers_finishes(searcher, desk, model):
    model.script = [search("printer"), "Found it."]
    assert (ending(searcher.start("support")), len(desk.requests)) == (("finished", None), 1)


def test_a_model_that_asks_the_same_again_is_stopped(searcher, desk, model):
    model.script = [search("printer"), calls(("search", '{ "query" : "printer" }'))]
    run = searcher.start("support")
    assert (ending(run), len(desk.requests)) == (("stopped", "repeated_call"), 1)
    assert statuses(run) == ["succeeded"]


def test_a_model_that_rephrases_is_stopped_at_its_steps(searcher, desk, model):
    model.script = [search(f"printer {number}") for number in range(20)]
    assert ending(searcher.start("support")) == ("stopped", "max_steps")
    assert (len(desk.requests), len(model.requests)) == (8, 8)


def test_a_call_whose_result_keeps_changing_is_no_repeat(site, desk, model):
    model.script = [calls(READ)] * 4 + ["It moves."]
    assert host(site, desk, model, limits={"repeats": 2}).start("support")["status"] == "finished"


def test_asking_again_after_rejections_does_not_flood_the_inbox(site, reviewer, desk, model):
    agent = host(site, desk, model, limits={"repeats": 2})
    model.script = [calls(refund(200))] * 20
    run = agent.start("support")
    for comment in ("No.", "I said no."):
        reviewer.reject(*reviewer.pending(), comment=comment).expect(200)
        run = agent.run(run)
    assert (ending(run), statuses(run)) == (("stopped", "repeated_call"), ["rejected"] * 2)
    assert reviewer.pending() == paid(desk) == []


def test_steps_start_again_with_each_message_and_tokens_do_not(site, desk, model):
    agent = host(site, desk, model, limits={"steps": 2, "tokens": 450})
    model.script = [calls(READ), "One.", calls(READ), "Two.", calls(refund(1))]
    run = agent.start("support")
    path = f"/runs/{run['id']}/messages"
    assert agent.post(path, {"input": "Again."}, wait=30)["output"] == "Two."
    run = agent.post(path, {"input": "Again."}, wait=30)
    assert (ending(run), statuses(run)) == (("stopped", "token_budget"), ["succeeded"] * 2)
    assert run["reason"] == "The run used 500 tokens of its 450."


@pytest.mark.parametrize("usage", [None, {"total_tokens": -5}])
def test_a_server_that_reports_no_usage_still_meets_the_budget(site, desk, model, usage):
    model.script = [(200, model.completion(calls(READ)) | {"usage": usage})] * 5
    run = host(site, desk, model, limits={"tokens": 100}).start("support")
    assert ending(run) == ("stopped", "token_budget")


def test_time_spent_in_a_tool_counts(site, desk, service, model):
    service.answer = lambda _: service.closing.wait(1.6) or (200, {})
    slow = {"level": "L1", "run": {"http": {"method": "GET", "url": service.url}}}
    model.script = [calls(("slow", {})), "Too late."]
    run = host(site, desk, model, tools={"slow": slow}, limits={"seconds": 1.5}).start("support")
    assert (ending(run), statuses(run)) == (("stopped", "timeout"), ["succeeded"])
    assert len(model.requests) == 1


def test_time_spent_waiting_for_people_does_not_count(site, reviewer, desk, model):
    agent = host(site, desk, model, limits={"seconds": 60})
    model.script = [calls(refund(1)), "Paid."]
    run = agent.start("support")
    with time_machine.travel(time.time() + 3 * 3600):
        reviewer.approve(*reviewer.pending()).expect(200)
        assert agent.run(run)["output"] == "Paid."


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ("call_seconds", "The model gave no reply in 0.3 seconds."),
        ("seconds", "The run used its 0.3 seconds without answering."),
    ],
)
def test_a_model_that_hangs_is_timed_out(site, desk, model, limit, reason):
    model.answer = lambda _: model.closing.wait() and None
    run = host(site, desk, model, limits={limit: 0.3}).start("support")
    assert (ending(run), run["reason"]) == (("stopped", "timeout"), reason)


def test_a_reply_that_drips_is_timed_out_and_hung_up_on(site, desk, model):
    hung_up = threading.Event()

    def drip(request):
        try:
            request.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99999\r\n\r\n")
            while not model.closing.wait(0.05):
                request.handler.wfile.write(b" ")
        except ConnectionError:
            hung_up.set()

    model.answer = drip
    run = host(site, desk, model, limits={"call_seconds": 1}).start("support")
    assert ending(run) == ("stopped", "timeout")
    assert hung_up.wait(30)
