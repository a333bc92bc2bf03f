from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from tests.support.actions import alter, events, just_past

HELD = {"name": "held", "effect": "approval"}


def over(amount, **rule):
    when = [{"argument": "amount", "op": ">", "value": amount}]
    return {"name": f"over {amount}", "when": when} | rule


def pay(payer, amount=200, **fields):
    return payer.submit("pay", {"account": "A1", "amount": amount}, **fields)


def test_a_quorum_takes_distinct_people(site, payer, reviewer):
    site.apply(rules=[HELD | {"quorum": 2}])
    action = pay(payer)
    assert reviewer.approve(action).expect(200)["status"] == "pending"
    assert "already approved" in reviewer.approve(action).expect(409)["detail"]
    payer.on(action, "claim").expect(409)
    done = site.person("noa", "reviewers").approve(action, comment="Fine.").expect(200)
    assert done["status"] == "approved"
    assert [(d["by"], d["comment"]) for d in done["decisions"]] == [("mia", ""), ("noa", "Fine.")]


def test_one_rejection_is_final(site, payer, reviewer):
    site.apply(rules=[HELD | {"quorum": 2}])
    action = reviewer.approve(pay(payer)).expect(200)
    site.person("noa", "reviewers").reject(action, comment="Too much.").expect(200)
    assert payer.action(action)["reason"] == "Rejected by noa: Too much."
    site.person("oli", "reviewers").approve(action).expect(409)


def test_one_vote_counts_for_every_rule_that_its_author_qualifies_for(site, payer, reviewer):
    site.apply(rules=[HELD, over(100, effect="approval", reviewers="finance", expires_in="1h")])
    action = pay(payer)
    assert datetime.fromisoformat(action["expires_at"]) < timezone.now() + timedelta(hours=1)
    assert reviewer.approve(action)["status"] == "pending"
    assert site.person("noa", "reviewers", "finance").approve(pay(payer))["status"] == "approved"


def test_an_edit_voids_the_votes_and_the_old_page_but_keeps_the_deadline(site, payer, reviewer):
    site.apply(rules=[HELD | {"quorum": 2}])
    action, noa = pay(payer), site.person("noa", "reviewers")
    noa.approve(action).expect(200)
    edited = reviewer.edit(action, amount=50).expect(200)
    assert (edited["status"], edited["expires_at"]) == ("pending", action["expires_at"])
    for outdated in (noa.approve(action), noa.reject(action), noa.edit(action, amount=1)):
        assert "changed since you saw it" in outdated.expect(409)["detail"]
    assert reviewer.approve(edited)["status"] == "pending"
    assert noa.approve(edited)["status"] == "approved"
    assert payer.on(action, "claim").expect(200)["arguments"] == {"account": "A1", "amount": 50}


@pytest.fixture
def tiers(site, payer):
    site.apply(
        rules=[
            {"name": "small", "effect": "allow", "unattended": True},
            over(100, effect="approval"),
            over(500, effect="approval", reviewers="finance"),
            over(1000, effect="deny"),
        ]
    )


def test_an_edit_into_a_denied_range_is_refused_and_changes_nothing(tiers, payer, reviewer):
    action = pay(payer)
    assert "over 1000" in reviewer.edit(action, amount=5000).expect(422)["detail"]
    assert payer.action(action) == action


def test_an_edit_under_a_stricter_rule_needs_its_approval_for_good(site, tiers, payer, reviewer):
    edited = reviewer.edit(reviewer.edit(pay(payer), amount=600), amount=200).expect(200)
    assert reviewer.approve(edited)["status"] == "pending"
    assert site.person("fay", "finance").approve(edited)["status"] == "approved"


def test_an_edit_into_an_allowed_range_still_needs_approval(tiers, payer, reviewer):
    assert pay(payer, 5)["status"] == "approved"
    edited = reviewer.edit(pay(payer), amount=5).expect(200)
    assert (edited["status"], edited["verdict"]) == ("pending", "approval")
    payer.on(edited, "claim").expect(409)


def test_an_edit_that_breaks_the_schema_is_refused(site, payer, reviewer):
    schema = {"type": "object", "properties": {"amount": {"type": "integer"}}}
    site.apply(tools={"pay": {"level": "L4", "input_schema": schema}})
    assert "amount" in reviewer.edit(pay(payer), amount="lots").expect(422)["detail"]


@pytest.mark.parametrize("name", ["mia", " MIA"])
def test_the_person_a_call_is_for_can_only_reject_it_under_allow_self_false(
    site, payer, reviewer, name
):
    site.apply(rules=[HELD | {"allow_self": False}])
    assert pay(payer)["status"] == "denied"
    action = pay(payer, on_behalf_of=name)
    for refused in (reviewer.approve(action), reviewer.edit(action, amount=1)):
        assert "your own" in refused.expect(403)["detail"]
    assert site.person("noa", "reviewers").approve(action)["status"] == "approved"
    reviewer.reject(pay(payer, on_behalf_of=name)).expect(200)


def test_an_action_that_nobody_answers_expires_naming_no_reviewer(site, payer):
    site.apply(rules=[HELD | {"expires_in": "1s"}])
    expired = payer.action(pay(payer), wait=30)
    assert (expired["status"], expired["decisions"]) == ("expired", [])
    assert expired["reason"] == "Nobody decided in time."


def test_a_late_approval_is_refused_even_if_the_sweep_is_behind(site, reviewer, update, desk):
    with site.without_sweep():
        alter(update, expires_at=just_past())
        assert "expired" in reviewer.approve(update).expect(409)["detail"]
        assert events(update) == ["pending", "expired"]
    assert desk.writes == []


def test_a_late_claim_is_refused_even_if_the_sweep_is_behind(site, payer, reviewer, payment):
    reviewer.approve(payment).expect(200)
    with site.without_sweep():
        alter(payment, expires_at=just_past())
        assert "not started in time" in payer.on(payment, "claim").expect(409)["detail"]


def test_a_cancelled_action_leaves_the_inbox_and_cannot_be_approved(payer, reviewer, payment):
    for _ in range(2):
        assert payer.on(payment, "cancel").expect(200)["status"] == "cancelled"
    assert reviewer.pending() == []
    reviewer.approve(payment).expect(409)
