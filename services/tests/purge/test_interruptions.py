"""The memory's part of a purge, in this process so that each of its steps can be stopped at."""

import os
import shutil
import threading
from types import SimpleNamespace

import pytest

from tests.support.in_process import act, contents, kills, opened
from yantrik.errors import YantrikError
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.storage.store.database import Store
from yantrik.purge.needles import Needles, pieces

MARKER = b"zq4417marker"
KEPT = ["The cat sleeps in the porch", "The boiler is serviced in May"]


def listed(app):
    return [memory["text"] for memory in act(app, "list_memories")["memories"]][::-1]


@pytest.fixture
def app(tmp_path):
    """With a forgotten memory in its file, its log and a backup, and one kept only in the log."""
    with opened(tmp_path / "home") as app:
        act(app, "remember", text=KEPT[0])
        planted = act(app, "remember", text=f"The locker {MARKER.decode()} is on floor 2")["id"]
        act(app, "backup")
    with opened(tmp_path / "home") as app:
        act(app, "remember", text=KEPT[1])
        act(app, "forget_memory", id=planted)
        yield app


def test_a_kill_at_any_step_of_a_forget_leaves_all_of_it_or_none(tmp_path):
    text, outcomes = f"The locker {MARKER.decode()} is on floor 2", set()
    with opened(tmp_path / "home") as app:
        planted = act(app, "remember", text=text)["id"]
        act(app, "propose_machine_notes", text=text)
        with kills(tmp_path / "home", (Tombstones, "make"), (Store, "apply")) as left:
            act(app, "forget_memory", id=planted)
    for killed in left:
        with opened(killed) as restarted:
            erased, stayed = act(restarted, "erase")["erased"], bool(listed(restarted))
            assert erased == ({} if stayed else {"memories": 1, "proposals": 1})
            assert any(MARKER in held for held in contents(killed).values()) == stayed
            outcomes.add(stayed)
    assert outcomes == {True, False}


def test_a_kill_at_any_step_leaves_a_whole_store_and_the_job_pending(app, tmp_path):
    with kills(tmp_path / "home") as left:
        act(app, "erase")
    assert len(left) > 10
    for killed in left:
        with opened(killed) as restarted:
            assert listed(restarted) == KEPT
            assert act(restarted, "erase")["jobs"]
            assert [path for path, held in contents(killed).items() if MARKER in held] == []
            act(restarted, "restore", name="latest")
            assert listed(restarted) == KEPT[:1]


def test_with_too_little_disk_it_says_so_and_changes_nothing(app, tmp_path, monkeypatch):
    before = contents(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1 << 20))
    with pytest.raises(YantrikError, match=r"Too little disk space .* 1 MiB is free"):
        act(app, "erase")
    after = contents(tmp_path)
    assert after.keys() == before.keys()
    assert [path.name for path in after if after[path] != before[path]] in (
        [],
        ["memory.duckdb.wal"],
    )


def test_reads_go_on_and_writes_queue_during_the_rewrite(app, monkeypatch):
    copy, during = Store.copy_to, {}
    writer = threading.Thread(target=lambda: act(app, "remember", text="The kiln cools overnight"))

    def read():
        during["hit"] = act(app, "recall", query="cat")["hits"][0]
        during["why"] = act(app, "why", id=during["hit"]["id"])

    def copy_while_others_call(store, path):
        if not during:
            writer.start()
            (reader := threading.Thread(target=read)).start()
            reader.join(60)
            during["writer waits"] = writer.is_alive()
        copy(store, path)

    monkeypatch.setattr(Store, "copy_to", copy_while_others_call)
    act(app, "erase")
    writer.join(60)
    assert (during["why"]["memory"]["text"], during["writer waits"]) == (KEPT[0], True)
    assert listed(app) == [*KEPT, "The kiln cools overnight"]


def test_a_job_cannot_be_ended_before_its_files_are_rewritten(app):
    jobs = act(app, "erase", dry_run=True)["jobs"]
    assert act(app, "end_erasure", jobs=jobs) == {"ended": []}
    act(app, "erase")
    assert act(app, "end_erasure", jobs=jobs) == {"ended": jobs}


def test_the_search_finds_a_part_of_a_long_text_and_a_text_across_its_windows(tmp_path):
    long, short = os.urandom(1000).hex(), "杭州机房的备份"
    (file := tmp_path / "bytes").write_bytes(
        bytes((4 << 20) - 5) + short.encode() + long[700:900].encode()
    )
    found = Needles([*pieces(long), *pieces(short), "not in the file"]).in_file(file)
    assert short in found
    assert 1 < len(found) < 6
