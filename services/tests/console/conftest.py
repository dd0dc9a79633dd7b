import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.companion.conftest import start  # noqa: F401

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OWN = ("http://127.0.0.1:", "file:")
PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright runs, no other event loop can on this thread."""
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert program, "These tests need Chromium. Run: scripts/test-tools"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def house(start):  # noqa: F811
    """Every service, with a scripted model."""
    return start("gateway", "brain", "vault")


@pytest.fixture
def visit(browser):
    """Opens a page. Any script error, breach of the policy or foreign request fails the test."""
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def open_page(url, **options):
        contexts.append(browser.new_context(locale="en-GB", timezone_id="UTC", **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("console", note)
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith(OWN) or faults.append(r.url))
        page.goto(url)
        page.faults = faults
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def link(machine):
    return json.loads(machine.run("console", "--json").stdout)["url"]


def go(page, name):
    page.get_by_role("navigation", name="Pages").first.get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def card(page, text):
    return page.locator("main article").filter(has_text=text)
