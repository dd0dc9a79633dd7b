import json
import resource
import secrets
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tests.support.machine import ALL_GRANTS, BIN, eventually, texts
from yantrik.cli.connection import SERVICES
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import SearchData
from yantrik.memory.storage.store.database import Store
from yantrik.memory.storage.store.errors import StoreError
from yantrik.purge.stores import STORES
from yantrik.surface.client import RemoteError, Unavailable

MARKER, CAT = "zq4417marker", "The cat sleeps in the porch"


def jobs(machine):
    return sorted(path.suffix for path in (machine.state / "erasures").glob("*-*"))


def listed(machine):
    return sorted(texts(machine.memory.list_memories(limit=1000)["memories"]))


def test_what_is_forgotten_is_in_the_bytes_until_the_purge_and_in_no_file_after(shared):
    memory, agent = shared.memory, shared.mind("agent", *ALL_GRANTS, "recall_private")
    filing = {"ref": MARKER, "session": MARKER, "metadata": {"note": MARKER}, "kind": "decision"}
    first = memory.store(f"The locker {MARKER} is on floor 2", **filing)
    planted = memory.correct(id=first, text=f"The locker {MARKER} is on floor 3")["id"]
    rival = memory.store(f"The locker {MARKER} is on floor 4")
    memory.relate_entities(subject="locker", predicate="is", object=MARKER, memory_id=planted)
    conflict = eventually(lambda: memory.conflicts()["conflicts"])[0]["id"]
    agent.propose_resolution(id=conflict, resolution="rewrite", text=f"{MARKER} has moved")
    salt, cat = memory.confirm(id=planted)["proof"]["salt"], memory.store(CAT)
    memory.confirm(id=cat)
    backup = memory.backup()
    shared.restart()
    filler = " ".join(secrets.token_hex(4) for _ in range(6000))
    memory.store(f"A long note about {MARKER}. {filler}", force=True)
    assert rival in memory.forget_topic(topic=MARKER, confirm=True)["ids"]

    holders = [f"{backup['name']}.duckdb", "memory.duckdb", "memory.duckdb.wal"]
    preview = shared.json("purge", "--dry-run")
    assert preview["erased"] == {"memories": 4, "triples": 1, "conflicts": 1, "proposals": 1}
    assert shared.files_holding(MARKER) == holders
    assert shared.files_holding(salt)
    assert jobs(shared) == [".job", ".key"]

    with (
        (shared.state / "memory.duckdb").open("rb") as old,
        (shared.state / "memory.duckdb.wal").open("rb") as log,
    ):
        receipt = shared.json("purge")
        assert set(old.read()) == set(log.read()) == {0}
    assert (receipt["outcome"], receipt["erased"]) == ("clean", preview["erased"])
    assert {file["path"].rpartition("/")[2] for file in receipt["checked"]} >= {
        *holders[:2],
        "audit.log",
    }
    assert shared.files_holding(MARKER) == shared.files_holding(salt) == jobs(shared) == []
    assert "shell history" in str(shared.json("purge", "--receipts")["receipts"][0]["out_of_reach"])
    assert shared.run("purge").stdout == "Nothing waits to be erased.\n"

    shared.restart(signal.SIGKILL)
    (shared.home / "proof.json").write_text(json.dumps(shared.json("why", cat)))
    shared.run("verify", "proof.json", "--key", memory.witness()["public_key"])
    assert memory.list_backups()["backups"][0]["at"] == backup["at"]
    memory.restore(name=backup["name"])
    assert listed(shared) == [CAT]
    assert shared.files_holding(MARKER) == []


def test_a_copy_that_is_left_fails_the_purge_until_it_is_removed_or_accepted(machine):
    for number, ending in enumerate(("removed", "accepted")):
        text = f"The locker {MARKER} is on floor {number}"
        machine.memory.forget_memory(id=machine.memory.store(text))
        (stray := machine.state / "stray.txt").write_text(f"copied: {text}")
        assert f"still in {stray}" in machine.run("purge", code=1).stdout
        machine.run(program="yantrik-vault-purge", code=1)
        assert "may still be in the files" in machine.run("status", code=3).stdout
        if ending == "removed":
            (aside := machine.state / "set-aside").mkdir()
            (home := machine.home / "state/minds/60800").mkdir(parents=True)
            (home / "transcript").write_text(text)
            stray.rename(aside / "damaged")
            shown = machine.run("purge").stdout
            assert f"{aside}/damaged holds the text" in shown
            assert "none holds" not in shown
            (aside / "damaged").unlink()
        else:
            machine.run("purge", "--accept-hits")
        assert jobs(machine) == []


def test_text_that_a_live_memory_also_holds_is_no_hit_and_not_clean_either(machine):
    text = f"The locker {MARKER} is on floor 2"
    longer = machine.memory.store(f"Noted: {text}, by the pool", namespace="kept")
    gone = machine.memory.store(text)
    machine.memory.backup()
    machine.memory.forget_memory(id=gone)
    receipt = machine.json("purge")
    assert (receipt["outcome"], receipt["still_held"], len(receipt["rewritten"])) == ("held", 1, 2)
    assert [(stay["id"], stay["remove"]) for stay in receipt["stays"]] == [
        (longer, f"yantrik forget {longer[:8]}")
    ]
    assert MARKER not in json.dumps(receipt)
    assert longer[:8] in machine.run("purge").stdout
    machine.memory.restore(name="latest")
    assert listed(machine) == [f"Noted: {text}, by the pool"]


def test_a_topic_leaves_backups_that_hold_more_of_it_than_the_store(machine):
    empty = machine.memory.backup()["name"]
    machine.memory.store(f"The locker {MARKER} is on floor 2")
    machine.memory.restore(name=empty)
    assert machine.memory.forget_topic(topic=MARKER, confirm=True)["forgotten"] == 0
    assert machine.files_holding(MARKER)
    assert machine.json("purge")["sought"] == 1
    assert machine.files_holding(MARKER) == []


def test_a_foreign_backup_that_brings_forgotten_bytes_is_purged_again(machine):
    machine.memory.store(CAT)
    planted = machine.memory.store(f"The locker {MARKER} is on floor 2")
    machine.run("backup", outside := machine.home.parent / "saved.duckdb")
    machine.memory.forget_memory(id=planted)
    machine.run("purge")
    machine.run("restore", outside)
    assert machine.files_holding(MARKER) == ["memory.duckdb"]
    machine.run("purge")
    assert machine.files_holding(MARKER) == []


def test_a_purge_never_redacts_stored_text_by_newer_rules(machine):
    text, memory = f"The deploy uses ghp_{secrets.token_hex(18)}", machine.memory
    kept = memory.store("The deploy uses a key")
    machine.stop()
    store = Store(machine.state / "memory.duckdb")
    [old] = store.memories()
    store.apply(
        Change(removed=[old], added=[(replace(old, text=text), SearchData(0, b"", "", b""))])
    )
    store.close()
    machine.start().memory.backup()
    memory.forget_memory(id=memory.store(CAT))
    assert machine.json("purge")["erased"] == {"memories": 1}
    assert memory.get_memory(id=kept)["text"] == text
    memory.restore(name="latest")
    assert memory.get_memory(id=kept)["text"] == text


def test_a_known_value_leaves_live_records_at_once_and_every_file_with_the_purge(machine):
    memory, value = machine.memory, "plum tractor velvet"
    empty = memory.backup()["name"]
    memory.store("Only a backup knows of walnut engine silk")
    memory.restore(name=empty)
    kept = memory.store(f"The router likes {value.upper()}", ref=value, metadata={"w": [value]})
    memory.relate_entities(subject="router", predicate="likes", object=value)
    memory.backup()
    assert memory.purge_secrets(values=["never written down"]) == {"redacted": 0, "pending": False}
    assert jobs(machine) == []
    assert memory.purge_secrets(values=[value, "walnut engine silk"])["redacted"] == 2
    found = memory.recall(query=f"router {value}")
    assert (found["hits"][0]["id"], found["hits"][0]["text"]) == (
        kept,
        "The router likes [redacted: vault]",
    )
    assert "plum" not in json.dumps(found).lower()
    assert machine.files_holding(value)
    assert machine.files_holding("walnut")
    machine.run("purge")
    assert [machine.files_holding(word) for word in ("plum", "PLUM", "walnut")] == [[], [], []]


def test_every_acknowledged_write_survives_purges_and_a_kill_among_them(machine):
    memory, stop, acknowledged = machine.memory, threading.Event(), []

    def write(writer):
        for number in range(100):
            try:
                memory.store(text := f"Parcel {writer}-{number} reached the depot", force=True)
            except Unavailable:
                return
            acknowledged.append(text)
            if stop.wait(0.05):
                return

    with ThreadPoolExecutor(8) as pool:
        writers = [pool.submit(write, writer) for writer in range(8)]
        for round_ in range(3):
            memory.forget_memory(id=memory.store(f"The locker {MARKER} is on floor {round_}"))
            machine.run("purge")
        memory.forget_memory(id=memory.store(f"The locker {MARKER} is gone"))
        with subprocess.Popen([BIN / "yantrik-vault-purge"], env=machine.env) as purger:
            moving = ("*.next", ".draft", "*.retired")
            eventually(
                lambda: purger.poll() is not None or any(any(machine.state.glob(p)) for p in moving)
            )
            machine.stop(signal.SIGKILL)
        stop.set()
    assert [writer.exception() for writer in writers] == [None] * 8
    found = listed(machine.start())
    assert len(found) == len(set(found))
    assert set(found) >= set(acknowledged) != set()
    machine.run("purge")
    assert machine.files_holding(MARKER) == []


def test_a_copy_that_fails_midway_leaves_the_store_in_use_and_the_job_pending(machine):
    machine.memory.store(CAT)
    machine.memory.forget_memory(id=machine.memory.store(f"The locker {MARKER} is on floor 2"))
    pid, limits = machine.daemon.pid, resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (200_000, limits[1]))
    assert "stays pending" in machine.run("purge", code=1).stderr
    resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)
    machine.memory.store("The boiler is serviced in May")
    machine.run("purge")
    assert (len(listed(machine)), machine.files_holding(MARKER)) == (2, [])


def test_with_the_memory_down_the_purge_fails_and_says_so(machine):
    machine.memory.forget_memory(id=machine.memory.store(CAT))
    machine.stop()
    assert "memory service is not running" in machine.run("purge", code=1).stderr
    assert jobs(machine)


def test_forgetting_is_purged_by_itself(whole):
    whole.memory.forget_memory(id=whole.memory.store(f"The locker {MARKER} is on floor 2"))
    assert whole.files_holding(MARKER)
    eventually(lambda: not jobs(whole), 120)
    assert (whole.state / "erasures/due").exists()
    assert whole.files_holding(MARKER) == []


def test_no_grant_lets_a_mind_direct_a_purge(shared):
    agent = shared.mind("agent", *ALL_GRANTS, "erase", "purge_secrets")
    for action in ("erase", "still_held", "end_erasure", "purge_secrets"):
        with pytest.raises(RemoteError, match=r"^GRANT:"):
            getattr(agent, action)()


def test_the_purger_calls_every_service_that_can_erase(whole):
    def erases(name):
        described = whole.json("describe", name, program="yos")
        return "erase" in [action["name"] for action in described["actions"]]

    assert tuple(filter(erases, SERVICES)) == STORES


def test_a_minds_name_and_a_memory_that_only_a_backup_has_are_no_hits(shared):
    memory, start = shared.memory, "Deployment checklist for the production cluster in Frankfurt: "
    empty = memory.backup()["name"]
    memory.store(only_there := f"{start}Margaret Okonkwo drains the nodes")
    full = memory.restore(name=empty)["previous"]
    shared.mind("claude-desktop", "remember").store(CAT)
    gone = memory.store(f"{start}renew the certificates")
    for subject in ("claude-desktop", "Margaret Okonkwo", "superseded_by"):
        memory.relate_entities(subject=subject, predicate="reads", object="it", memory_id=gone)
    memory.forget_memory(id=gone)
    assert shared.json("purge")["still_held"] == 4
    memory.restore(name=full)
    assert listed(shared) == [only_there]


def test_one_jobs_hit_does_not_keep_another_jobs_key_alive(machine):
    machine.memory.forget_memory(id=machine.memory.store(CAT, metadata={"bed": "by the radiator"}))
    (machine.state / "stray.txt").write_text('{"bed":"by the radiator"}')
    machine.run("purge", code=1)
    machine.memory.forget_memory(id=machine.memory.store("The boiler is serviced in May"))
    assert len(jobs(machine)) == 4
    machine.run("purge", code=1)
    assert len(jobs(machine)) == 2


def test_searching_its_own_file_for_secrets_keeps_the_stores_lock(machine):
    machine.memory.purge_secrets(values=["plum tractor velvet"])
    with pytest.raises(StoreError, match="another program has it open"):
        Store(machine.state / "memory.duckdb")


def test_short_texts_are_sought_and_are_no_hits_by_chance(machine):
    memory, stray = machine.memory, machine.state / "stray.txt"
    memory.store(CAT)
    memory.backup()
    for text in ("stored", "format", "backed up", "NOT NULL", "1798", "PIN 482193", "Zanzibar"):
        memory.forget_memory(id=memory.store(text, force=True))
    for left in ("my PIN 482193", "We flew to Zanzibar."):
        stray.write_text(left)
        assert [hit["path"] for hit in machine.json("purge", code=1)["hits"]] == [str(stray)]
    stray.write_text("Zanzibaris restored 21798 formats")
    receipt = machine.json("purge")
    assert (receipt["outcome"], receipt["too_short"]) == ("clean", 0)


def test_backups_lose_earlier_metadata_and_their_own_records_are_named(machine):
    memory, text = machine.memory, f"The locker {MARKER} is on floor 2"
    kept = memory.store(CAT, metadata={"note": text})
    memory.backup()
    memory.correct(id=kept, metadata={"note": "nothing"})
    memory.forget_memory(id=memory.store(text))
    assert machine.json("purge")["outcome"] == "clean"
    assert machine.files_holding(MARKER) == []

    memory.forget_memory(id=memory.store(text))
    earlier = memory.backup()["name"]
    memory.store(f"On purpose: {text}")
    only_there = memory.restore(name=earlier)["previous"]
    receipt = machine.json("purge")
    assert receipt["outcome"] == "held"
    assert [only_there in stay["id"] for stay in receipt["stays"]] == [True]
