"""The memory's part of a purge, in this process so that each of its steps can be stopped at."""

import os
import shutil
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest

from yantrik.errors import YantrikError
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings
from yantrik.memory.app import MemoryApp
from yantrik.memory.storage.store.database import Store
from yantrik.purge.needles import Needles, pieces
from yantrik.surface.actions import parse
from yantrik.surface.callers import PERSON

MARKER = b"zq4417marker"
KEPT = ["The cat sleeps in the porch", "The boiler is serviced in May"]


def opened(home):
    return closing(MemoryApp(Paths(False, home, home, home / "state", home / "run"), Settings()))


def act(app, name, /, **args):
    action = app.actions[name]
    return app.run(action, PERSON, parse(action.arguments, args))


def listed(app):
    return [memory["text"] for memory in act(app, "list_memories")["memories"]][::-1]


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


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


def test_a_kill_at_any_step_leaves_a_whole_store_and_the_job_pending(app, tmp_path, monkeypatch):
    home, left, me = tmp_path / "home", {}, threading.get_ident()

    def photograph_before(step):
        def stepping(*args, **options):
            files = tuple(sorted(str(path) for path in home.rglob("*")))
            if threading.get_ident() == me and files not in left:
                left[files] = shutil.copytree(home, tmp_path / f"killed{len(left)}")
            return step(*args, **options)

        return stepping

    with monkeypatch.context() as patched:
        for name in ("rename", "replace", "unlink", "fsync"):
            patched.setattr(os, name, photograph_before(getattr(os, name)))
        act(app, "erase")
    assert len(left) > 10
    for killed in left.values():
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
