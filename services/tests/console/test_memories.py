"""The jobs of the Memories page, each from start to end."""

from playwright.sync_api import expect

from tests.console.conftest import card, check_page, in_each_browser, link, press
from tests.console.test_pages import KEY, PILLS, listed
from tests.support.machine import texts


def toast(page, text):
    return page.locator(".toast").filter(has_text=text)


def select(page, text):
    card(page, text).get_by_role("checkbox").check()


@in_each_browser
def test_a_memory_is_added_mended_classed_and_paired(house, visit):
    memory, typo = house.memory, KEY.replace("spare", "spaer")
    page = visit(link(house.machine))
    dialog = page.get_by_role("dialog")
    press(page, "Add a memory")
    page.get_by_label("Text", exact=True).fill("ok thanks")
    press(page, "Remember")
    expect(dialog.get_by_label("Keep it anyway")).to_be_visible()
    page.get_by_label("Text", exact=True).fill(typo)
    dialog.get_by_text("Date and filing").click()
    page.get_by_label("Said on").fill("2025-03-04")
    check_page(page)
    press(page, "Remember")

    press(card(page, typo), "History")
    press(page, "Add a triple")
    for label, value in (("Subject", "key"), ("Predicate", "is under"), ("Object", "flowerpot")):
        page.get_by_label(label, exact=True).fill(value)
    press(page, "Add")
    expect(dialog).to_have_count(1)
    expect(dialog).to_contain_text("key is under flowerpot")
    press(dialog, "Close")
    press(card(page, typo), "Correct")
    page.get_by_label("Text", exact=True).fill(KEY)
    page.get_by_label("It was a typo").check()
    press(page, "Save")
    expect(listed(page)).to_have_text([KEY])
    [mended] = memory.list_memories()["memories"]
    assert (mended["at"][:10], memory.list_triples()["total"]) == ("2025-03-04", 1)
    press(toast(page, "Corrected"), "Undo")
    expect(listed(page)).to_have_text([typo])

    memory.store(rival := "Ilse took the only key with her")
    press(card(page, rival), "Class")
    dialog.get_by_label("Private").check()
    press(page, "Save")
    expect(card(page, rival).locator(".tag.private")).to_have_text("private")
    press(toast(page, "Classed"), "Undo")
    expect(card(page, rival).locator(".tag.private")).to_have_count(0)

    select(page, typo), select(page, rival)
    check_page(page)
    press(page, "These conflict")
    expect(page.get_by_role("heading", level=1)).to_have_text("Review")
    assert memory.conflicts()["conflicts"][0]["id"] in page.url

    gym = memory.store("I go to the gym on Mondays", namespace="habits")
    memory.correct(id=gym, text=PILLS)
    page.evaluate("(id) => void (location.hash = `#/memories?ids=${id}`)", gym)
    press(card(page, PILLS), "History")
    expect(dialog.locator(".text")).to_have_count(2)
    check_page(page)


@in_each_browser
def test_a_search_keeps_its_place_and_what_it_finds_can_be_forgotten(house, visit, tmp_path):
    memory = house.memory
    memory.load([{"text": f"Crate {n} holds {n + 7} jars", "at": "2024-01-01"} for n in range(60)])
    pills = memory.store(PILLS)
    memory.store("Nothing much happened on that day. " * 40 + KEY)
    (notes := tmp_path / "garden.md").write_text("Move each flowerpot indoors before the frost.")
    house.machine.run("source", "add", notes)
    page = visit(link(house.machine))
    search, dialog = page.get_by_role("searchbox"), page.get_by_role("dialog")
    press(page, "Older")
    page.get_by_label("Class", exact=True).select_option("health")
    expect(page.get_by_label("Kind", exact=True)).to_contain_text("(1)")
    page.reload()
    expect(listed(page)).to_have_text([PILLS])
    page.evaluate("history.back()")
    expect(page.locator(".pager")).to_contain_text("51 to 62 of 62")

    search.fill(pills[:8])
    expect(listed(page)).to_have_text([PILLS])
    search.fill("flowerpot")
    expect(page.locator("main mark")).to_have_text(["flowerpot"] * 2)
    assert "sources?passage=" in page.get_by_role("link", name="garden.md").get_attribute("href")
    page.reload()
    expect(search).to_have_value("flowerpot")
    assert "flowerpot" not in page.url
    press(page, "Forget a topic")
    press(page, "Preview")
    expect(dialog.filter(has_text="This forgets 1 memory, 1 passage of a source")).to_be_visible()
    dialog.get_by_role("checkbox", name="before the frost").uncheck()
    expect(dialog).to_contain_text("This forgets 1 memory, from")
    check_page(page)
    press(page, "Forget for good")
    expect(listed(page)).to_have_text([notes.read_text()])
    search.press("Escape")
    expect(page.locator(".pager")).to_contain_text("1 to 50 of 61")

    search.fill("jars")
    press(page, "Show more")
    expect(listed(page)).to_have_count(60)
    press(page, "Select all")
    press(page.get_by_role("toolbar"), "Forget")
    dialog.get_by_role("checkbox", name="Crate 7 holds").uncheck()
    press(page, "Forget for good")
    expect(toast(page, "Forgot 59 memories")).to_be_visible()
    assert texts(memory.list_memories()["memories"]) == [PILLS, "Crate 7 holds 14 jars"]

    page.get_by_role("link", name="Forgotten").click()
    expect(page.locator("main article")).to_have_count(2)
    search.fill("The flowerpot is cracked")
    expect(page.locator("main article")).to_have_count(1)
    check_page(page)
    press(page, "Lift")
    press(dialog, "Lift")
    expect(page.locator("main")).to_contain_text("No tombstone stops that")
    assert [one["subject"] for one in memory.list_forgotten()["tombstones"]] == ["memory"]
