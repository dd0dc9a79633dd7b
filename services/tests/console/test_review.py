"""Review in a browser: settling in bulk and by key, links to a card, and undoing."""

from playwright.sync_api import expect

from tests.console.conftest import card, check_page, go, in_each_browser, link, press
from tests.memory.test_held import doubtful  # noqa: F401
from tests.support.machine import ALL_GRANTS, texts

PAIRS = 22  # more than a page


def tab(page, name):
    page.get_by_role("navigation", name="Lists").get_by_role("link", name=name).click()
    expect(page.locator("main .switcher [aria-current]")).to_contain_text(name)


def check_at_rest(page):
    """A card that has just moved is dimmed."""
    expect(page.locator(".settling")).to_have_count(0)
    check_page(page)


def undo(page, said):
    press(page.locator(".toast").filter(has_text=said), "Undo")


def pair(memory, writer, number):
    where = {"namespace": f"site{number}"}
    a = memory.store(f"The gate of depot {number} is green", **where)
    b = writer.store(f"The gate of depot {number} is red", **where)
    return memory.pair_memories(a=a, b=b)["id"]


@in_each_browser
def test_conflicts_are_settled_by_key_and_in_bulk_and_taken_back(house, visit):
    memory, coder = house.memory, house.machine.mind("coder", *ALL_GRANTS)
    first, *_ = [pair(memory, coder if n else memory, n) for n in range(PAIRS)]
    page = visit(link(house.machine))
    go(page, "Review")
    page.evaluate(f"location.hash = '#/review?card={first}'")
    wanted = card(page, "depot 0 ")
    expect(wanted).to_be_focused()
    expect(wanted.locator("mark")).to_have_text(["green", "red"])
    expect(wanted.locator("time").first).to_contain_text(":")
    page.keyboard.press("o")
    expect(wanted).to_have_count(0)
    assert texts(memory.list_memories(namespace="site0")["memories"]) == [
        "The gate of depot 0 is green"
    ]
    page.keyboard.press("u")
    expect(wanted).to_have_count(1)

    page.get_by_role("link", name="coder 21").click()
    page.reload()
    press(page, "Select all 21")
    check_at_rest(page)
    press(page.get_by_role("toolbar"), "Keep the newer")
    expect(page.locator("main")).to_contain_text("No conflicts here")
    assert [c["id"] for c in memory.conflicts()["conflicts"]] == [first]
    undo(page, "Kept the newer in 21 conflicts")
    expect(page.locator(".badge.review")).to_have_text(str(PAIRS))

    press(card(page, "depot 21 "), "Keep both")
    expect(card(page, "depot 21 ")).to_have_count(0)
    tab(page, "Decided")
    check_at_rest(page)
    press(card(page, "Kept both"), "Undo")
    expect(card(page, "Kept both")).to_have_count(0)
    assert memory.conflicts()["total"] == PAIRS


@in_each_browser
def test_proposals_and_held_memories_are_decided_and_taken_back(house, visit, doubtful):  # noqa: F811
    memory, coder = house.memory, house.machine.mind("coder", *ALL_GRANTS)
    notes = house.machine.config / "MACHINE.md"
    notes.write_text("Ask first\n")
    kept, gone = "The trowel hangs in the shed", "Bought a second trowel at the market"
    for text in (kept, gone, *doubtful):
        memory.store(text, force=True)
    coder.propose_machine_notes(text="Always use uv")
    topic = coder.propose_forgetting(topic="trowel")["id"]
    page = visit(link(house.machine))
    go(page, "Review")
    press(card(page, "MACHINE.md"), "Accept")
    expect(card(page, "MACHINE.md")).to_have_count(0)
    assert notes.read_text() == "Always use uv\n"
    undo(page, "Updated MACHINE.md")
    expect(card(page, "MACHINE.md")).to_have_count(1)
    assert notes.read_text() == "Ask first\n"
    check_at_rest(page)

    page.evaluate(f"location.hash = '#/review?card={topic}'")
    expect(card(page, "trowel")).to_be_focused()
    page.keyboard.press("a")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("cannot be undone")
    dialog.get_by_role("checkbox", name=kept).uncheck()
    expect(dialog.locator(".plan[aria-busy]")).to_have_count(0)
    press(dialog, "Forget for good")
    expect(card(page, "trowel")).to_have_count(0)
    assert {kept, gone} & set(texts(memory.list_memories()["memories"])) == {kept}
    page.reload()
    expect(page.locator("main")).to_contain_text("no longer waits")

    tab(page, "Held")
    press(page, "Select this page")
    card(page, doubtful[0]).get_by_role("checkbox").uncheck()
    press(page.get_by_role("toolbar"), "Share")
    expect(page.locator("main article")).to_have_count(1)
    assert texts(memory.held_memories()["memories"]) == [doubtful[0]]
    undo(page, "Shared 2 memories")
    expect(page.locator("main article")).to_have_count(3)
    check_at_rest(page)
