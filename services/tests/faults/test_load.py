"""What must stay the same size under repeated work."""

import os
import statistics
import time
from pathlib import Path

import pytest

from tests.faults.crowd import Crowd
from tests.faults.effort import times
from tests.support.agents import mcp_url, post
from tests.support.machine import eventually
from yantrik.memory.storage.repository import LEAST_DEAD_ROWS


def store_bytes(machine):
    return sum(path.stat().st_size for path in machine.state.glob("memory.duckdb*"))


def test_purges_lose_none_of_the_writes_that_go_on_meanwhile(shared):
    crowd = Crowd(shared)
    with crowd.writing():
        for _ in range(times(2, 20)):
            forgets = crowd.calls["forget"]
            eventually(lambda: crowd.calls["forget"] > forgets)  # noqa: B023
            assert shared.json("purge")["ok"]
    crowd.check()
    shared.run("purge")
    crowd.check_bytes()


def test_upkeep_leaves_an_unchanged_store_under_twice_a_fresh_copy(machine):
    """A round is all that runs by itself: use counts, conflict checks, a backup, a purge."""
    memory = machine.memory
    memory.load([{"text": f"Crate zq{n}z went to the depot"} for n in range(times(300, 5000))])
    for number in range(times(3, 100)):
        memory.recall(query=f"Crate zq{number}z"), memory.conflicts()
        fresh = memory.backup(scheduled=True)["bytes"]
        machine.run("purge")
        machine.restart()  # which saves the counts and writes a checkpoint
        assert store_bytes(machine) < 2 * fresh
    assert sum(hit["uses"] for hit in memory.recall(query="Crate zq1z")["hits"]) > 0


def gauges(machine):
    found = {"the store's bytes": store_bytes(machine)}
    for name, daemon in machine.daemons.items():
        process = Path(f"/proc/{daemon.pid}")
        pages = int((process / "statm").read_text().split()[1])
        found[f"{name}'s RSS"] = pages * os.sysconf("SC_PAGE_SIZE")
        found[f"{name}'s descriptors"] = len(list((process / "fd").iterdir()))
        found[f"{name}'s threads"] = len(list((process / "task").iterdir()))
    return found


@pytest.mark.soak
def test_in_twenty_minutes_of_use_memory_descriptors_and_the_store_level_off(
    whole, record_property
):
    machine, crowd, samples = whole, Crowd(whole), []
    machine.token("companion", "recall_ordinary", "remember")
    token, end = machine.token("reader", "recall_ordinary"), time.monotonic() + 20 * 60
    with crowd.writing(pause=0.4, most=100):
        while time.monotonic() < end:
            number = len(samples)
            asked = {"json": {"query": f"parcel {number} at the harbour"}}
            recall = f"http://127.0.0.1:{machine.http_port}/v1/recall"
            assert (
                post(recall, token, **asked).status_code
                == post(mcp_url(machine), token).status_code
                == 200
            )
            machine.brain.observe(
                source="app", entity=f"q{number % 20}", metric="depth", value=number % 7
            )
            machine.run(
                "chat", "-m", "Which parcel reached the depot?", "--session", f"s{number % 5}"
            )
            if number % 15 == 0:
                machine.brain.tick(), machine.run("purge")
            samples.append(gauges(machine))
            time.sleep(2)
    crowd.check()
    record_property("acknowledged", dict(crowd.calls))

    quarter, growing = len(samples) // 4, {}
    for name in samples[0]:
        parts = samples[2 * quarter : 3 * quarter], samples[3 * quarter :]
        third, last = (statistics.median(sample[name] for sample in part) for part in parts)
        record_property(name, f"{third:.0f} then {last:.0f}")
        if last > max(third * (1.2 if "store" in name else 1.03), third + 2):
            growing[name] = third, last
    assert growing == {}


def test_a_purge_that_rebuilds_the_indexes_keeps_every_memory_and_its_unsaved_uses(machine):
    memory, key = machine.memory, "The spare key is under the blue flowerpot"
    memory.load([{"text": f"Crate zq{n}z went to the depot"} for n in range(LEAST_DEAD_ROWS)])
    memory.store(key)
    assert memory.forget_topic(topic="crate", closeness=1, confirm=True)["forgotten"] > 100
    uses = memory.recall(query="spare key")["hits"][0]["uses"]
    machine.run("purge")
    [hit] = memory.recall(query="pot for plants")["hits"]
    assert (hit["text"], hit["uses"]) == (key, uses + 1)
    assert memory.forget_memory(id=hit["id"])["forgotten"] == 1
