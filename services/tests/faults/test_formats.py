"""What was stored by an earlier release opens whole; what a later one stored is left alone."""

import re

import duckdb
import pytest

from tests.faults import formats
from tests.faults.effort import times
from tests.faults.formats import ARCHIVES, STORING, unpack
from tests.support.machine import Memory, eventually, texts
from tests.support.vault import vault_of
from yantrik.memory.storage.store.schema import FORMAT

ALL = sorted(ARCHIVES.glob("*.tar.xz"))
NEWEST = ARCHIVES / f"store-{FORMAT}.tar.xz"
# The files without which a service cannot start, and that service.
VERSIONED = {
    "memory/tombstones.log": "memory",
    "grants/minds.json": "grants",
    "brain/state.json": "brain",
} | times(
    {},
    {f"memory/{name}.log": "memory" for name in ("audit", "witness", "activity/events")}
    | {f"{name}/audit.log": name for name in ("grants", "brain", "vault", "shell")},
)


def make_newer(path):
    newer, count = re.subn(rb'("format": ?)\d+', rb"\g<1>99", path.read_bytes())
    assert count
    path.write_bytes(newer)
    return newer


@pytest.mark.parametrize("archive", sorted({*ALL, NEWEST}), ids=lambda path: path.name)
def test_an_archived_installation_opens_whole(stopped, archive):
    stopped.env["YANTRIK_ACTIVITY__DAYS"] = "3650"
    [backup] = unpack(archive, stopped).state.glob("backups/*")  # before the day's is made
    machine, memory = stopped.launch(*STORING), stopped.memory
    kept = {formats.MOVED, formats.PILLS, *formats.AUDITS}
    listed = {one["text"]: one for one in memory.list_memories()["memories"]}
    assert listed.keys() == kept | {formats.IN_THE_LOG}
    assert listed[formats.PILLS]["sensitivity"] == "health"
    assert "signed" in listed[formats.MOVED]["flags"]
    revisions = memory.history(id=listed[formats.MOVED]["id"])["revisions"]
    assert texts(revisions) == [formats.KEY, formats.MOVED]
    assert memory.found("where is the extra key?")[0] == formats.MOVED
    assert memory.list_triples()["triples"][0]["object"] == "shed"
    assert memory.conflicts()["conflicts"][0]["proposals"][0]["writer"] == "coder"
    assert memory.find_fix(error=formats.ERROR)["worked"][0]["fix"] == "touch wren"
    assert memory.list_forgotten(text=formats.FORGOTTEN)["tombstones"]
    assert "forgotten" in {entry["outcome"] for entry in memory.audit()["entries"]}
    eventually(lambda: set(texts(memory.activity()["events"])) == {"make nest", "make egg"})
    assert memory.damage()["loss"] is None

    minds = {mind["name"]: mind for mind in machine.arbiter.show_grants()["minds"]}
    assert (minds["coder"]["has_token"], len(minds["coder"]["grants"])) == (True, 4)
    assert texts(machine.brain.reminders()["reminders"]) == [formats.REMINDER]
    vault_of(machine).unlock(passphrase=formats.WORDS)
    assert vault_of(machine).get(name="example")["value"] == "nothing to hide"
    assert Memory(machine.home / "run/shell.sock").storage()["receipts"][0]["outcome"] == "clean"
    machine.run("verify", machine.config / "proof.json")

    memory.restore(name=backup.stem)
    assert set(texts(memory.list_memories()["memories"])) == kept
    assert machine.json("import", machine.config / "export.jsonl")["stored"] == 0


@pytest.mark.parametrize("file", VERSIONED)
def test_a_file_from_a_newer_version_stops_its_service_and_is_untouched(stopped, file):
    newer = make_newer(path := unpack(NEWEST, stopped).home / "state" / file)
    assert "newer" in stopped.run(program=f"yantrik-{VERSIONED[file]}", code=1).stderr
    assert path.read_bytes() == newer


def test_a_newer_vault_backup_or_export_is_refused_and_kept(stopped):
    machine, state = unpack(NEWEST, stopped), stopped.home / "state"
    [backup] = state.glob("memory/backups/*")
    with duckdb.connect(backup) as db:
        db.execute("UPDATE meta SET format = 99")
    export = machine.config / "export.jsonl"
    newer = {path: make_newer(path) for path in (state / "vault/vault.enc", export)}
    newer[backup] = backup.read_bytes()
    machine.launch("grants", "memory", "vault")
    for command in (("vault", "unlock"), ("restore", backup.stem), ("import", export)):
        done = machine.run(*command, stdin=formats.WORDS, code=None)
        assert (done.returncode > 0, "newer" in done.stdout + done.stderr) == (True, True), command
    kept = {path.read_bytes() for path in machine.home.rglob("*") if path.is_file()}
    assert [path.name for path, content in newer.items() if content not in kept] == []
