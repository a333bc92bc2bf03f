import pytest
from playwright.sync_api import expect

from tests.support.mail import MailServer
from tests.support.site import RULES

pytestmark = pytest.mark.slow


def test_a_mail_is_previewed_approved_and_delivered_for_good(site, reviewer, page, sign_in):
    with MailServer() as smtp:
        run = {"mail": {"url": f"smtp://127.0.0.1:{smtp.port}", "from": "ops@corp.example"}}
        tools = {"mail.out": {"level": "L4", "run": run}}
        site.apply(tools=tools, agents={"support": {"tools": ["*"]}}, rules=RULES)
        agent, body = site.agent("support"), "Hello,\n\nYour refund is on its way.\n"
        recipients = {"to": ["Kim <kim@corp.example>"], "bcc": ["audit@cörp.example"]}
        action = agent.submit("mail.out", recipients | {"subject": "Your refund", "body": body})
        sign_in(action["review_url"])
        expect(page.locator("dl > div", has_text="Bcc").first).to_contain_text("outside")
        expect(page.get_by_text("Your refund is on its way.").first).to_be_visible()
        page.get_by_role("button", name="Approve").click()
        assert smtp.mails == []
        page.get_by_role("button", name="Yes, approve it").click()
        agent.until(action, "succeeded")
    [sent] = smtp.mails
    assert (sent.recipients, sent.text) == (["kim@corp.example", "audit@xn--crp-sna.example"], body)
    page.goto(action["review_url"])
    expect(page.locator("dl > div", has_text="Receipt")).to_contain_text(sent.message["Message-ID"])
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    assert reviewer.on(action, "undo").status_code == 409
