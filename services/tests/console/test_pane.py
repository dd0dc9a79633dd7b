"""The companion's pane."""

from playwright.sync_api import expect

from tests.console.conftest import check_page, in_each_browser, link, press
from tests.support.model import calls, fails, stalls

KEY = "The spare key is under the blue flowerpot"
MARKDOWN = """## Ferns

Keep them **damp**, see `__init__` and [the guide](https://example.org/ferns).

1. Mist
2. [Wait](javascript:alert(1)) <b id=planted>here</b>

| Fern | Light |
|---|--:|
| Boston | low |

![a frond](https://example.org/frond.png)
"""


class Pane:
    def __init__(self, house, visit):
        self.house, self.page = house, visit(link(house.machine))
        self.whole = self.page.get_by_role("complementary", name="Companion")
        self.box, self.log = self.whole.get_by_label("Message"), self.whole.get_by_role("log")
        self.dialog = self.page.get_by_role("dialog")
        press(self.page, "Companion")

    def wait(self):
        expect(self.whole.get_by_role("button", name="Send")).to_be_visible()

    def say(self, text, *replies):
        self.wait()
        self.house.endpoint.script(*replies)
        self.box.fill(text)
        self.box.press("Enter")


@in_each_browser
def test_markdown_commands_and_past_conversations(house, visit):
    house.memory.store(KEY)
    pane = Pane(house, visit)
    log, dialog = pane.log, pane.dialog
    pane.say("How do ferns like to be treated?", MARKDOWN)
    expect(log).to_contain_text("frond.png")
    expect(log.locator(".its :is(h3, strong, td)")).to_have_text(["Ferns", "damp", "Boston", "low"])
    addresses = ["https://example.org/ferns", "https://example.org/frond.png"]
    expect(log.get_by_role("link")).to_have_text(addresses)
    assert log.locator("img, #planted").count() == 0
    check_page(pane.page)

    pane.say("/clear")
    expect(log).to_contain_text("Talk to your memory")
    pane.say("Where is the spare key?", "Under the flowerpot.")
    pane.say("/why")
    expect(dialog).to_contain_text(KEY)
    pane.page.keyboard.press("Escape")
    pane.say("/forget spare key")
    press(dialog, "Forget for good")
    expect(dialog).to_have_count(0)
    expect(pane.whole).not_to_contain_text("flowerpot")
    fact = "My locker code word is quince"
    pane.say(f"Remember: {fact}", calls(("remember", {"text": fact})), "Kept.")
    expect(log).to_contain_text("Kept.")
    pane.say("/forget")
    press(dialog, "Forget for good")
    expect(log).not_to_contain_text("quince")
    pane.say("/wyh")
    expect(pane.page.get_by_text("There is no /wyh")).to_be_visible()
    expect(pane.box).to_have_value("/wyh")

    pane.say("/incognito")
    expect(log).to_contain_text("Incognito is on")
    pane.say("Tell me about otters", "Otters hold hands.")
    expect(log).to_contain_text("hold hands")
    pane.say("/incognito")
    expect(log).not_to_contain_text("hold hands")

    pane.say("/resume ferns")
    expect(pane.whole.locator(".entry")).to_contain_text(["How do ferns"])
    check_page(pane.page)
    pane.whole.locator(".entry").first.click()
    pane.say("And how much light?", "Little light.")
    expect(log).to_contain_text("Little light.")
    assert "Mist" in house.prompt
    pane.page.reload()
    expect(log.locator(".yours")).to_contain_text(["ferns", "light"])
    pane.say("/conversations")
    pane.whole.get_by_role("button", name="Delete: How do ferns").click()
    press(dialog, "Delete for good")
    expect(pane.page.locator("body")).not_to_contain_text("ferns")
    assert house.memory.list_conversations(query="ferns")["total"] == 0
    check_page(pane.page)


@in_each_browser
def test_nothing_vanishes_or_runs_twice_when_things_break(house, visit):
    pane, machine = Pane(house, visit), house.machine
    log, page = pane.log, pane.page
    run = {"app": "terminal", "action": "run", "args": {"command": "echo x >> made"}}
    pane.say("Make it", calls(("os_act", run)), fails(400, "broken"))
    expect(log.locator(".approval")).to_contain_text("echo x")
    page.reload()
    expect(log.locator(".yours")).to_have_text(["Make it"])
    check_page(page)
    press(log, "Allow once")
    expect(log).to_contain_text("stays done")
    pane.wait()
    expect(pane.box).to_have_value("")
    page.reload()
    expect(log.locator(".ran")).to_contain_text(["echo x"])
    assert (house.house / "made").read_text() == "x\n"

    pane.say("Tell me a joke", fails(400, "broken"))
    expect(pane.box).to_have_value("Tell me a joke")

    story = "".join(f"Chapter {number} of the tale.\n\n" for number in range(300))
    pane.say("Tell me a long story", stalls(f"{story}Almost over, and then"))
    expect(log).to_contain_text("Almost over")
    page.reload()
    expect(log).to_contain_text("Almost over")
    page.wait_for_function("log => log.scrollTop > 5000", arg=log.element_handle())
    machine.halt("gateway")
    expect(log.get_by_role("alert")).to_be_visible()
    machine.launch("gateway")
    press(pane.whole, "Stop")
    pane.wait()
    expect(log.get_by_text("Almost over")).to_have_count(1)
    expect(pane.box).to_have_value("")

    machine.halt("memory")
    expect(log.get_by_role("alert")).to_contain_text("memory")
    pane.say("Are you there?", "Still here.")
    expect(log).to_contain_text("Still here.")
    said = ["Make it", "Tell me a joke", "Tell me a long story", "Are you there?"]
    expect(log.locator(".yours")).to_have_text(said)
    machine.launch("memory")
    expect(log.get_by_role("alert")).to_have_count(0)
    expect(log.locator(".yours")).to_have_text(said)

    key = house.memory.store(KEY)
    pane.say("Where is the spare key?", "Under the flowerpot.")
    pane.say("Where is the spare key again?", stalls("Under the flowerpot, as I said before"))
    expect(log).to_contain_text("as I said")
    house.memory.forget_memory(id=key)
    expect(log).not_to_contain_text("flowerpot")
    check_page(page)
