"""The memory service under the image's own systemd."""

import json

import pytest

from steps import (
    FACT,
    GATEWAY,
    GRANTS,
    MEMORY,
    PURGE,
    VAULT,
    best_hit,
    in_sandbox,
    remember_the_fact,
)


def wait_for_restart(machine):
    machine.wait_until(lambda: machine.unit_property(MEMORY, "NRestarts") == "1", "a restart")
    machine.wait_for_unit(MEMORY)


def test_the_system_boots_with_no_failed_unit(untouched):
    assert untouched.failed_units() == ""
    assert untouched.unit_property(MEMORY, "ActiveState") == "active"
    assert untouched.unit_property(MEMORY, "StatusText")


def test_systemd_finds_no_fault_in_our_units(untouched):
    units = "yantrik*.{path,service,socket,target,timer}"
    checked = untouched.run(f"cd /usr/lib/systemd/system; systemd-analyze verify {units}")
    assert (checked.status, checked.output) == (0, "")


def test_every_service_has_an_exposure_of_at_most_two(untouched, record_property):
    services = untouched.succeed("cd /usr/lib/systemd/system; ls yantrik*.service").split()
    assert {MEMORY, GRANTS, GATEWAY, VAULT, PURGE} < set(services)
    for service in services:
        report = untouched.succeed(f"systemd-analyze security --threshold=20 {service}")
        record_property(service, report.rpartition(": ")[2].split()[0])
    untouched.fail("systemd-analyze security --threshold=20 dbus.service")


def test_a_memory_is_recalled_by_meaning(machine):
    remember_the_fact(machine)
    assert best_hit(machine) == FACT
    assert FACT in machine.succeed("yantrik ask 'where did I hide the extra key?'", "yantrik")


def test_the_doctor_and_yos_find_the_service(untouched):
    untouched.succeed("yantrik doctor", "yantrik")
    assert "memory" in untouched.succeed("yos ls", "yantrik")


def test_the_service_comes_back_after_sigkill_with_all_that_it_acknowledged(machine):
    remember_the_fact(machine)
    machine.succeed(f"systemctl kill --signal=KILL {MEMORY}")
    wait_for_restart(machine)
    assert best_hit(machine) == FACT


def test_the_watchdog_replaces_a_frozen_service(machine):
    assert machine.unit_property(MEMORY, "WatchdogUSec") == "1min"
    sooner = r"printf '[Service]\nWatchdogSec=10s\nTimeoutAbortSec=1s\n'"
    machine.succeed(f"{sooner} | systemctl edit --stdin {MEMORY}; systemctl restart {MEMORY}")
    remember_the_fact(machine)
    machine.succeed(f"systemctl kill --signal=STOP {MEMORY}")
    wait_for_restart(machine)
    assert "Watchdog timeout" in machine.succeed(f"journalctl --unit {MEMORY}")
    assert best_hit(machine) == FACT


def test_a_stopped_service_ends_cleanly_and_its_socket_starts_it_again(machine):
    remember_the_fact(machine)
    machine.succeed(f"systemctl stop {MEMORY}")
    assert machine.unit_property(MEMORY, "Result") == "success"
    assert best_hit(machine) == FACT


def test_the_daily_timer_is_waiting_and_its_service_makes_a_backup(machine):
    assert machine.unit_property("yantrik-backup.timer", "SubState") == "waiting"
    remember_the_fact(machine)
    machine.succeed("systemctl start yantrik-backup.service", "yantrik")
    assert "daily" in machine.succeed("yantrik backup --list", "yantrik")


def test_a_bad_setting_is_named_and_not_retried_until_it_is_mended(machine):
    machine.succeed("printf '[memory]\\nembeder = \"x\"\\n' >/etc/yantrik/conf.d/90-typo.toml")
    machine.fail(f"systemctl restart {MEMORY}")
    assert machine.unit_property(MEMORY, "ExecMainStatus") == "78"
    assert machine.unit_property(MEMORY, "SubState") == "failed"
    machine.fail("yantrik list", "yantrik")  # which tries the service once more, and only once
    machine.succeed("journalctl --sync")
    assert machine.succeed(f"journalctl --unit {MEMORY}").count("status=78") == 2
    assert "90-typo.toml" in machine.succeed(f"journalctl --unit {MEMORY}")
    machine.succeed(f"rm /etc/yantrik/conf.d/90-typo.toml; systemctl restart {MEMORY}")


def test_the_journal_has_structured_entries_and_no_memory_text(machine):
    remember_the_fact(machine)
    assert best_hit(machine) == FACT
    lines = machine.succeed("journalctl --sync; journalctl --all --output=json")
    entries = [json.loads(line) for line in lines.splitlines()]
    assert any(e.get("_SYSTEMD_UNIT") == MEMORY and e["_TRANSPORT"] == "journal" for e in entries)
    assert "flowerpot" not in lines
    assert "unlock a door" not in lines


def test_another_account_can_neither_ask_the_service_nor_read_its_store(machine):
    remember_the_fact(machine)
    machine.succeed("useradd --create-home guest")
    assert FACT in machine.succeed("yantrik list", "yantrik")
    assert "flowerpot" not in machine.fail("yantrik list", "guest")
    assert machine.succeed("ls /var/lib/yantrik/memory")
    assert "Permission denied" in machine.fail("ls /var/lib/yantrik/memory", "guest")


def test_the_sandbox_reads_a_private_file_saved_by_rename_in_the_persons_folder(machine):
    file = "/home/yantrik/.config/yantrik/MACHINE.md"
    for text in ("first", "second"):
        machine.succeed(
            f"umask 077; chmod 700 ~ ~/.config ~/.config/yantrik; echo {text} >{file}.new\n"
            f"mv {file}.new {file}",
            "yantrik",
        )
        assert machine.succeed(in_sandbox(machine, f"cat {file}")) == text
    machine.succeed(f"chmod 666 {file}")
    assert "Read-only" in machine.fail(in_sandbox(machine, f"touch {file}"))


def test_no_sandbox_sees_any_other_private_file(machine):
    visible = "/home/yantrik/.config/yantrik/planted"
    folders = "/home/yantrik /home/yantrik/.config /root /etc /data /srv /mnt /tmp /var/tmp /run"
    folders += " /var/lib/yantrik /var/lib/yantrik/vault /usr/local /dev/shm"
    machine.succeed(f"for f in {folders}; do mkdir -p $f; touch $f/planted; done; touch {visible}")
    machine.succeed(f"systemctl restart {MEMORY} {GRANTS} {GATEWAY} {VAULT}")
    search = r"find / -path /proc -prune -o \( -name planted -o -name shadow \) -print"
    search += " -o -path '/var/lib/yantrik/*' -prune -print"
    for unit, expected in {
        MEMORY: {visible, *(f"/var/lib/yantrik/{name}" for name in ("memory", "models", "spool"))},
        GRANTS: {visible, "/var/lib/yantrik/grants"},
        GATEWAY: set(),
        VAULT: {"/var/lib/yantrik/vault"},
    }.items():
        assert set(machine.run(in_sandbox(machine, search, unit)).stdout.split()) == expected
        machine.succeed(in_sandbox(machine, "ls /run/yantrik/memory.sock", unit))


@pytest.mark.parametrize("unit", [MEMORY, GRANTS, GATEWAY, VAULT, PURGE])
def test_no_sandbox_allows_a_call_that_leads_out_of_it(untouched, unit):
    allowed = set(untouched.unit_property(unit, "SystemCallFilter").split())
    assert allowed & {"read", "open_by_handle_at", "mount", "chroot", "ptrace"} == {"read"}


@pytest.mark.parametrize("unit", [MEMORY, GRANTS, GATEWAY, VAULT, PURGE])
def test_no_sandbox_has_a_network(untouched, unit):
    assert untouched.unit_property(unit, "PrivateNetwork") == "yes"
    assert untouched.unit_property(unit, "RestrictAddressFamilies") == "AF_UNIX"
