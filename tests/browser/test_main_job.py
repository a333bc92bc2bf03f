"""The main job as its users meet it: real processes, killed halfway, and a browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.models import calls
from tests.support.site import RULES
from tests.support.waiting import eventually

PARTS = ("web", "worker", "scheduler")
COMMENT = "Phone them instead."

pytestmark = pytest.mark.slow


def in_the_inbox(page, url, title):
    link = page.get_by_role("link", name=title)
    eventually(lambda: page.goto(url) and link.count())
    return link


def approve_the_change(page, title, before, after):
    page.get_by_role("link", name=title).click()
    expect(page.locator(".diff").first).to_contain_text(re.compile(f"{before}.*{after}", re.S))
    page.get_by_role("button", name=f"Approve: {title}").click()
    expect(page.get_by_role("status").first).to_contain_text("You approved")


def reject_the_mail(page, url, recipient):
    """Then waits on the run's page for the answer."""
    in_the_inbox(page, url, recipient).click()
    run_url = url + page.get_by_role("link", name="Open the run").get_attribute("href")
    page.get_by_label("Comment").fill(COMMENT)
    page.get_by_role("button", name="Reject").click()
    expect(page.get_by_role("status").first).to_contain_text("You rejected")
    page.goto(run_url)
    expect(page.get_by_text("Finished", exact=True)).to_be_visible()


def test_a_paused_run_outlives_every_process(production, desk, model, page, sign_in):
    model.script = [
        calls(("ticket.read", {"ticket": "PROJECT-A/123"})),
        calls(("ticket.update", {"ticket": "PROJECT-A/123", "fields": {"status": "solved"}})),
        calls(("mail.send", {"to": ["kim@example.invalid"], "subject": "Done", "body": "Done."})),
        lambda request: f"I sent nothing. I was told: {request['messages'][-1]['content']}",
    ]
    agents = {"support": {"tools": ["*"], "model": model.definition()}}
    production.apply(tools=desk.tools(), agents=agents, rules=RULES)
    mia = production.person("mia", "reviewers")
    production.start(*PARTS)
    assert mia.start("support")["status"] == "waiting"

    production.kill()
    for server in (production.redis, production.postgres):
        server.stop()
        server.start()
    production.start(*PARTS)

    sign_in(production.url)
    assert desk.writes == []
    approve_the_change(page, "Update ticket PROJECT-A/123", "open", "solved")
    reject_the_mail(page, production.url, "kim@example.invalid")

    expect(page.get_by_text(re.compile(f"I sent nothing.*{COMMENT}"))).to_be_visible()
    assert [(write.path, write.json) for write in desk.writes] == [
        ("/tickets/PROJECT-A/123", {"status": "solved"})
    ]
    assert len(model.requests) == 4
    production.command("audit", "verify")


def test_the_demo_does_the_main_job(installation, page):
    def open_link():
        installation.start("demo")
        page.goto(re.search(r"Sign in: (\S+)", installation.log("demo"))[1])
        page.get_by_role("button", name="Sign in as demo").click()

    open_link()
    in_the_inbox(page, installation.url, "Update ticket HELP-101")
    installation.kill()
    open_link()

    approve_the_change(page, "Update ticket HELP-101", "open", "solved")
    reject_the_mail(page, installation.url, "office@bakery.example")
    expect(page.get_by_text(re.compile(f"I did not mail the customer.*{COMMENT}"))).to_be_visible()
    expect(page.get_by_text("scripted")).to_be_visible()

    page.get_by_role("link", name="Look at the help desk").click()
    expect(page.locator("#HELP-101")).to_contain_text(re.compile("Updated once.*solved", re.S))
    expect(page.locator("#outbox")).to_contain_text("No mail has been sent.")

    desk_url = page.url
    page.goto(f"{installation.url}/history")
    page.get_by_role("link", name="Update ticket HELP-101").click()
    page.get_by_role("button", name="Ask to undo").click()
    expect(page.locator(".diff").last).to_contain_text(re.compile("solved.*open", re.S))
    page.get_by_role("button", name="Approve: Undo: Update ticket HELP-101").click()
    eventually(lambda: page.goto(desk_url) and "solved" not in page.inner_text("#HELP-101"))
    expect(page.locator("#HELP-101")).to_contain_text("waiting to hear back")
