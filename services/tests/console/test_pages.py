"""The console in real headless Chromium. Screenshots go to build/screenshots."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

from tests.console.conftest import card, go, link, press
from tests.support.apps import App, refusal
from tests.support.brain import spike
from tests.support.machine import ALL_GRANTS, eventually, texts
from tests.support.model import calls, stalls

KEY, PILLS = "The spare key is under the blue flowerpot", "I take insulin for my diabetes"
PAGES = ("Memories", "Sources", "Projects", "Review", "Minds", "Fixes", "Brain", "Health")
SHOTS = Path(__file__).parents[3] / "build/screenshots"


def listed(page):
    return page.locator("main article.memory .text")


def test_a_link_works_once_and_signing_out_takes_everything_off_the_page(house, visit):
    house.memory.store(KEY)
    page = visit(url := link(house.machine))
    expect(listed(page)).to_have_text([KEY])
    assert "link" not in page.url
    page.reload()
    expect(listed(page)).to_have_text([KEY])
    assert page.context.cookies() == []
    expect(visit(url).locator("main")).to_contain_text("used up")

    press(page, "Sign out")
    expect(page.locator("main")).to_contain_text("yantrik console")
    assert KEY not in page.content()
    page.goto(link(house.machine))
    expect(listed(page)).to_have_text([KEY])
    house.machine.run("console", "--close")
    expect(page.locator("main")).to_contain_text("yantrik console")


def test_memories_are_searched_filtered_and_followed_live(house, visit):
    memory, page = house.memory, visit(link(house.machine))
    expect(page.locator("main")).to_contain_text("Nothing is remembered yet")
    key = memory.store(KEY, at="2025-03-04")
    coder = house.machine.mind("coder", *ALL_GRANTS)
    coder.store(uv := "We chose uv for packaging", kind="decision", project="/work/shop")
    memory.store(PILLS, at="2025-06-01")
    expect(listed(page)).to_have_text([uv, PILLS, KEY])

    page.keyboard.press("/")
    page.keyboard.type("flowerp")
    expect(listed(page)).to_have_text([KEY])
    for shown in ("words (flowerpot)", "trust 80%", "stale"):
        expect(card(page, KEY)).to_contain_text(shown)
    assert memory.get_memory(id=key)["uses"] == 0
    page.get_by_role("searchbox").fill("")

    for label, value in (("Mind", "coder"), ("Project", "/work/shop"), ("Kind", "decision")):
        expect(listed(page)).to_have_count(3)
        page.get_by_label(label, exact=True).select_option(value)
        expect(listed(page)).to_have_text([uv])
        press(page, "Clear")
    page.get_by_label("To", exact=True).fill("2025-06-01")
    expect(listed(page)).to_have_text([PILLS, KEY])
    page.get_by_role("group", name="Timeline").locator("button:enabled").first.click()
    expect(listed(page)).to_have_text([KEY])

    press(page, "Clear")
    memory.load([{"text": f"Crate {n} holds {n + 7} jars", "at": "2024-01-01"} for n in range(50)])
    expect(listed(page)).to_have_count(50)
    press(page, "Older")
    expect(page.locator(".pager")).to_contain_text("51 to 53 of 53")
    press(page, "Incognito")
    expect(page.locator("main")).to_contain_text("Incognito is on")
    assert "Crate" not in page.content()


def test_a_memory_is_corrected_confirmed_and_forgotten_from_the_bytes(house, visit):
    memory, moved = house.memory, "The spare key is in the shed"
    memory.store(KEY)
    page = visit(link(house.machine))
    press(card(page, KEY), "Correct")
    page.get_by_label("Text").fill(" ")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("The text is empty")
    page.get_by_label("Text").fill(moved)
    page.keyboard.press("Control+Enter")
    press(card(page, moved), "Confirm")
    expect(card(page, moved)).to_contain_text("signed")
    assert memory.list_memories()["memories"][0]["trust"] == 1

    for key in ("j", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog").locator(".text")).to_have_text([moved, KEY])
    page.keyboard.press("Escape")

    assert house.machine.files_holding("flowerpot")
    press(card(page, moved), "Forget")
    press(page, "Forget for good")
    expect(listed(page)).to_have_count(0)
    house.machine.run("purge")
    assert house.machine.files_holding("flowerpot") == []
    go(page, "Health")
    expect(page.locator("summary").first).to_contain_text("memories: 2")
    expect(page.locator(".tiles .tag")).to_have_text(["working"] * 6)
    house.machine.halt("brain")
    expect(card(page, "brain")).to_contain_text("not running")
    house.machine.halt("gateway")
    expect(page.locator(".trouble")).to_contain_text("does not answer")


def test_what_changes_elsewhere_is_not_overwritten_left_on_show_or_clicked_unseen(house, visit):
    memory, moved = house.memory, "The spare key is in the shed"
    key, page = memory.store(KEY), visit(link(house.machine))
    press(card(page, KEY), "Correct")
    key = memory.correct(id=key, text=moved)["id"]
    expect(listed(page)).to_have_text([moved])
    page.get_by_label("Text").fill("The spare key is under the red flowerpot")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("revised meanwhile")
    memory.forget_memory(id=key)
    expect(page.get_by_role("dialog")).to_have_count(0)

    go(page, "Review")
    expect(page.locator("main")).to_contain_text("Nothing to review")
    page.evaluate("""() => {
        window.takesClicks = new Promise((tell) => new MutationObserver(() => {
            const button = document.querySelector("main [aria-haspopup]");
            if (button) tell(getComputedStyle(button).pointerEvents);
        }).observe(document.body, { childList: true, subtree: true }));
    }""")
    memory.propose_forgetting(id=memory.store(PILLS))
    assert page.evaluate("() => window.takesClicks") == "none"
    expect(page.locator("main [aria-haspopup]")).to_have_css("pointer-events", "auto")

    house.machine.halt("gateway")
    press(page, "Sign out")
    expect(page.locator("main")).to_contain_text("yantrik console --close")
    assert PILLS not in page.content()


def test_conflicts_proposals_and_approvals_are_each_settled_in_one_click(house, visit):
    machine, memory = house.machine, house.memory
    token = machine.token("coder", *ALL_GRANTS, "act")
    coder, terminal = (
        App(machine.home / f"run/{n}.sock", token) for n in ("memory", "app-terminal")
    )
    for text in ("Audit is on 12 March", "Audit is on 13 March", "The proxy port is 4417"):
        memory.store(text)
    coder.store("The proxy port is 9000")
    [port] = (c["id"] for c in memory.conflicts()["conflicts"] if "9000" in c["reason"])
    coder.propose_resolution(id=port, resolution="rewrite", text="The proxy port is 9001")
    coder.propose_machine_notes(text="Always use uv")
    coder.propose_forgetting(id=memory.store(KEY))
    memory.store("The lease of the old flat ended in May")
    coder.propose_forgetting(topic="lease")
    page = visit(link(machine))
    expect(page.locator(".badge.review")).to_have_text("5")
    go(page, "Review")

    older, newer = (side.bounding_box() for side in _sides(card(page, "Audit")))
    assert (older["y"], True) == (newer["y"], older["x"] < newer["x"])
    for text, choice in [
        ("Audit", "Keep the older"),
        ("9001", "Accept"),
        ("MACHINE.md", "Accept"),
        (KEY, "Decline"),
    ]:
        press(card(page, text), choice)
        expect(card(page, text)).to_have_count(0)
    press(card(page, "lease"), "See what would go…")
    expect(page.get_by_role("dialog")).to_contain_text("old flat")
    press(page.get_by_role("dialog"), "Forget for good")
    expect(card(page, "lease")).to_have_count(0)
    kept = {"Audit is on 12 March", "The proxy port is 9001", KEY}
    assert set(texts(memory.list_memories()["memories"])) == kept
    assert (machine.config / "MACHINE.md").read_text() == "Always use uv\n"

    files = App(machine.home / "run/app-files.sock", token)
    run, write = {"command": "echo yes"}, {"path": "note", "text": "echo no \u202e"}
    ran = refusal(terminal.call, "run", run).approval
    wrote = refusal(files.call, "write_file", write).approval
    expect(card(page, "echo no")).to_contain_text("\\u{202e}")
    press(card(page, "echo yes"), "Allow once")
    press(card(page, "echo no"), "Decline")
    expect(page.locator("main")).to_contain_text("Nothing to review")
    assert "yes" in str(terminal.call("run", run, grant=ran))
    assert "declined" in str(refusal(files.call, "write_file", write, grant=wrote))


def _sides(conflict):
    expect(conflict.locator(".side")).to_have_count(2)
    return conflict.locator(".side").all()


def test_narrowing_applies_at_once_and_widening_waits(house, visit):
    machine, memory = house.machine, house.memory
    coder = machine.mind("coder", "recall_ordinary", "recall_health")
    memory.store(KEY), memory.store(PILLS), memory.store("Standup is at nine", namespace="work")
    assert coder.found("insulin", top_k=1) == [PILLS]
    page = visit(link(machine))
    go(page, "Minds")
    page.get_by_role("button", name="coder last read").click()
    expect(page.locator(".read li")).to_have_text([PILLS])

    health = page.get_by_role("checkbox", name="coder: recall_health")
    health.click()
    expect(health).to_have_attribute("aria-checked", "false")
    assert PILLS not in coder.found("insulin")
    health.click()
    expect(health).to_have_attribute("aria-checked", "mixed")
    expect(page.locator("main")).to_contain_text("yantrik grants approve")
    assert PILLS not in coder.found("insulin")

    press(page, "Namespaces of coder: all")
    page.get_by_label("Every namespace").uncheck()
    press(page, "Save")
    page.get_by_role("link", name="View as coder").click()
    expect(listed(page)).to_have_text([KEY])
    assert texts(coder.list_memories()["memories"]) == [KEY]
    machine.run("grants", "approve", "--yes")
    expect(listed(page)).to_have_text([PILLS, KEY])


def test_a_repeating_reminder_is_set_skipped_exported_and_imported(house, visit):
    brain, page = house.machine.brain, visit(link(house.machine))
    go(page, "Brain")
    page.get_by_role("button", name="New reminder").click()
    page.get_by_label("Text", exact=True).fill("Bins out")
    page.get_by_label("When", exact=True).fill("every other Tuesday")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Skip", exact=True).click()
    expect(page.get_by_text("Skipped once.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export as a calendar").click()
    [skipped] = brain.reminders()["reminders"]
    brain.cancel_reminder(id=skipped["id"])
    page.get_by_role("button", name="Import a calendar").click()
    page.get_by_label("File", exact=True).set_input_files(download.value.path())
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("1 added")).to_be_visible()
    assert brain.reminders()["reminders"][0]["next"] == skipped["next"]


def test_fixes_and_the_brain_are_shown_and_answered(house, visit):
    memory, brain, error = house.memory, house.machine.brain, "make: libfoo.so: undefined symbol"
    memory.add_fix(error=error, fix="make clean", outcome="did_not_work")
    memory.add_fix(error=error, fix="Reinstall libfoo", outcome="worked")
    memory.add_fix(error="ssh: connection refused by kelp", fix="Start sshd")
    spike(brain, entity="heron")
    brain.set_reminder(text="Call the plumber", at="2099-01-01")
    page = visit(link(house.machine))
    go(page, "Fixes")
    expect(card(page, error).locator(".tag")).to_have_text(["Worked", "Did not work"])
    page.get_by_label("Paste an error").fill("ssh: connection refused by kelp")
    expect(card(page, error)).to_have_count(0)
    press(page, "It worked")
    eventually(lambda: len(memory.list_fixes()["worked"]) == 2)

    go(page, "Brain")
    expect(page.get_by_role("img")).to_have_count(5)
    before = brain.brain_status()["threshold"]
    press(card(page, "heron"), "Why?")
    expect(page.get_by_role("dialog")).to_contain_text("against a threshold")
    page.keyboard.press("Escape")
    press(card(page, "heron"), "Not useful")
    expect(page.locator("main")).to_contain_text("Nothing needs you")
    after = brain.brain_status()["threshold"]
    assert after > before
    expect(page.locator(".plot b").first).to_have_text(f"{after:.2f}")
    press(page, "Mute app")
    press(page, "Cancel")
    expect(page.get_by_text("Call the plumber")).to_have_count(0)
    assert [s["name"] for s in brain.brain_status()["sources"] if s["muted"]] == ["app"]


def test_the_companion_streams_asks_and_lets_go_of_what_is_forgotten(house, visit):
    key, page = house.memory.store(KEY), visit(link(house.machine))
    pane = page.get_by_role("complementary", name="Companion")

    def say(text, *replies):
        expect(pane.get_by_role("button", name="Send")).to_be_visible()
        house.endpoint.script(*replies)
        pane.get_by_label("Message").fill(text)
        page.keyboard.press("Enter")

    press(page, "Companion")
    say("Where is the spare key?", "Under the flowerpot.")
    expect(pane.locator(".its")).to_have_text(["Under the flowerpot."])
    press(pane, "Why?")
    expect(page.get_by_role("dialog")).to_contain_text(KEY)
    page.keyboard.press("Escape")

    run = {"app": "terminal", "action": "run", "args": {"command": "touch made"}}
    say("Make it", calls(("os_act", run)), "Made.")
    expect(pane.locator(".approval")).to_contain_text("touch made")
    assert not (house.house / "made").exists()
    press(pane, "Allow once")
    expect(pane).to_contain_text("Made.")
    assert (house.house / "made").exists()

    say("A story", stalls("Once upon a time"))
    expect(pane).to_contain_text("Once upon")
    press(pane, "Stop")
    assert house.endpoint.hung_up.wait(60)
    house.memory.forget_memory(id=key)
    expect(pane).not_to_contain_text("flowerpot")


def test_what_agents_write_is_text_on_every_page(house, visit):
    mark = '<img src=x onerror="document.title=1"><b id=planted>'
    memory, coder = house.memory, house.machine.mind("coder", *ALL_GRANTS)
    filing = {"namespace": mark, "project": f"/work/{mark}", "source": mark}
    stored = coder.store(f"The banner of the shop reads {mark}", **filing)
    coder.relate_entities(subject=mark, predicate=mark, object="banner")
    coder.add_fix(error=f"error: bad {mark}", fix=mark)
    coder.propose_forgetting(id=stored)
    coder.propose_machine_notes(text=mark)
    coder.recall(query="banner")
    house.machine.brain.set_reminder(text=mark, at="now")
    page = visit(link(house.machine))
    written_to = (name.lower() for name in PAGES if name not in ("Sources", "Health"))
    for place in ("memories?graph", *written_to):
        expect(page.locator("main h1")).to_be_visible()
        page.evaluate("place => { location.hash = '#/' + place }", place)
        expect(page.locator("main h1")).to_have_text(place.partition("?")[0].title())
        if place == "minds":
            page.get_by_role("button", name="coder last read").click()
        expect(page.locator("main")).to_contain_text(mark)
        assert page.locator("#planted, main img").count() == 0
    assert memory.get_memory(id=stored)["namespace"] == mark

    # The policy is a second wall, should a later change try it.
    with pytest.raises(Error, match="TrustedHTML"):
        page.evaluate("mark => { document.body.innerHTML = mark }", mark)
    page.wait_for_timeout(100)
    page.faults[:] = [fault for fault in page.faults if "TrustedHTML" not in str(fault)]


def test_the_samples_fit_every_screen_and_theme_and_can_be_removed(house, visit):
    house.machine.run("demo")
    grounds = set()
    for scheme, width in (("light", 1280), ("dark", 1280), ("light", 340)):
        size = {"width": width, "height": 800}
        page = visit(link(house.machine), color_scheme=scheme, viewport=size)
        expect(listed(page).first).to_contain_text("[sample]")
        for number, name in enumerate(PAGES, 1):
            page.keyboard.press(str(number))
            expect(page.locator("main h1")).to_have_text(name)
            expect(page.locator("main [aria-busy]")).to_have_count(0)
            assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth")
            assert page.locator("main .notice.bad:visible").count() == 0
            page.screenshot(path=SHOTS / f"{name.lower()}-{scheme}-{width}.png")
        grounds.add(page.evaluate("() => getComputedStyle(document.body).backgroundColor"))
    assert len(grounds) == 2

    go(page, "Memories")
    page.get_by_role("link", name="Graph").click()
    expect(page.locator(".node")).to_have_count(10)
    page.get_by_role("button", name="Hugo", exact=True).press("Enter")
    press(page, "Show what is near it")
    expect(page.locator(".node")).to_have_text(["Hugo", "Field Notes", "kelp"])
    press(page, "Remove sample data")
    expect(page.locator(".node")).to_have_count(0)
    assert "sample" not in json.dumps(house.memory.list_memories())
