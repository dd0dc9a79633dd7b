"""Folders and documents as sources, through the command and the real service."""

import io
import os
import signal
import subprocess
import threading
import zipfile

import pytest

from tests.support import documents
from tests.support.machine import BIN, eventually
from yantrik.sources import listing, supervisor
from yantrik.sources.worker import Job

CAR = """---
date: 2025-03-04
---
# The van

The roof rack is stored behind the garage.

## Tyres

- Winter tyres go on in the first week of November
- The spare wheel hangs under the tailgate on a chain
"""


def test_each_kind_of_file_is_found_and_cited(library):
    library.write("van.md", CAR)
    library.write("plain.txt", "First of all.\r\n\r\nThe ferry to Arran leaves from Ardrossan.")
    library.write("page.html", "<h1>Bees</h1>\n<p>The hives are moved to the heather in August.")
    library.write("src/retry.py", "import time\n\n\ndef backoff(attempt):\n    return 2**attempt\n")
    library.write("lease.pdf", documents.pdf("Parties.", "Bicycles may be kept in the hall."))
    source = library.add()

    def first(query):
        place = library.hits(query)[0]["source"]
        assert place["id"] == source["id"]
        return os.path.relpath(place["path"], library.folder), place.get("line"), place.get("page")

    assert first("where is the spare wheel?") == ("van.md", 11, None)
    assert first("which port for the boat to Arran?") == ("plain.txt", 3, None)
    assert first("when do the bees go to the heather?") == ("page.html", 2, None)
    assert first("backoff attempt") == ("src/retry.py", 4, None)
    assert first("can I keep a bike indoors?") == ("lease.pdf", None, 2)
    assert library.hits("roof rack")[0]["at"].startswith("2025-03-04")
    shown = library.machine.run("ask", "where is the roof rack?", "--namespace", library.namespace)
    assert f"{library.folder}/van.md:6" in shown.stdout.split("\n")[1]
    assert "confident (" in shown.stdout.split("\n")[2]
    assert library.memory.list_memories(namespace=library.namespace)["total"] == 0


def test_what_cannot_be_read_is_named_and_the_rest_goes_in(library):
    library.write("good.md", "The kiln is fired on the last Sunday of the month.")
    library.write("broken.pdf", b"%PDF-1.4 and no more")
    library.write(".gitignore", "build/\n")
    library.write("build/out.txt", "The kiln was built by a script.")
    library.write(".hidden.md", "The kiln has a hidden flue.")
    library.write("off/.yantrik-off", "")
    library.write("off/diary.md", "The kiln cracked my best bowl.")
    library.write("deploy.env", "KILN=hot")
    library.write("photo.dat", bytes(range(256)) * 8)
    source = library.add()

    problems = {one["path"].rpartition("/")[2]: one["problem"] for one in source["problems"]}
    assert problems.keys() == {"broken.pdf", "deploy.env", "off"}
    assert "damaged" in problems["broken.pdf"]
    assert library.said("kiln") == "The kiln is fired on the last Sunday of the month."
    refused = library.machine.run("source", "add", library.folder / "off", code=2)
    assert ".yantrik-off" in refused.stderr


def test_an_edit_changes_only_its_passage_and_a_deleted_line_leaves_the_bytes(alone):
    file = alone.write("van.md", CAR)
    alone.add()
    before = alone.hits("spare wheel")[0]
    alone.memory.backup()
    assert alone.machine.files_holding("behind the garage")

    edited = CAR.replace(
        "The roof rack is stored behind the garage.", "It is green.\n\nIt has a tow bar since May."
    )
    file.write_text(edited)
    counts = alone.refresh()

    assert (counts["added"], counts["removed"]) == (2, 1)
    after = alone.hits("spare wheel")[0]
    assert (after["id"], after["source"]["line"]) == (before["id"], before["source"]["line"] + 2)
    assert "roof rack" not in alone.said("roof rack")
    assert alone.machine.json("purge")["outcome"] == "clean"
    assert alone.machine.files_holding("behind the garage") == []
    assert file.read_text() == edited

    alone.machine.restart(signal.SIGKILL)
    assert alone.hits("spare wheel")[0]["source"] == after["source"]
    assert alone.refresh()["added"] == 0


def test_a_missing_disk_is_no_deletion_but_a_deleted_file_is(library):
    library.write("boat.md", "The dinghy is moored at the third buoy.")
    library.add()
    away = library.folder.rename(library.folder.with_name("away"))

    assert "not there" in library.machine.run("source", "refresh", library.folder).stderr
    library.folder.mkdir()  # a bare mount point
    assert library.refresh()["passages"] == 1
    library.folder.rmdir()
    away.rename(library.folder)
    assert library.refresh()["added"] == 0

    (library.folder / "boat.md").unlink()
    assert library.refresh()["removed"] == 1
    assert library.hits("dinghy") == []


def test_a_file_on_a_disk_that_is_no_longer_mounted_is_not_gone(tmp_path):
    (tmp_path / "other.md").touch()
    found = listing.look(tmp_path, None)
    known = {"stamp": "", "format": "", "folder": None, "events": 0}

    assert found.is_gone("usb/a.md", known | {"disk": found.disk_of("usb/a.md")})
    assert not found.is_gone("usb/a.md", known | {"disk": f"1 {tmp_path}/usb"})


def test_the_shell_keeps_a_folder_current(alone):
    alone.machine.launch("shell")
    alone.write("a.md", "The choir meets on Mondays in the annexe.")
    alone.add()
    alone.write("b.md", "The band rehearses in the old dairy.")
    alone.machine.run("source", "refresh", "--background")

    eventually(lambda: "old dairy" in alone.said("where does the band rehearse?"))


def test_a_fact_comes_above_a_passage_that_has_its_words(library):
    library.write("log.md", "Drove past the piano tuner, and the tuner's van was outside again.")
    library.add()
    fact = library.memory.store("My piano tuner is Mr Oyelaran", namespace=library.namespace)

    hits = library.hits("piano tuner")
    assert [hit["kind"] for hit in hits] == ["user", "passage"]
    assert hits[0]["id"] == fact
    assert len(library.hits("piano tuner", passages=False)) == 1


def test_a_long_file_comes_in_parts_and_an_interrupted_one_is_finished(alone):
    lines = (f"Crate {n} holds the spare parts for loom number {n * 7}." for n in range(1500))
    alone.write("crates.txt", "\n\n".join(lines) + "\n\n" + "Flax " * 900)
    command = [BIN / "yantrik", "source", "add", alone.folder, "--no-wait"]
    with subprocess.Popen(command, env=alone.machine.env, stdout=subprocess.DEVNULL) as adding:
        eventually(lambda: sum(one["passages"] for one in alone.memory.list_sources()["sources"]))
        adding.kill()

    source = alone.add("--no-wait")
    assert source["passages"] == 1505
    assert alone.hits("crate 1499")[0]["source"]["line"] == 2999
    assert max(len(hit["text"]) for hit in alone.hits("flax")) in range(500, 1001)


def test_a_zip_of_documents_is_read_and_one_too_large_is_refused(library, monkeypatch):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("trip/plan.md", "We camp at the reservoir on the second night.")
    path = library.write("trip.zip", packed.getvalue())
    library.add(path=path)

    assert library.hits("where do we camp?")[0]["source"]["path"] == f"{path}/trip/plan.md"
    monkeypatch.setattr(listing, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(Exception, match="would unpack"):
        listing.look(path, None)
    path.unlink()
    assert library.refresh(path)["passages"] == 1
    broken = library.write("cut.zip", packed.getvalue()[:40])
    assert "no whole zip" in library.machine.run("source", "add", broken, code=1).stderr


def test_a_file_that_kills_or_stalls_its_reader_does_not_stop_the_next(tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "stalls.md")
    (tmp_path / "fine.md").write_text("The gate code has been changed for the summer.")
    (tmp_path / "huge.md").touch()
    jobs = [
        Job(str(tmp_path), name, False, size, 0)
        for name, size in (("stalls.md", 0), ("huge.md", 1 << 30), ("fine.md", 0))
    ]
    patience = iter([0.01])
    started = supervisor._start

    def start(jobs):
        monkeypatch.setattr(supervisor, "_PATIENCE", next(patience, 4))
        return started(jobs)

    monkeypatch.setattr(supervisor, "_start", start)
    stalled, huge, fine = supervisor.parts_of(jobs, threading.Event())

    assert "took over 30 s" in stalled["problem"]
    assert "over 32 MiB" in huge["problem"]
    assert [one["line"] for one in fine["passages"]] == [1]
