"""The desktop edition in 2 GiB with software rendering. The tests share a boot, in this order."""

import json
import time

import pytest

import vm
from machine import Desktop
from machine.base import PERSON
from steps import PROMPT, files_holding

pytestmark = pytest.mark.qemu

RESULTS = vm.BUILD / "test-results/desktop"
PANEL, WALLPAPER, FIRST_BUTTON = "0b1117", "16232e", "35657d"
CONSOLE_LAUNCHER, NETWORK_LAUNCHER, BELL = (245, 18), (1150, 18), (1205, 18)
POWER, CHOSEN = (1257, 18), "2c4050"
CONSOLE_ACCENT = "173230"  # behind the name of the page that is open
BELOW_THE_FILTERS = slice(400, 780), slice(260, 1200)
COMPANION, ITS_PROMPT = "yantrik-companion", "8fb8c9"


@pytest.fixture(scope="module")
def desktop(record_testsuite_property):
    with Desktop(RESULTS / "session") as booted:
        booted.wait_for_window(COMPANION)
        booted.wait_until(lambda: len(booted.where(PANEL)) > 30_000, "the panel")
        record_testsuite_property("seconds_to_desktop", round(time.monotonic() - booted.powered_on))
        yield booted


def open_app(desktop, name):
    return json.loads(desktop.succeed(f"yos act shell open_app name={name} --json", PERSON))


def close(desktop, app_id):
    desktop.in_session(f"wlrctl toplevel close app_id:{app_id}")
    desktop.wait_until(lambda: not desktop.windows(f"app_id:{app_id}"), f"{app_id} to close")


def wait_for_button(desktop):
    """The middle of a notification's first button."""
    desktop.wait_until(lambda: len(desktop.where(FIRST_BUTTON)) > 2000, "a notification")
    y, x = desktop.where(FIRST_BUTTON).mean(axis=0)
    return x, y


def notifications(desktop):
    return int(desktop.in_session("swaync-client --count --skip-wait"))


def test_the_iso_is_at_most_1_1_gib():
    assert vm.DESKTOP_ISO.stat().st_size <= 1.1 * 2**30


def test_it_starts_with_the_companion_ready_for_the_keyboard(desktop, record_testsuite_property):
    assert desktop.windows() == [f"{COMPANION}: Companion"]
    desktop.wait_until(lambda: len(desktop.where(WALLPAPER)) > 100_000, "the wallpaper")
    desktop.wait_until(lambda: len(desktop.where(ITS_PROMPT)) > 20, "the prompt")
    desktop.type_on_keyboard("remember that the spare key is under the blue flowerpot")
    desktop.wait_until(lambda: "flowerpot" in str(desktop.yantrik("list")), "the memory")
    assert desktop.failed_units() == ""
    assert desktop.in_session("systemctl --user list-units --failed --plain --no-legend") == ""
    record_testsuite_property("mib_in_use", desktop.ram_in_use())


def test_a_click_on_a_notification_is_the_brains_feedback(desktop):
    before = desktop.yantrik("brain", "status")["threshold"]
    desktop.succeed("systemd-run --unit=heron sh -c 'echo cannot bind port 8080; exit 3'")
    desktop.wait_until(lambda: "heron" in desktop.failed_units(), "the failure")
    [urge] = desktop.yantrik("brain", "tick")["urges"]
    desktop.wait_until(lambda: notifications(desktop), "the notification")
    # In the list under the bell, where it stays however slow the machine is.
    desktop.click(*BELL)
    desktop.wait_until(lambda: len(desktop.where(PANEL)) > 200_000, "the list")
    button = wait_for_button(desktop)
    desktop.save_screenshot("notification")
    desktop.click(*button)
    desktop.wait_until(lambda: not desktop.yantrik("brain", "inbox")["urges"], "the answer")
    assert desktop.yantrik("brain", "why", urge["id"])["status"] == "accepted"
    assert desktop.yantrik("brain", "status")["threshold"] < before
    desktop.in_session("swaync-client --close-panel --skip-wait")
    desktop.succeed("systemctl reset-failed heron")


def test_a_forgotten_reminder_leaves_the_screen_and_no_file_of_the_desktops(desktop):
    desktop.yantrik("remind", "Call Okonkwo", "--at", "now")
    wait_for_button(desktop)
    assert notifications(desktop) == 1
    holders = files_holding(desktop, "Okonkwo", "/dev/shm /home /run/user /tmp /var/lib/yantrik")
    assert sorted(holders) == [
        f"/var/lib/yantrik/brain/{file}" for file in ("spare/state.json", "state.json")
    ]
    desktop.succeed("yos act memory forget_topic topic=Okonkwo confirm=true", PERSON)
    desktop.wait_until(lambda: notifications(desktop) == 0, "the notification to go")
    desktop.wait_until(lambda: len(desktop.where(FIRST_BUTTON)) < 100, "its button to go")


@pytest.mark.parametrize(
    ("name", "app_id", "title"),
    [
        ("notes", "mousepad", "Notes.md"),
        ("files", "pcmanfm", PERSON),
        ("system", "lxtask", "Task Manager"),
        ("terminal", "foot", PROMPT),
    ],
)
def test_yos_opens_a_real_window_and_raises_it_the_second_time(desktop, name, app_id, title):
    before = desktop.pixels()
    assert open_app(desktop, name)["window"] in ("opened", "starting")
    desktop.wait_for_window(app_id, title)
    desktop.wait_until(lambda: (desktop.pixels() != before).any(axis=2).sum() > 50_000, "it drawn")
    desktop.save_screenshot(name)
    assert open_app(desktop, "companion")["window"] == "raised"
    assert open_app(desktop, name)["window"] == "raised"
    assert desktop.windows("state:active") == desktop.windows(f"app_id:{app_id}")
    assert len(desktop.windows()) == 2
    close(desktop, app_id)


def test_a_terminal_outlives_the_shell_service_and_can_use_sudo(desktop):
    open_app(desktop, "terminal")
    desktop.wait_for_window("foot", PROMPT)
    desktop.in_session("systemctl --user restart yantrik-shell.service")
    desktop.type_on_keyboard("sudo touch proof")
    desktop.wait_until(lambda: desktop.succeed("find /home -name proof -user root"), "root's file")
    close(desktop, "foot")


def test_the_panel_opens_the_network_settings_and_may_save_them(desktop):
    desktop.click(*NETWORK_LAUNCHER)
    desktop.wait_for_window("nm-connection-editor")
    desktop.save_screenshot("network")
    rights = desktop.in_session("systemd-run --user --quiet --pipe nmcli -t general permissions")
    assert "settings.modify.system:yes" in rights
    assert "network-control:yes" in rights
    close(desktop, "nm-connection-editor")


def test_one_click_shows_the_console_signed_in(desktop, record_testsuite_property):
    desktop.click(*CONSOLE_LAUNCHER)
    desktop.wait_until(lambda: len(desktop.where(CONSOLE_ACCENT)) > 2000, "the page")
    # Until it has a session, the page's title is "Yantrik" alone.
    desktop.wait_for_window("firefox-esr", "Memories · Yantrik")
    desktop.wait_until(lambda: desktop.pixels()[BELOW_THE_FILTERS].max() > 200, "a memory's text")
    record_testsuite_property("mib_in_use_with_browser", desktop.ram_in_use())
    desktop.save_screenshot("console")
    open_app(desktop, "companion")
    desktop.click(*CONSOLE_LAUNCHER)
    desktop.wait_until(lambda: desktop.windows("app_id:firefox-esr", "state:active"), "it raised")
    assert open_app(desktop, "browser")["window"] == "raised"


def test_when_the_compositor_crashes_the_text_console_takes_over(desktop):
    desktop.succeed("kill -SEGV $(pgrep -x labwc)")
    desktop.wait_until(lambda: PROMPT in desktop.screen(), "the prompt")
    assert len(desktop.where(WALLPAPER)) == 0
    desktop.save_screenshot("crashed")
    assert open_app(desktop, "notes")["window"] is None
    assert "oom-kill" not in desktop.succeed("dmesg")


def test_the_desktop_can_be_started_again(desktop):
    desktop.type_on_keyboard("exit")
    desktop.wait_for_window(COMPANION)
    open_app(desktop, "terminal")
    desktop.wait_for_window("foot")
    close(desktop, "foot")


def test_the_panel_shuts_the_machine_down(desktop):
    desktop.wait_until(lambda: len(desktop.where(PANEL)) > 30_000, "the panel")
    desktop.click(*POWER)
    desktop.wait_until(lambda: len(desktop.where(CHOSEN)) > 5000, "the menu")
    desktop.power_off(by=lambda: desktop.type_on_keyboard("shut"))


def test_with_no_graphics_card_it_starts_at_the_text_console():
    with Desktop(RESULTS / "no-graphics", card="none") as machine:
        machine.wait_until(lambda: PROMPT in machine.screen(), "the prompt")
        assert "labwc" in machine.succeed("journalctl -b -t labwc")
        assert machine.run("pgrep -x labwc").status == 1
        assert machine.failed_units() == ""
