import pytest
from playwright.sync_api import expect

from tests.support.site import RULES


@pytest.mark.slow
def test_a_file_is_previewed_changed_and_restored(site, reviewer, page, sign_in, tmp_path):
    original = (
        "\ufeff" + "row\r\n" * 25_000 + "price: 5\r\n" + "row\r\n" * 24_998 + "row"
    ).encode()
    prices = tmp_path / "prices.txt"
    prices.write_bytes(original)
    run = {"files": {"root": str(tmp_path), "operation": "replace"}}
    site.apply(
        tools={"edit": {"level": "L3", "run": run}}, agents={"clerk": {"tools": "*"}}, rules=RULES
    )
    arguments = {"path": "./prices.txt", "old": "price: 5\n", "new": "price: <b>7</b>\n"}
    action = site.agent("clerk").submit("edit", arguments)

    def approve(action, removed, added):
        expect(page.locator(".lines .bad .text")).to_have_text([removed])
        expect(page.locator(".lines .good .text")).to_have_text([added])
        page.get_by_role("button", name="Approve").click()
        reviewer.until(action, "succeeded")

    sign_in(action["review_url"])
    expect(page.get_by_role("heading", level=1)).to_have_text("Edit file prices.txt")
    approve(action, "price: 5", "price: <b>7</b>")
    assert prices.read_bytes() == original.replace(b"5", b"<b>7</b>")

    page.goto(action["review_url"])
    page.get_by_role("button", name="Ask to undo").click()
    expect(page.get_by_text("The action that this undoes")).to_be_visible()
    approve(reviewer.pending()[0], "price: <b>7</b>", "price: 5")
    assert prices.read_bytes() == original
