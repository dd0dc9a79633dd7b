"""The purger and the vault under the image's own systemd."""

import secrets
import time

import pytest

from machine import Container
from machine.base import PERSON
from steps import (
    FACT,
    MEMORY,
    PURGE,
    VAULT,
    add_mind,
    best_hit,
    files_holding,
    remember_the_fact,
    set_password,
    with_password,
)

STATE = "/var/lib/yantrik"
PASSPHRASE = secrets.token_hex(8)


@pytest.fixture
def marker():
    """One word that no secret rule takes for a key."""
    return "".join(secrets.choice("bdfgklmnprst") + secrets.choice("aeiou") for _ in range(8))


def plant(machine, marker):
    """The new memory's id, once its text is in the store and in a backup."""
    planted = machine.yantrik("remember", f"My old cat was named {marker}")["id"]
    machine.yantrik("backup")
    found = files_holding(machine, marker)
    assert {"/backups/" in path for path in found} == {True, False}, found
    return planted


def outcomes(machine):
    """Those of the purges that had work to do, newest first."""
    receipts = machine.succeed(f"shopt -s nullglob; cat /dev/null {STATE}/purge/receipt-*", PERSON)
    return [line.split('"')[3] for line in receipts.splitlines() if '"outcome"' in line][::-1]


def wait_for_a_clean_purge(machine):
    machine.wait_until(lambda: "clean" in outcomes(machine), "a clean purge")
    machine.wait_until(lambda: machine.unit_property(PURGE, "SubState") == "dead", "its end")


def test_what_is_forgotten_is_in_no_file_now_or_after_a_reboot(image_root, logs, tmp_path, marker):
    binds, unpurged = {STATE: tmp_path}, marker[::-1]
    tmp_path.chmod(0o755)
    with Container(image_root, logs / "before", binds) as machine:
        remember_the_fact(machine)
        machine.yantrik("forget", plant(machine, marker))
        assert machine.yantrik("purge")["ok"]
        assert outcomes(machine) == ["clean"]
        assert files_holding(machine, marker) == []
        # The search sees the journal, /run and /tmp too.
        machine.succeed("echo control-$((6 * 7)) | tee /run/control /tmp/control | systemd-cat")
        assert {"journal", "/run/control", "/tmp/control"} <= {
            *files_holding(machine, "control-42")
        }

        # The machine goes down before this one's purge.
        machine.succeed("systemctl stop yantrik-vault-purge.{path,timer,service}")
        machine.yantrik("forget", plant(machine, unpurged))
        assert files_holding(machine, unpurged)

    with Container(image_root, logs / "after", binds) as machine:
        machine.succeed("systemctl stop yantrik-vault-purge.path")  # which leaves the boot's timer
        machine.wait_until(lambda: outcomes(machine) == ["clean", "clean"], "the boot's purge")
        assert files_holding(machine, marker) == files_holding(machine, unpurged) == []
        assert best_hit(machine) == FACT
        assert machine.failed_units() == ""
        # The login did not wait for it.
        booted = machine.succeed("systemctl show --value --property=FinishTimestampMonotonic")
        assert int(booted) < int(machine.unit_property(PURGE, "ExecMainStartTimestampMonotonic"))


def test_the_purge_comes_by_itself_within_a_minute(machine, marker):
    machine.yantrik("forget", plant(machine, marker))
    forgotten = time.monotonic()
    wait_for_a_clean_purge(machine)
    assert time.monotonic() - forgotten < 60
    assert files_holding(machine, marker) == []


def test_a_hit_fails_the_unit_until_the_copy_is_gone(machine, marker):
    planted, stray = plant(machine, marker), f"{STATE}/grants/stray"
    machine.succeed(f"umask 077; echo 'My old cat was named {marker}' >{stray}")
    machine.yantrik("forget", planted)
    assert stray in machine.fail("yantrik purge", PERSON)
    assert PURGE in machine.failed_units()
    assert files_holding(machine, marker) == [stray]

    machine.succeed(f"rm {stray}")
    machine.succeed(
        "for _ in $(seq 7); do yantrik purge; done", PERSON
    )  # past systemd's usual limit
    assert outcomes(machine)[0] == "clean"
    assert machine.failed_units() == ""


def test_on_a_full_disk_it_says_so_and_changes_nothing(machine, marker):
    machine.succeed(
        "systemctl stop yantrik.target 'yantrik-*'\n"
        f"mount -t tmpfs -o size=96M,mode=755 x {STATE}\n"
        "systemctl start yantrik.target; systemctl stop yantrik-vault-purge.{path,timer}"
    )
    remember_the_fact(machine)
    machine.yantrik("purge")
    machine.yantrik("forget", plant(machine, marker))
    assert "No space left" in machine.fail(f"cat /dev/zero >{STATE}/filler")
    digest = f"find {STATE}/memory -type f -name '*duckdb*' -exec sha256sum {{}} + | sort"
    before = machine.succeed(digest)
    assert before

    # With no room even for a receipt.
    assert "is full" in machine.fail("yantrik purge", PERSON)
    assert "space" in machine.fail(f"journalctl --sync; systemctl status {PURGE}")
    machine.succeed(f"truncate --size=-64K {STATE}/filler")
    assert "Too little disk space" in machine.fail("yantrik purge", PERSON)
    assert machine.succeed(digest) == before
    assert best_hit(machine) == FACT

    machine.succeed(f"rm {STATE}/filler")
    assert machine.yantrik("purge")["outcome"] == "clean"
    assert files_holding(machine, marker) == []


def test_the_vault_purges_earlier_copies_and_keeps_new_ones_out(machine, marker):
    plant(machine, marker)
    machine.succeed(f"echo {PASSPHRASE} | yantrik vault init", PERSON)
    machine.succeed(f"echo {marker} | yantrik vault store cat", PERSON)
    machine.yantrik("remember", f"The router's label reads {marker}")
    assert machine.succeed("yantrik list", PERSON).count("[redacted: vault]") == 2
    machine.yantrik("purge")
    assert files_holding(machine, marker) == files_holding(machine, PASSPHRASE) == []
    assert machine.succeed("yantrik vault run cat=NAME -- printenv NAME", PERSON) == marker

    # A vault that was killed comes back locked, and the memory sees each change.
    machine.succeed(f"systemctl kill --signal=KILL {VAULT}")
    machine.wait_until(lambda: machine.unit_property(VAULT, "NRestarts") == "1", "a restart")
    assert "locked" in machine.fail("yantrik vault get cat", PERSON)
    machine.yantrik("remember", f"The bicycle's lock opens to {marker}")
    assert marker in machine.succeed("yantrik list", PERSON)
    machine.succeed(f"echo {PASSPHRASE} | yantrik vault unlock", PERSON)
    machine.yantrik("remember", f"The shed's door is marked {marker}")
    assert machine.succeed("yantrik list", PERSON).count("[redacted: vault]") == 4


def test_a_sandboxed_mind_gets_no_value(machine, marker, password):
    machine.succeed(f"echo {PASSPHRASE} | yantrik vault init", PERSON)
    machine.succeed(f"echo {marker} | yantrik vault store cat; mkdir api", PERSON)
    set_password(machine, password)
    add_mind(machine, password, "coder", "recall_ordinary", "remember")
    tries = (
        "yantrik status; yantrik vault get cat; env -u YANTRIK_TOKEN yantrik vault get cat; "
        f"yantrik vault run cat=NAME -- printenv NAME; cat {STATE}/vault/vault.enc"
    )
    run = with_password(password, f"yantrik mind run coder --project api -- sh -c '{tries}'")
    shown = machine.fail(run, PERSON)
    assert "ok    vault" in shown
    assert shown.count("Error:") == 3
    assert marker not in shown
    assert machine.succeed("yantrik vault get cat", PERSON) == marker


def test_the_vault_and_the_memory_dump_no_core(machine):
    def crash(unit):
        machine.succeed(f"systemctl kill --signal=ABRT {unit}")
        machine.wait_until(lambda: machine.unit_property(unit, "NRestarts") == "1", "a restart")
        return machine.succeed(f"journalctl --sync; journalctl --unit {unit}")

    for unit in (VAULT, MEMORY):
        limits = machine.succeed(f"cat /proc/{machine.unit_property(unit, 'MainPID')}/limits")
        assert "Max core file size 0 0" in " ".join(limits.split())
        assert "code=killed, status=6/ABRT" in crash(unit)  # and not "code=dumped"
    assert machine.unit_property(VAULT, "MemorySwapMax") == "0"


def test_the_purger_reads_all_the_state_and_nothing_else(machine):
    look = f"cat {STATE}/memory/mine; ls /etc/shadow /home /run/live; touch {STATE}/memory/new"
    drop_in = f"[Service]\nExecStart=\nExecStart=-sh -c '{look}'\n"
    machine.succeed(f"umask 077; echo readable >{STATE}/memory/mine; mkdir /run/live")
    machine.succeed(f'echo "{drop_in}" | systemctl edit --stdin {PURGE}; systemctl start {PURGE}')
    said = machine.succeed("journalctl --sync; journalctl --identifier yantrik-vault-purge")
    assert "readable" in said
    assert "'/etc/shadow': No such file" in said
    assert "'/run/live': No such file" in said
    assert "Read-only file system" in said
