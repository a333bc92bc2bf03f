"""What every page must pass, on a phone."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 320, "height": 568}
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
SMALL_TARGETS = """() => [...document.querySelectorAll(
    "button, .button, nav a, .row, summary, select, textarea, input")]
    .filter((each) => each.checkVisibility())
    .filter((each) => (each.closest("label") ?? each).getBoundingClientRect().height < 44)
    .map((each) => each.outerHTML)"""
# Sending back all of axe's results would take longer than the checks.
VIOLATIONS = """async (options) => (
    await axe.run({resultTypes: ["violations"], preload: false, ...options})
).violations.flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html}`))"""
# Only colours differ in the dark.
SCHEMES = {"dark": {"runOnly": ["color-contrast", "link-in-text-block"]}, "light": {}}


def faults(page):
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    found = [f"under 44 px: {each}" for each in page.evaluate(SMALL_TARGETS)]
    if overflow := page.evaluate(OVERFLOW):
        found.append(f"scrolls sideways by {overflow} px")
    if not page.evaluate("'axe' in window"):
        page.evaluate(script := Axe().axe_script)
        page.add_init_script(script)  # So that it isn't sent again for each later page.
    for scheme, options in SCHEMES.items():
        page.emulate_media(color_scheme=scheme)
        found += [f"{scheme}, {each}" for each in page.evaluate(VIOLATIONS, options)]
    return found
