from audit import chain
from tests.support.models import calls

UPDATE = {"ticket": "PROJECT-A/123", "fields": {"status": "solved"}}
MAIL = {"to": ["kim@example.invalid"], "subject": "Solved", "body": "It is solved."}


def test_a_run_pauses_for_each_change_and_resumes_with_the_decision(agent, reviewer, desk, model):
    model.script = [
        calls(("ticket.read", {"ticket": "PROJECT-A/123"})),
        calls(("ticket.update", UPDATE)),
        calls(("mail.send", MAIL)),
        lambda request: f"I was told: {request['messages'][-1]['content']}",
    ]
    run = agent.start("support")
    assert run["status"] == "waiting"
    [update] = reviewer.pending()
    assert update["preview"]["diff"] == [{"field": "status", "before": "open", "after": "solved"}]
    assert desk.writes == []

    reviewer.approve(update).expect(200)
    assert agent.run(run)["status"] == "waiting"
    [mail] = reviewer.pending()
    reviewer.reject(mail, comment="Phone her instead.").expect(200)

    run = agent.run(run)
    assert run["status"] == "finished"
    assert "Phone her instead." in run["output"]
    assert [each["status"] for each in run["actions"]] == ["succeeded", "succeeded", "rejected"]
    assert [request.json for request in desk.writes] == [{"status": "solved"}]
    assert chain.verify().events > 10
