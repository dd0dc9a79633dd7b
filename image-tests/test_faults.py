"""The state's disk fills up, turns read-only, or loses its power."""

import json
import os
import random
import re
import time
from pathlib import Path

import pytest

import vm
from machine import Container, VirtualMachine
from machine.base import PERSON
from steps import FACT, MEMORY, PROMPT, best_hit, guest_script, remember_the_fact

STATE = "/var/lib/yantrik"
LATER, BOAT = "The boiler is serviced in May", "The boat is moored at the third jetty"
CUTS = 5


def with_state(machine, change):
    """Runs a command while the services are stopped."""
    machine.succeed(f"systemctl stop yantrik.target 'yantrik-*'\n{change}")
    machine.succeed("systemctl reset-failed; systemctl start yantrik.target")


def listed(machine):
    return [memory["text"] for memory in machine.yantrik("list", "--limit=1000")["memories"]]


def doctor(machine):
    checks = json.loads(machine.run("yantrik doctor --json", PERSON).stdout)["checks"]
    return {check["name"]: check["summary"] for check in checks if not check["ok"]}


@pytest.fixture
def on_a_disk(image_root, logs, loop):
    """The image in a container, with its state on a file system of its own."""
    disk = loop(200)
    with Container(image_root, logs, devices=[disk]) as machine:
        machine.wait_for_console(PROMPT)
        move = f"mount {disk} /mnt; cp -a {STATE}/. /mnt; umount /mnt; mount {disk} {STATE}"
        with_state(machine, f"mkfs.ext4 -q -m 0 {disk}; {move}")
        machine.succeed(
            "systemctl stop yantrik-backup.timer yantrik-vault-purge.{path,timer,service}"
        )
        remember_the_fact(machine)
        yield machine, disk


def test_a_full_disk_is_named_loses_nothing_and_mends_once_there_is_room(on_a_disk):
    machine, _ = on_a_disk
    machine.yantrik("forget", machine.yantrik("remember", BOAT)["id"])
    before = listed(machine)
    # A large write that fails can leave some blocks free.
    for block in ("1M", "1K", "1K"):
        machine.fail(f"sync; dd if=/dev/zero bs={block} >>{STATE}/filler")
    assert machine.succeed(f"sync; stat -f -c %a {STATE}") == "0"

    long = f"{LATER}. " + "It needs a new valve and a new seal. " * 300
    assert "No space left" in machine.fail(f"yantrik remember '{long}'", PERSON)
    assert "writes are failing" in machine.fail("yantrik status", PERSON)
    assert doctor(machine).keys() >= {"disk", "memory"}
    for command in ("backup", "purge"):
        assert "space" in machine.fail(f"yantrik {command}", PERSON)
    machine.succeed(f"systemctl kill --signal=KILL {MEMORY}")
    assert best_hit(machine) == FACT

    machine.succeed(f"rm {STATE}/filler")
    machine.yantrik("remember", LATER), machine.yantrik("backup")
    assert machine.yantrik("purge")["outcome"] == "clean"
    machine.fail(f"grep -rlF '{BOAT}' {STATE}")
    assert listed(machine) == [LATER, *before]
    assert "memory" not in doctor(machine)
    machine.fail(f"test -e {STATE}/memory/set-aside")


def test_a_disk_that_turns_read_only_is_named_and_not_taken_for_damage(on_a_disk):
    machine, disk = on_a_disk
    before = listed(machine)
    machine.succeed(f"mount -o remount,abort {STATE}")  # as the kernel does after a disk error
    assert "Cannot" in machine.fail(f"yantrik remember '{LATER}'", PERSON)
    assert re.search(r"FAIL +memory", machine.fail("yantrik status", PERSON))

    machine.succeed("systemctl stop yantrik.target 'yantrik-*'")
    machine.succeed(f"umount {STATE}; mount -o ro {disk} {STATE}")
    machine.fail(f"systemctl start {MEMORY}")
    assert "Read-only file system" in machine.succeed(f"journalctl --sync; journalctl -u {MEMORY}")
    machine.succeed("systemctl stop 'yantrik-*'")
    assert "read-only" in doctor(machine)["disk"]

    with_state(machine, f"mount -o remount,rw {STATE}")
    assert [text for text in listed(machine) if text != LATER] == before
    machine.fail(f"test -e {STATE}/memory/set-aside")


def test_a_truncated_store_is_set_aside_and_the_daily_backup_brings_it_back(machine):
    remember_the_fact(machine)
    machine.succeed("systemctl start yantrik-backup")
    with_state(machine, f"truncate --size=20000 {STATE}/memory/memory.duckdb")
    assert "yantrik doctor" in machine.fail("yantrik recall key", PERSON)
    assert "yantrik restore latest" in doctor(machine)["store"]
    machine.fail("systemctl start yantrik-backup")  # which would be of an empty store
    machine.yantrik("restore", "latest")
    assert best_hit(machine) == FACT
    assert machine.succeed(f"stat -c %s {STATE}/memory/set-aside/*/memory.duckdb") == "20000"


@pytest.mark.faults
def test_five_power_cuts_lose_nothing_acknowledged_and_bring_back_nothing_forgotten(
    logs, tmp_path, record_property
):
    """With EARLIER_ISO, the first boot is of that image, and the rest of the one that was built."""
    chance, told = random.Random(int(os.environ.get("SEED") or 1)), set()
    vm.create_persistence_disk(disk := tmp_path / "persistence.img", "512M")

    def acknowledged(machine):
        return set(re.findall(r"(kept|gone) (zq\w+z)\.", machine.console()))

    for boot in range(CUTS + 1):
        machine = VirtualMachine(logs / str(boot), firmware="bios", disks=[disk])
        if not boot and (earlier := os.environ.get("EARLIER_ISO")):
            machine.iso = Path(earlier)
        with machine:
            if not boot:
                remember_the_fact(machine)
                machine.yantrik("remind", BOAT, "--at", "2099-01-01")
            assert_all_is_as_told(machine, told)
            if boot == CUTS:
                assert machine.yantrik("purge")["ok"]
                machine.succeed(f"grep -rqF {min(w for s, w in told if s == 'kept')} {STATE}")
                gone = "|".join(label for sort, label in told if sort == "gone")
                machine.fail(f"grep -rlE '{gone}' {STATE}")
                break
            machine.succeed(f"systemd-run {guest_script('writers.py', str(boot))}")
            machine.wait_until(lambda: len(acknowledged(machine)) >= 30, "writes")  # noqa: B023
            if boot % 2:
                machine.succeed("systemctl start --no-block yantrik-vault-purge")
            time.sleep(chance.uniform(0, 20))
            machine.cut_power()
            told |= acknowledged(machine)
    record_property("acknowledged", len(told))


def assert_all_is_as_told(machine, told):
    machine.succeed("yantrik export /tmp/all.jsonl", PERSON)
    labels = machine.run(r"grep -oE 'zq\w+z' /tmp/all.jsonl").stdout.split()
    assert len(labels) == len(set(labels))
    assert {(sort, label) for sort, label in told if (sort == "kept") != (label in labels)} == set()
    assert best_hit(machine) == FACT
    assert [one["text"] for one in machine.yantrik("remind")["reminders"]] == [BOAT]
    assert (machine.failed_units(), doctor(machine)) == ("", {})
