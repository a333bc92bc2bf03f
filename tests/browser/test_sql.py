from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.support.databases import Database
from tests.support.services import Postgres
from tests.support.site import RULES


@pytest.mark.slow
def test_rows_are_previewed_changed_and_restored(site, reviewer, page, sign_in):
    with Postgres() as server, closing(Database(server.url)) as database:
        database.fill_orders(60)
        original = database.orders()
        tools = {"db.change": {"level": "L4", "run": database.run_key()}}
        site.apply(tools=tools, agents={"clerk": {"tools": "*"}}, rules=RULES)
        statement = "UPDATE orders SET status = 'closed' WHERE total <= ?"
        action = site.agent("clerk").submit(
            "db.change", {"statement": statement, "parameters": [400]}
        )

        sign_in(action["review_url"])
        expect(page.get_by_role("heading", level=1)).to_have_text("Update 40 rows in orders")
        expect(page.get_by_text("WHERE total <= 400").first).to_be_visible()
        expect(page.get_by_role("table").first).to_contain_text("closed")
        expect(page.get_by_text("Only the first")).to_be_visible()
        assert database.orders() == original
        page.get_by_role("button", name="Approve").click()
        reviewer.until(action, "succeeded")
        assert [row[2] for row in database.orders()] == ["closed"] * 40 + ["open"] * 20

        page.goto(action["review_url"])
        page.get_by_role("button", name="Ask to undo").click()
        expect(page.get_by_text("The action that this undoes")).to_be_visible()
        [undo] = reviewer.pending()
        page.get_by_role("button", name="Approve").click()
        reviewer.until(undo, "succeeded")
        assert database.orders() == original
