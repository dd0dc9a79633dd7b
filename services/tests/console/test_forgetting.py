from playwright.sync_api import expect

from tests.console.conftest import link, press
from tests.console.test_pages import listed
from tests.support.machine import texts

KEY = "The spare key is under the blue flowerpot"


def test_the_dialog_shows_all_that_goes_and_offers_what_would_stay(house, visit):
    memory = house.memory
    memory.store(KEY, namespace="family")
    memory.store(f"For the plumber: {KEY}")
    memory.store("The cat sleeps in the porch")
    house.machine.brain.set_reminder(text=f"Tell Ilse that {KEY}", at="tomorrow")
    memory.store(KEY.upper())
    page = visit(link(house.machine))
    press(page.locator("main article.memory").first, "Forget")
    dialog = page.get_by_role("dialog")
    for part in ("a copy by you in family", "Tell Ilse", "This memory holds the text"):
        expect(dialog).to_contain_text(part)
    dialog.get_by_role("checkbox", name="For the plumber").check()
    expect(dialog).to_contain_text("This forgets 3 memories, 1 reminder")
    press(page, "Forget for good")
    expect(listed(page)).to_have_count(1)
    assert texts(memory.list_memories()["memories"]) == ["The cat sleeps in the porch"]
