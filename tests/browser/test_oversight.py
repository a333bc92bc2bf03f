import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.test_pages import OVERFLOW
from tests.web.reader import UPDATE


@pytest.mark.slow
def test_the_plots_and_a_track_record_are_accessible_on_a_phone(
    site, agent, reviewer, page, sign_in
):
    for _ in range(3):
        reviewer.reject(agent.submit("ticket.update", UPDATE))
    site.person("ada", admin=True)
    page.set_viewport_size({"width": 320, "height": 568})

    def check():
        page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        assert page.evaluate(OVERFLOW) == 0, page.url
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            results = Axe().run(page)
            assert results.violations_count == 0, results.generate_report()

    sign_in(f"{site.url}/admin/overview", "ada")
    expect(page.get_by_role("img", name="Allowed 0, Held 3, Denied 0")).to_be_visible()
    check()
    page.get_by_role("link", name="Track records").click()
    page.get_by_role("link", name="Poor record").click()
    expect(page.get_by_role("button", name="Open as a draft")).to_be_visible()
    check()
