"""A store whose bytes are wrong."""

import json
import random
import signal

import duckdb
import pytest

from tests.faults.effort import FULL, SEED
from tests.support.apps import refusal
from tests.support.machine import eventually, texts

BACKED_UP, SECRET = "The cat is called Miso", "The spare key is under the flowerpot"
LATER = [f"Crate {n} went to the harbour depot" for n in range(6)]


def cut(content, chance):
    return content[: chance.randrange(len(content) // 4, len(content) // 2)]


def flip(content, chance):
    at = chance.randrange(len(content) // 4, len(content) // 2)
    return content[:at] + bytes([content[at] ^ 255]) + content[at + 1 :]


def spoil_start(content, chance):
    return chance.randbytes(64) + content[64:]


HARMS = {"cut": cut, "gone": None} | (
    {"emptied": lambda *_: b"", "overwritten": spoil_start} if FULL else {}
)


@pytest.fixture
def crashed(machine):
    """One memory in the file and a daily backup; later ones, and a forgetting, in the log."""
    machine.memory.store(BACKED_UP)
    secret = machine.memory.store(SECRET)
    machine.run("backup", "--scheduled")
    machine.restart()
    for text in LATER:
        machine.memory.store(text)
    machine.memory.forget_memory(id=secret)
    machine.stop(signal.SIGKILL)
    return machine


def harm(machine, name, how):
    """Returns the store's files as they then are."""
    path = machine.state / name
    path.write_bytes(how(path.read_bytes(), random.Random(SEED))) if how else path.unlink()
    return {file.name: file.read_bytes() for file in machine.state.glob("memory.duckdb*")}


def set_aside(machine):
    return {file.name: file.read_bytes() for file in machine.state.glob("set-aside/*/*")}


def listed(machine):
    return set(texts(machine.memory.list_memories()["memories"]))


def finding(machine, name):
    found = machine.json("doctor", code=1)["checks"]
    return next(check for check in found if check["name"] == name)


@pytest.mark.parametrize("how", HARMS)
def test_a_damaged_file_is_set_aside_and_the_doctor_leads_to_the_backup(crashed, how):
    machine, files = crashed, harm(crashed, "memory.duckdb", HARMS[how])
    machine.start().restart(signal.SIGKILL)
    assert set_aside(machine) == files
    assert not finding(machine, "memory")["ok"]
    # An empty store must not answer, take writes, or become the latest backup.
    for action, args in (
        ("recall", {"query": "cat"}),
        ("remember", {"text": SECRET}),
        ("backup", {}),
    ):
        assert "yantrik doctor" in str(refusal(getattr(machine.memory, action), **args))
    assert "first" in machine.run("doctor", "--erase-damaged", code=2).stderr
    assert "yantrik restore latest" in finding(machine, "store")["summary"]

    machine.run("restore", "latest")
    assert listed(machine) == {BACKED_UP}
    machine.restart(signal.SIGKILL)
    assert (finding(machine, "memory")["ok"], finding(machine, "store")["ok"]) == (True, True)
    assert set_aside(machine) == files


@pytest.mark.parametrize("how", [*HARMS, "flipped"])
def test_a_damaged_log_keeps_its_sound_part_and_undoes_no_forgetting(crashed, how):
    machine, files = crashed, harm(crashed, "memory.duckdb.wal", HARMS.get(how, flip))
    machine.start().restart(signal.SIGKILL)
    assert set_aside(machine) == files
    survivors = listed(machine) - {BACKED_UP}
    assert survivors == set(LATER[: len(survivors)])
    assert bool(survivors) == (how in ("cut", "flipped"))
    lost = f"last {len(LATER) + 1 - len(survivors)} changes are lost"
    assert lost in finding(machine, "memory")["warning"]
    assert lost in finding(machine, "store")["summary"]

    assert machine.json("purge")["outcome"] == "held"
    assert machine.files_holding(SECRET) == ["memory.duckdb"]  # the one set aside
    [warning] = machine.memory.forget_memory(id=machine.memory.store("Tea is at four"))["warnings"]
    assert "--erase-damaged" in warning
    machine.run("doctor", "--accept-loss", "--erase-damaged", code=1)  # the other services are off
    assert machine.files_holding(SECRET) == []
    assert finding(machine, "store")["summary"] == "sound"


def test_a_write_that_a_crash_tore_is_no_damage(crashed):
    harm(crashed, "memory.duckdb.wal", lambda log, _: log + log[-60:-50])
    crashed.start().memory.store("Tea is at four")
    crashed.restart(signal.SIGKILL)
    assert crashed.memory.damage() == {"loss": None, "repairs": [], "set_aside": []}
    assert listed(crashed) == {BACKED_UP, *LATER, "Tea is at four"}


def test_a_store_that_is_only_locked_is_not_taken_for_damaged(machine):
    machine.stop()
    with duckdb.connect(machine.state / "memory.duckdb"):
        assert "another program" in machine.run(program="yantrik-memory", code=1).stderr
    assert set_aside(machine) == {}


def test_without_systemd_the_service_makes_the_daily_backup_itself(machine):
    machine.memory.store(BACKED_UP)
    machine.restart()
    assert machine.memory.list_backups()["backups"] == []
    machine.stop()
    with duckdb.connect(machine.state / "memory.duckdb") as db:
        db.execute("UPDATE memories SET recorded_at = recorded_at - 90000")
    machine.start()
    assert "daily" in json.dumps(eventually(lambda: machine.memory.list_backups()["backups"]))
    machine.restart()
    machine.restart()
    assert len(machine.memory.list_backups()["backups"]) == 1
