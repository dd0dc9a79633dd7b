"""Sources, projects and the first visit, in a browser."""

import json
import subprocess
import time

from playwright.sync_api import expect

from tests.console.conftest import card, check_page, go, in_each_browser, link, press
from tests.support.machine import ALL_GRANTS

MOT = "The MOT is due in January, at Patel's garage."
PATCH = "--- a/shop/cart.py\n+++ b/shop/cart.py\n@@ -1 +1 @@\n-total = None\n+total = 0\n"
# Makes the page hear what it would under systemd.
ASK_FOR_PASSWORD = """() => {
  const real = fetch;
  window.fetch = async (url, options) => {
    const reply = await real(url, options);
    if (!url.endsWith("connect_agent")) return reply;
    return Response.json({ ...(await reply.json()), needs_password: true });
  };
}"""


def write_notes(folder):
    folder.mkdir()
    trips = [
        f"Trip {n} went to the coast, and took most of a day there and back." for n in range(80)
    ]
    paragraphs = ["# Car", *trips[:50], "## Papers", MOT, *trips[50:]]
    (folder / "car.md").write_text("\n\n".join(paragraphs))
    (folder / "passwords.csv").write_text("site,user\n")
    turns = [("user", "How many does the hall seat?"), ("assistant", "The hall seats eighty.")]
    lines = [{"role": role, "text": text, "session": "s1"} for role, text in turns]
    lines.append({"role": "user", "text": "Is the bakery open on Sunday?", "session": "s2"})
    (folder / "chat.jsonl").write_text("\n".join(map(json.dumps, lines)))


def work_in(machine, project):
    """A session that fixes one error, leaves another, and decides something on a branch."""
    failed = {"kind": "command", "status": 1}
    events = [
        failed | {"text": "pytest", "error": "TypeError: unsupported operand type(s) for +"},
        {"kind": "edit", "text": "shop/cart.py", "diff": PATCH, "hash": "a" * 64},
        {"kind": "command", "text": "pytest", "status": 0},
        failed | {"text": "ruff check", "error": "F401 `os` imported but unused"},
        {"kind": "prompt", "text": "TODO: add a test for the empty cart"},
        {"kind": "stop", "text": "The cart now starts at zero."},
    ]
    began, coder = time.time() - 60, machine.mind("coder", *ALL_GRANTS)
    shared = {"project": project, "folder": project, "session": "one"}
    coder.capture(
        events=[e | shared | {"key": str(n), "at": began + n} for n, e in enumerate(events)]
    )
    coder.store("We chose uv for packaging", kind="decision", project=project)
    coder.store("We chose Redis for the cache", kind="decision", project=project, branch="cache")


@in_each_browser
def test_the_first_visit_leads_to_a_source_that_is_read_and_to_an_agent(house, visit):
    write_notes(notes := house.house / "Notes")
    (house.house / ".gemini").mkdir()
    page = visit(link(house.machine))
    guide, box = page.get_by_role("complementary", name="Get started"), page.get_by_role("dialog")
    press(guide, "Choose a folder or file")
    box.get_by_role("textbox").fill("~/Nowhere")
    press(box, "Add")
    expect(box.get_by_role("alert")).to_contain_text("There is no file or folder")
    press(box, "Notes")
    expect(box.get_by_role("listitem")).to_have_text(["car.md", "chat.jsonl"])
    check_page(page)
    press(box, "Add")
    expect(guide).to_contain_text("1 file not read")

    go(page, "Sources")
    source = card(page, "~/Notes")
    source.get_by_text("1 file not read").click()
    expect(source).to_contain_text("passwords.csv")
    agent = house.machine.mind("reader", "recall_ordinary")
    assert agent.found("MOT due") == []
    press(source, "Who sees it")
    box.get_by_label("Me and my agents").check()
    press(box, "Save")
    expect(source).to_contain_text("Agents see it")
    expect(source.get_by_role("progressbar")).to_have_count(0)
    assert MOT in agent.found("MOT due")
    house.machine.arbiter.remove_mind(name="reader")
    (notes / "shed.md").write_text("The mower needs a new blade before spring.")
    press(source, "Refresh")
    expect(source).to_contain_text("in 4 files")
    check_page(page)

    page.get_by_role("searchbox").fill("garages")
    page.get_by_role("link").filter(has_text=MOT).click()
    page.reload()
    expect(page.locator(".found mark")).to_have_text("garage")
    expect(page.locator(".found")).to_be_in_viewport()
    expect(page.locator("main")).to_contain_text("Trip 49 ")
    expect(page.locator("main")).not_to_contain_text("Trip 20 ")
    assert "garage" not in page.url
    press(page, "Earlier")
    expect(page.locator("main")).to_contain_text("Trip 20 ")
    check_page(page)
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("garages")
    page.get_by_role("searchbox").fill("hall seats")
    page.get_by_role("link").filter(has_text="How many").click()
    expect(page.locator(".turns b")).to_have_text(["You", "Assistant"])
    press(page, "Forget")
    press(box, "Forget for good")
    expect(page.locator("main")).to_contain_text("That passage is gone")

    go(page, "Sources")
    press(source, "Remove")
    press(box, "Remove")
    expect(page.locator("main")).to_contain_text("No sources yet")

    house.memory.store("The spare key is under the flowerpot")
    go(page, "Memories")
    press(guide, "Connect Gemini CLI")
    expect(box).to_contain_text(settings := str(house.house / ".gemini/settings.json"))
    check_page(page)
    press(box, "Connect")
    expect(page.get_by_role("dialog", name="Gemini CLI is connected")).to_contain_text("Restart")
    expect(guide).to_contain_text("Connected: Gemini CLI")
    assert settings not in house.machine.run("connect", "gemini").stdout  # nothing left to change
    page.reload()
    expect(page.locator("main")).to_contain_text("flowerpot")
    expect(guide).to_have_count(0)


@in_each_browser
def test_a_project_shows_where_work_stopped_and_settles_its_branches(house, visit):
    subprocess.run(["git", "init", "-q", project := str(house.house / "shop")], check=True)
    page = visit(link(house.machine))
    main = page.locator("main")
    press(main, "Dismiss")
    page.reload()
    expect(main).to_contain_text("Nothing is remembered yet")
    expect(main).not_to_contain_text("Get started")
    go(page, "Projects")
    (house.house / ".codex").mkdir()
    page.evaluate(ASK_FOR_PASSWORD)
    press(main, "Connect an agent")
    press(page, "Connect Codex")
    box = page.get_by_role("dialog", name="Connect Codex")
    expect(box).to_contain_text("yantrik connect codex")
    house.machine.run("connect", "codex")
    expect(box).to_contain_text("Codex is connected")

    page.reload()
    go(page, "Sources")
    press(main, "Add a source")
    press(page, "Codex")
    press(page.get_by_role("dialog", name="Add the sessions"), "Add")
    expect(card(page, "Sessions of codex")).to_contain_text("Only you see it")

    go(page, "Projects")
    work_in(house.machine, project)
    main.get_by_role("link", name="shop").click()
    for told in ("The cart now starts at zero", "imported but unused", "the empty cart"):
        expect(main).to_contain_text(told)
    check_page(page)
    for part, shown in (
        ("Decisions", "We chose uv"),
        ("Patterns", "passed 1 of 2"),
        ("Fixes", "+total = 0"),
        ("Branches", "We chose Redis"),
    ):
        main.get_by_role("link", name=part, exact=True).click()
        expect(main).to_contain_text(shown)
    page.reload()
    assert "shop" not in page.url
    press(main, "Mark as abandoned")
    press(page.get_by_role("dialog"), "Mark as abandoned")
    expect(main.locator(".branch > .memory")).to_contain_text("tried, not merged")
    check_page(page)
    press(main, "Mark as merged")
    press(page.get_by_role("dialog"), "Mark as merged")
    expect(main).to_contain_text("No branch has memories")
