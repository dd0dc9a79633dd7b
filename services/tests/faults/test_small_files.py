"""Damage to the files beside the store: each is named, and recovered as far as it can be."""

import shutil
import time
from pathlib import Path

from tests.faults.formats import STORING
from tests.support.apps import refusal
from tests.support.machine import ALL_GRANTS, Memory, texts

KEY, LEASE = "The spare key is in the shed", "The old lease ended in May"
AUDITS = [f"{service}/audit.log" for service in STORING]


def checks(machine):
    return {check["name"]: check for check in machine.json("doctor", code=1)["checks"]}


def fill(machine):
    memory, token = machine.memory, machine.token("coder", *ALL_GRANTS)
    memory.confirm(id=memory.store(KEY))
    lease = memory.store(LEASE)
    memory.backup()
    memory.forget_memory(id=lease)  # after the last backup
    run = {"kind": "command", "at": time.time(), "project": "/nest"}
    memory.capture(events=[run | {"key": text, "text": text} for text in ("ls", "make")])
    for text in ("Feed the hens", "Ring the vet"):
        machine.brain.set_reminder(text=text, at="tomorrow")
    return Memory(machine.socket, token=token)


def harm(machine, harms):
    for name, how in harms.items():
        path = machine.home / "state" / name
        path.write_bytes(how(path.read_bytes())) if how else path.unlink()


def test_every_service_starts_and_names_its_damaged_files(stopped):
    machine, coder = stopped.launch(*STORING), fill(stopped)
    assert checks(machine)["repairs"]["summary"] == "nothing to settle"
    machine.stop()
    harms = dict.fromkeys(AUDITS, lambda _: b"") | {
        "memory/tombstones.log": lambda log: log[:-1],
        "memory/tombstones.key": None,
        "memory/witness.log": lambda log: log.replace(b"digest", b"\0\0\0"),
        "memory/activity/events.log": lambda log: log.replace(b'"ls"', b"\xff"),
        "grants/decisions.log": lambda log: b"junk" + log,
        "grants/minds.json": lambda _: b"",
        "brain/state.json": lambda state: state[:200],
    }
    harm(machine, harms)
    status = machine.launch(*STORING).run("status", code=3).stdout  # the gateway is off
    assert [name for name in harms if name not in status] == []
    machine.restart()
    assert not (repairs := checks(machine)["repairs"])["ok"]  # since an event is lost
    assert "tombstones.log" in repairs["summary"]

    machine.run("restore", "latest")
    assert coder.remember(text=LEASE)["outcome"] == "rejected"
    [kept] = coder.list_memories()["memories"]
    assert (kept["text"], "signed" in kept["flags"]) == (KEY, True)
    assert texts(machine.memory.activity()["events"]) == ["make"]
    assert len(machine.brain.reminders()["reminders"]) == 2
    assert machine.memory.audit()["entries"][-1]["action"] == "mend_log"
    machine.run("doctor", "--accept-loss", "--erase-damaged", code=1)
    assert checks(machine)["repairs"]["summary"] == "nothing to settle"

    (machine.state / "tombstones.log").unlink()  # under the running service
    assert "tombstones.log" in checks(machine)["repairs"]["summary"]
    assert (machine.state / "tombstones.log").read_text().count("\n") > 1


def test_without_spares_what_is_left_is_kept_and_a_backup_file_brings_the_rest(stopped):
    machine, coder = stopped.launch("memory", "grants", "brain"), fill(stopped)
    machine.run("backup", "all")
    machine.stop()
    for folder in list(machine.home.glob("state/*/spare")):
        shutil.rmtree(folder)
    harms = {
        "memory/tombstones.log": None,
        "grants/minds.json": lambda minds: minds[:-9],
        "brain/state.json": lambda state: state[: state.index(b"Ring the vet")],
    }
    harm(machine, harms)
    repairs = checks(machine.launch("memory", "grants", "brain"))["repairs"]
    assert (repairs["ok"], [name for name in harms if name not in repairs["summary"]]) == (
        False,
        [],
    )
    assert texts(machine.brain.reminders()["reminders"]) == ["Feed the hens"]
    assert "no known mind" in str(refusal(coder.recall, query="key"))

    machine.run("restore", "all")
    machine.run("grants", "approve")
    assert coder.remember(text=LEASE)["outcome"] == "rejected"
    assert len(machine.brain.reminders()["reminders"]) == 2


def test_a_damaged_backup_fails_the_doctor_and_is_passed_over(machine):
    machine.memory.store(KEY)
    sound = machine.memory.backup()
    machine.memory.store(LEASE)
    assert checks(machine)["backups"]["ok"]
    damaged = []
    for how in (lambda b: b.replace(b"old lease", b"odd lease"), lambda b: b[:9000], lambda _: b""):
        path = Path(machine.memory.backup()["path"])
        path.write_bytes(how(path.read_bytes()))
        damaged.insert(0, path.stem)
    found = checks(machine)["backups"]
    assert (found["ok"], damaged[0] in found["summary"]) == (False, True)
    done = machine.json("restore", "latest")
    assert (done["restored"], done["skipped"]) == (sound["name"], damaged)
    Path(sound["path"]).unlink()
    assert "Nothing was changed" in machine.run("restore", "latest", code=2).stderr


def test_a_blocklist_that_cannot_be_read_does_not_pass_for_an_empty_one(shared):
    coder = shared.mind("coder", *ALL_GRANTS)
    (shared.config / "blocklist.txt").symlink_to(target := shared.home / "dotfiles")
    assert "symlink" in str(refusal(coder.remember, text=LEASE))
    assert "symlink" in checks(shared)["memory"]["summary"]
    target.write_text("lease\n")
    assert [coder.remember(text=t)["outcome"] for t in (LEASE, KEY)] == ["rejected", "stored"]
