"""Brain, and what every page shares: the place, typed text and the toasts."""

import signal

from playwright.sync_api import expect

from tests.console.conftest import card, check_page, go, in_each_browser, link, press
from tests.support.brain import spike
from tests.support.machine import eventually


@in_each_browser
def test_reminders_are_set_edited_announced_and_snoozed(house, visit):
    machine, brain = house.machine, house.machine.brain
    page = visit(link(machine))
    main, form = page.locator("main"), page.get_by_role("dialog")
    go(page, "Brain")
    press(page, "New reminder")
    form.get_by_label("Text").fill("ring Bo every Friday after work")
    form.get_by_label('I cannot tell when "after work" is').fill("6pm")
    expect(form.get_by_role("listitem")).to_contain_text(["18:00"] * 3)
    check_page(page)
    press(form, "Save")
    press(main, "Edit")
    form.get_by_label("When", exact=True).fill("19:30")
    expect(form).to_contain_text("every Friday at 19:30")
    press(form, "Save")
    expect(main.locator(".reminder")).to_contain_text("every Friday at 19:30")
    assert [one["text"] for one in brain.reminders()["reminders"]] == ["ring Bo"]

    go(page, "Health")
    brain.set_reminder(text="Water the ferns", at="2020-03-04T10:00")
    due = page.get_by_role("region", name="Due now")
    expect(due).to_contain_text("Water the ferns")
    check_page(page)
    due.get_by_role("link").click()
    expect(card(page, "ferns")).to_contain_text("4 Mar 2020")
    spike(brain, entity="heron")
    press(card(page, "heron"), "In an hour")
    expect(main.locator(".reminder", has_text="heron")).to_contain_text("Back ")
    page.keyboard.press("?")
    page.keyboard.press("Control+z")
    expect(form).to_contain_text("back in the inbox")
    page.keyboard.press("Escape")
    expect(card(page, "heron")).to_be_visible()
    press(page, "Mute app")
    press(page, "Unmute app")
    expect(page.get_by_role("button", name="Mute app", exact=True)).to_be_visible()

    machine.daemons["brain"].send_signal(signal.SIGSTOP)
    expect(main.get_by_role("alert")).to_contain_text(["brain"])
    machine.halt("brain", signal.SIGKILL)
    expect(main.get_by_role("alert")).to_have_count(1)
    machine.launch("brain")
    expect(main).to_contain_text("ring Bo")
    check_page(page)


@in_each_browser
def test_the_place_and_typed_text_outlast_reload_back_and_restarts(house, visit):
    machine = house.machine
    for number in range(25):
        machine.brain.set_reminder(text=f"Crate {number}", at=f"2099-01-{number + 1:02}")
    page = visit(link(machine))
    main, pane = page.locator("main"), page.get_by_role("complementary", name="Companion")

    def is_in_place():
        return abs(main.evaluate("main => main.scrollTop") - 700) < 2

    go(page, "Brain")
    press(page, "Companion")
    expect(main.locator(".reminder")).to_have_count(20)
    main.evaluate("main => { main.scrollTop = 700 }")
    page.reload()
    expect(pane).to_be_visible()
    eventually(is_in_place)
    go(page, "Health")
    page.evaluate("history.back()")
    eventually(is_in_place)
    press(main, "Later")
    page.reload()
    expect(main.locator(".reminder")).to_have_count(5)

    press(page, "New reminder")
    page.get_by_label("Text", exact=True).fill("Feed the heron tomorrow at 9")
    machine.halt("grants")
    press(page, "Save")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    machine.launch("grants")
    press(page, "Save")
    expect(page.get_by_text("Set for")).to_be_visible()

    press(page, "New reminder")
    page.get_by_label("Text", exact=True).fill("Half a thought")
    machine.run("console", "--close")
    page.get_by_text("What you had typed").click()
    expect(page.get_by_label("What you had typed")).to_have_value("Half a thought")
    assert "Crate" not in page.content()
    assert "thought" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    page.evaluate("url => { location.href = url }", link(machine))
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value("Half a thought")
    expect(page.locator("main h1")).to_have_text("Brain")
    check_page(page)
