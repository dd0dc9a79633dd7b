import json
import shutil
import sys
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.companion.conftest import start  # noqa: F401

PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
AXE = Path(sys.prefix) / "console-tools/node_modules/axe-core/axe.min.js"
PHONE = {"width": 375, "height": 720}
OWN = ("http://127.0.0.1:", "file:")
PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


in_each_browser = pytest.mark.parametrize("browser_name", PROGRAMS)


@pytest.fixture
def browser_name():
    return "chromium"


@pytest.fixture(scope="module")
def browsers():
    """Not for the session: while Playwright runs, no other event loop can on this thread."""

    @cache
    def launch(name):
        program = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
        assert program, f"These tests need {name}. Run: scripts/test-tools"
        if name == "firefox":  # the stock browser, driven by WebDriver BiDi
            return playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        return playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])

    with sync_playwright() as playwright:
        yield launch


@pytest.fixture
def house(start):  # noqa: F811
    """Every service, with a scripted model."""
    return start("gateway", "brain", "vault")


@pytest.fixture
def visit(browsers, browser_name):
    """Opens a page. Any script error, breach of the policy or foreign request fails the test."""
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def open_page(url, **options):
        browser = browsers(browser_name)
        contexts.append(browser.new_context(locale="en-GB", timezone_id="UTC", **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda r: r.url.startswith(OWN) or faults.append(r.url))
        page.goto(url)
        page.faults = faults
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def check_page(page):
    """Fails on a breach of WCAG 2.1 AA, and on anything that is cut off at a phone's width."""
    assert AXE.exists(), "These tests need axe-core. Run: scripts/node-tools"
    size = page.viewport_size
    page.evaluate(f"() => {{ {AXE.read_text()} }}")
    for viewport in (size, PHONE):
        page.set_viewport_size(viewport)
        found = page.evaluate("axe.run({runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa']})")
        assert [(v["id"], v["nodes"][0]["html"]) for v in found["violations"]] == []
    too_wide = "(all) => all.filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.tagName)"
    assert page.locator("html, main, dialog").evaluate_all(too_wide) == []
    page.set_viewport_size(size)


def link(machine):
    return json.loads(machine.run("console", "--json").stdout)["url"]


def go(page, name):
    page.get_by_role("navigation", name="Pages").first.get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def card(page, text):
    return page.locator("main article").filter(has_text=text)
