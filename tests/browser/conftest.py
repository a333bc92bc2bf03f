import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.services import program
from tests.support.site import PASSWORD

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture
def page(browser):
    """Fails its test if a script throws or the content security policy blocks anything."""
    faults = []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", note)
        yield page
    assert faults == []


@pytest.fixture
def sign_in(page):
    """`sign_in(url, name)` opens `url`, and signs in on the way."""

    def sign_in(url, name="mia", password=PASSWORD, page=page):
        page.goto(url)
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()

    return sign_in
