"""A state folder in format 4 becomes one in format 5, whatever happens on the way."""

import json
import os
import resource
import subprocess
import sys

import duckdb
import pytest

from tests.faults import pasts
from tests.faults.formats import ARCHIVES, unpack
from tests.faults.pasts import ARCHIVE, BACKED_UP, LIVE, MARKER, exported
from tests.support.in_process import Direct, contents, kills, opened
from tests.support.machine import texts
from yantrik.memory.backup.backups import Backups
from yantrik.memory.storage.store import schema
from yantrik.memory.storage.store.database import Store

STORE = "memory.duckdb"
EACH_STATEMENT = (duckdb.DuckDBPyConnection, "execute")
# Forgetting the last text of a group brings back these, and takes the rest of the group with it.
RETURNING = {
    pasts.CORRECTED: [],
    pasts.LATE: [],
    pasts.REWRITTEN: [],
    pasts.MERGED: [],
    pasts.MERGE_CORRECTED: [],
    pasts.HALF_MERGE: [],
    pasts.KEPT_A: [pasts.KEPT_A[0]],
    pasts.KEPT_B: [pasts.KEPT_B[0]],
    pasts.IN_THE_LOG: [pasts.IN_THE_LOG[0]],
    pasts.UPDATED: [pasts.UPDATED[0]],
    pasts.REWIRED: [pasts.REWIRED[0]],
}


@pytest.fixture(autouse=True)
def _no_daily_backup(monkeypatch):
    """The archive ages, and so one would be made at a moment that no test chooses."""
    monkeypatch.setattr(Backups, "is_due", lambda _: False)


@pytest.fixture
def old(stopped):
    return unpack(ARCHIVE, stopped)


@pytest.fixture
def backup(old):
    [path] = old.state.glob("backups/*")
    return path


@pytest.fixture
def released_export(old):
    return [json.loads(line) for line in (old.config / "export.jsonl").read_text().splitlines()]


def ids(memory):
    return {r["text"]: r["id"] for r in exported(memory) if r["record"] == "memory"}


def reasons(memory):
    """Return each superseded text with its successor and the reason."""
    found = {r["id"]: r for r in exported(memory) if r["record"] == "memory"}
    return {
        r["text"]: (found[r["superseded_by"]]["text"], r["superseded_why"])
        for r in found.values()
        if "superseded_by" in r
    }


def without_reasons(records):
    return [{k: v for k, v in record.items() if k != "superseded_why"} for record in records]


def holding(home, text):
    held = contents(home / "state")
    return sorted(path.name for path in held if text.encode() in held[path])


def format_of(path):
    with duckdb.connect(path, read_only=True) as db:
        return db.execute("SELECT format FROM meta").fetchone()[0]


def assert_whole_and_purgeable(home, backup):
    with opened(home) as app:
        memory = Direct(app)
        assert reasons(memory) == LIVE
        assert memory.damage()["loss"] is None
        assert holding(home, pasts.CORRECTED[0]) == [backup.name, STORE]
        assert memory.erase()["jobs"]
        assert holding(home, MARKER) == []
        assert holding(home, pasts.CORRECTED[0]) == [backup.name, STORE]


def test_it_opens_with_every_record_as_the_release_exported_it(old, backup, released_export):
    assert holding(old.home, pasts.IN_THE_LOG[1]) == [f"{STORE}.wal"]
    assert [format_of(path) for path in (old.state / STORE, backup)] == [4, 4]
    memory = old.start().memory
    assert without_reasons(exported(memory)) == released_export
    assert reasons(memory) == LIVE
    assert memory.found("what is my dog called?")[0] == pasts.MERGED[-1]
    assert memory.damage()["loss"] is None
    old.stop()
    assert format_of(old.state / STORE) == schema.FORMAT


def test_forgetting_brings_back_a_loser_and_takes_revisions_and_sides(old):
    with opened(old.home) as app:
        memory = Direct(app)
        named = ids(memory)
        for group in RETURNING:
            memory.forget_memory(id=named[group[-1]])
        left = {*pasts.UNDONE, *(text for back in RETURNING.values() for text in back)}
        assert set(texts(memory.list_memories()["memories"])) == left
        assert ids(memory).keys() == left


def test_forgetting_a_side_takes_its_merge_and_forgetting_a_loser_spares_the_winner(old):
    with opened(old.home) as app:
        memory = Direct(app)
        named, losers = ids(memory), {text for back in RETURNING.values() for text in back}
        for text in (*losers, pasts.MERGED[0], pasts.HALF_MERGE[0]):
            memory.forget_memory(id=named[text])
        gone = named.keys() - ids(memory).keys()
        # The piano's merge was confirmed, so it stays.
        assert gone == {*losers, pasts.MERGED[0], pasts.MERGED[2], pasts.HALF_MERGE[0]}
        assert pasts.MERGED[1] in texts(memory.list_memories()["memories"])


def test_a_consolidation_from_before_can_be_undone(old):
    with opened(old.home) as app:
        memory = Direct(app)
        steps = {step["a"]["text"]: step for step in memory.consolidations()["steps"]}
        assert steps[pasts.UNDONE[0]]["undone"]
        back = {pasts.UPDATED[0], *pasts.MERGED[:2]}
        for text in (pasts.UPDATED[0], pasts.MERGED[0]):
            memory.undo_consolidation(id=steps[text]["id"])
        assert reasons(memory) == {text: why for text, why in LIVE.items() if text not in back}


def test_a_loop_of_successors_is_opened_at_its_newest_memory(old):
    """The release could write one, and then hung when asked to forget a part of it."""
    with duckdb.connect(old.state / STORE) as db:
        db.execute(
            'UPDATE memories SET valid_until = "at", superseded_at = recorded_at, '
            "superseded_by = (SELECT id FROM memories WHERE text = ?) WHERE text = ?",
            [pasts.CORRECTED[0], pasts.CORRECTED[-1]],
        )
    with opened(old.home) as app:
        assert reasons(Direct(app)) == LIVE
        assert pasts.CORRECTED[-1] in texts(Direct(app).list_memories()["memories"])


def test_the_backup_restores_without_what_was_forgotten_since(old, backup):
    with opened(old.home) as app:
        memory = Direct(app)
        assert memory.restore(name=backup.stem)["left_out"] == 1
        assert reasons(memory) == BACKED_UP
        assert MARKER not in str(exported(memory))
        assert holding(old.home, MARKER) != []
        memory.erase()
        assert holding(old.home, MARKER) == []


def test_the_pending_purge_reaches_the_backup_which_still_restores(old, backup):
    assert holding(old.home, MARKER) == [backup.name, STORE]
    old.launch("memory", "shell")
    assert old.json("purge")["outcome"] == "clean"
    assert old.files_holding(MARKER) == []
    assert old.memory.restore(name=backup.stem)["left_out"] == 0
    assert reasons(old.memory) == BACKED_UP


@pytest.mark.parametrize("lines_a_call", [1, 256])
def test_the_released_export_imports_with_the_same_reasons_and_a_new_one_round_trips(
    released_export, tmp_path, lines_a_call
):
    def through(name, records):
        with opened(tmp_path / name) as app:
            memory = Direct(app)
            for start in range(0, len(records), lines_a_call):
                memory.import_records(records=records[start : start + lines_a_call])
            assert reasons(memory) == LIVE
            return exported(memory)

    first = through("first", released_export)
    assert without_reasons(first) == released_export
    assert through("second", first) == first


def test_a_kill_at_any_step_leaves_a_whole_store_and_no_stray_copy(old, backup):
    with kills(old.home, EACH_STATEMENT) as left:
        Store(old.state / STORE).close()
    suffixes = {path.suffix or path.name for home in left for path in home.glob("state/memory/*")}
    assert any(draft.stat().st_size for home in left for draft in home.rglob(".draft.wal"))
    assert suffixes >= {".draft", ".next", ".retired"}
    for killed in left:
        assert_whole_and_purgeable(killed, backup)


def test_a_kill_at_any_step_of_a_backups_migration_leaves_it_whole(old, backup):
    Store(old.state / STORE).close()
    with kills(old.home) as left:
        Store(backup).close()
    assert any(not (killed / backup.relative_to(old.home)).exists() for killed in left)
    for killed in left:
        with opened(killed) as app:
            assert holding(killed, MARKER) == [backup.name]
            Direct(app).restore(name=backup.stem)
            assert reasons(Direct(app)) == BACKED_UP


@pytest.mark.parametrize("room", [0, 300 << 10])
def test_on_a_full_disk_it_says_so_and_leaves_the_old_store_as_it_was(old, backup, room):
    before = contents(old.state)
    done = subprocess.run(
        [sys.executable, "-m", "yantrik.memory"],
        env=old.env,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert done.returncode > 0
    assert "File too large" in done.stderr
    assert "Traceback" not in done.stderr
    after = contents(old.state)
    assert {path: after.get(path) for path in before} == before
    assert holding(old.home, pasts.CORRECTED[0]) == [backup.name, STORE]
    assert_whole_and_purgeable(old.home, backup)


def test_checking_an_old_backup_does_not_rewrite_it(old, backup):
    before = backup.read_bytes()
    with opened(old.home) as app:
        assert Direct(app).check_backups()["sound"]["name"] == backup.stem
        assert backup.read_bytes() == before
        backup.write_bytes(before.replace(MARKER.encode(), MARKER.upper().encode()))
        assert Direct(app).check_backups() == {"sound": None, "damaged": [backup.stem]}


def test_a_cut_log_is_still_a_loss_and_undoes_no_forgetting(old):
    log = old.state / f"{STORE}.wal"
    os.truncate(log, log.read_bytes().index(pasts.IN_THE_LOG[0].encode()))
    cut = {path.name: path.read_bytes() for path in (log, old.state / STORE)}
    with opened(old.home) as app:
        memory = Direct(app)
        assert "changes are lost" in memory.damage()["loss"]["summary"]
        assert reasons(memory) == BACKED_UP
        assert MARKER not in str(exported(memory))
    assert {path.name: path.read_bytes() for path in old.state.glob("set-aside/*/*")} == cut


def test_damage_that_only_the_migration_reads_is_a_loss_and_leaves_no_draft(old):
    sound = (old.state / STORE).read_bytes()
    damaged = sound.replace(pasts.CORRECTED[0].encode(), pasts.CORRECTED[0].upper().encode())
    assert damaged != sound
    (old.state / STORE).write_bytes(damaged)
    with opened(old.home) as app:
        assert Direct(app).damage()["loss"]["total"]
        Direct(app).restore(name="latest")
        assert reasons(Direct(app)) == BACKED_UP
    assert [path.read_bytes() for path in old.state.glob(f"set-aside/*/{STORE}")] == [damaged]
    assert list(old.state.glob(".draft*")) == []


def tables_of(path):
    query = """SELECT table_name, column_name, data_type, is_nullable FROM duckdb_columns()
        WHERE NOT internal ORDER BY table_name, column_index"""
    with duckdb.connect(path, read_only=True) as db:
        return db.execute(query).fetchall()


def test_the_tables_are_those_of_this_formats_archive(old, new_machine, tmp_path):
    """If this fails, a record has changed: raise schema.FORMAT, migrate, and add an archive."""
    archived = unpack(ARCHIVES / f"store-{schema.FORMAT}.tar.xz", new_machine())
    pinned = tables_of(archived.state / STORE)
    assert ("derivations", "why", "VARCHAR", False) in pinned
    for path in (tmp_path / "new.duckdb", old.state / STORE):
        Store(path).close()
        assert tables_of(path) == pinned
