"""The yantrik account: its login, its password and its rights."""

import re

import pytest

from machine import Container
from steps import GRANTS, MEMORY, PROMPT, VAULT, assert_sudo_needs, set_password


def test_the_console_logs_in_by_itself_and_shows_the_welcome(untouched):
    untouched.wait_for_console(PROMPT)
    for expected in ("yantrik remember", "RAM only", "no password"):
        assert expected in untouched.console()
    assert untouched.succeed("id -u yantrik") == "1000"


def test_the_welcome_waits_for_the_memory_and_not_for_another_service_that_is_starting(machine):
    for unit, seconds in ((MEMORY, 3), (VAULT, 600)):
        drop_in = f"[Service]\nExecStartPre=sleep {seconds}"
        machine.succeed(f"echo '{drop_in}' | systemctl edit --stdin {unit}")
    machine.succeed(f"systemctl stop {MEMORY} {VAULT}")
    shown = machine.succeed(
        f"systemctl start --no-block {MEMORY} {VAULT}; yantrik welcome", "yantrik"
    )
    assert re.search(r"memory +0 memories", shown)
    assert re.search(r"vault +starting", shown)


def test_the_person_may_join_a_network_from_any_console_and_a_guest_may_not(machine):
    machine.succeed("useradd guest")
    add = "nmcli connection add type wifi ssid home"
    assert "privileges" in machine.fail(add, "guest")
    machine.succeed(add, "yantrik")


def test_sudo_works_at_once(untouched):
    assert untouched.succeed("sudo id -u", "yantrik") == "0"
    assert untouched.succeed("sudo -kn id -u", "yantrik") == "0"


def test_the_empty_password_does_not_let_another_account_in(machine, password):
    machine.succeed("useradd guest")
    assert "Authentication failure" in machine.fail("echo | su yantrik -c true", "guest")
    set_password(machine, password)
    assert machine.succeed(f"echo {password} | su yantrik -c 'id -u'", "guest") == "1000"


def test_sudo_asks_once_a_password_is_set(machine, password):
    assert machine.yantrik("welcome")["password"] is False
    set_password(machine, password)
    assert_sudo_needs(machine, password)
    assert machine.yantrik("welcome")["password"] is True


def test_a_mistyped_new_password_changes_nothing(machine, password):
    typed = f"printf '%s\\n' {password} other-{password}"
    assert "not changed" in machine.fail(f"{typed} | yantrik password", "yantrik")
    assert machine.succeed("sudo -kn id -u", "yantrik") == "0"


def test_a_password_changed_with_plain_passwd_is_kept_too(image_root, logs, tmp_path, password):
    binds = {"/var/lib/yantrik": tmp_path}
    tmp_path.chmod(0o755)
    with Container(image_root, logs / "before", binds) as machine:
        set_password(machine, f"old-{password}")
        machine.succeed(f"printf '%s\\n' old-{password} {password} {password} | passwd", "yantrik")
    with Container(image_root, logs / "after", binds) as machine:
        assert machine.failed_units() == ""
        assert_sudo_needs(machine, password)
        assert "Permission denied" in machine.fail("cat /var/lib/yantrik/account/*", "yantrik")


def test_the_person_controls_yantrik_units_without_the_password(machine, password):
    set_password(machine, password)
    for verb, state in (("stop", "inactive"), ("start", "active"), ("restart", "active")):
        machine.succeed(f"systemctl --no-ask-password {verb} {MEMORY}", "yantrik")
        assert machine.unit_property(MEMORY, "ActiveState") == state


def test_the_target_stops_and_starts_everything(machine):
    machine.succeed("systemctl stop yantrik.target", "yantrik")
    running = "systemctl list-units --plain --no-legend 'yantrik*'"
    machine.wait_until(lambda: machine.succeed(running) == "", "the stop")
    machine.fail("yantrik status", "yantrik")
    machine.succeed("systemctl start yantrik.target", "yantrik")
    for unit in (MEMORY, GRANTS, "yantrik-gateway.socket"):
        machine.wait_for_unit(unit)


@pytest.mark.parametrize(
    ("user", "command"),
    [
        ("yantrik", "systemctl --no-ask-password restart systemd-journald.service"),
        ("yantrik", f"systemctl --no-ask-password set-property {MEMORY} TasksMax=999"),
        ("yantrik", "systemd-run --no-ask-password --unit=yantrik-new.service true"),
        ("daemon", f"systemctl --no-ask-password restart {MEMORY}"),
    ],
    ids=["another unit", "another verb", "a transient unit", "another account"],
)
def test_the_polkit_rule_allows_nothing_else(machine, user, command):
    refusal = machine.fail(command, user)
    assert "Interactive authentication required" in refusal or "Access denied" in refusal
    machine.succeed(command)
