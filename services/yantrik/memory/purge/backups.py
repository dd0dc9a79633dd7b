"""The part of a purge that rewrites the managed backups."""

import shutil
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from yantrik.contracts.common import Stay
from yantrik.errors import YantrikError
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.forget.matcher import RepeatFinder, TextRecord
from yantrik.memory.model import user_text
from yantrik.memory.model.links import Links
from yantrik.memory.model.records import Record
from yantrik.memory.purge.findings import Findings, Redact, Screen, examine
from yantrik.memory.storage.backup_folder import BackupFolder
from yantrik.memory.storage.store import swap
from yantrik.memory.storage.store.database import Store
from yantrik.memory.storage.store.errors import StoreError
from yantrik.models.runtime import Embedder
from yantrik.purge.jobs import Job, JobEntry
from yantrik.purge.needles import Needles
from yantrik.purge.queue import JobQueue
from yantrik.purge.vault_values import VaultValues

_SPARE_BYTES = 8 << 20


@dataclass
class Report:
    jobs: list[Job] = field(default_factory=list)
    purged: JobEntry = field(default_factory=JobEntry)
    rewritten: list[Path] = field(default_factory=list)
    unreadable: list[Path] = field(default_factory=list)
    stays: list[Stay] = field(default_factory=list)  # what was kept, and holds a forgotten text


@dataclass(frozen=True)
class BackupPurge:
    gate: Gate
    folder: BackupFolder
    tombstones: Tombstones
    jobs: JobQueue
    embedder: Embedder

    def rewrite_all(self, report: Report, finder: RepeatFinder) -> None:
        screen = Screen.of(self.gate, self.tombstones, report.purged)
        redact = self._as_live(report.purged)
        for path in self.folder.existing():
            try:
                store = Store(path)
            except StoreError:  # if it holds any of the text, the search will say so
                report.unreadable.append(path)
                continue
            with closing(store):
                store.hold_checkpoints()
                found = examine(store.memories(), Links(store.links()), screen, redact)
                if any(finder.in_record(i) for i in found.only_here if isinstance(i, TextRecord)):
                    why = "holds the text in a record that only it has"
                    remove = "restore it and forget that record, or delete the file"
                    report.stays.append(Stay(kind="backup", id=str(path), why=why, remove=remove))
                if not found:
                    continue
                check_room([path])
                self._queue(report, found)
                store.apply(found.change(self.embedder))
                store.copy_to(swap.successor_of(path))
            swap.finish(path)
            swap.shred_retired(path.parent)
            report.rewritten.append(path)

    def still_held(self, needles: Needles) -> set[str]:
        """Return the needles that are in a record which only a backup has, and which may stay."""
        held = set[str]()
        with self.gate.maintenance():
            screen = Screen.of(self.gate, self.tombstones, JobEntry())
            for path in filter(needles.in_file, self.folder.existing()):
                with suppress(StoreError), closing(Store(path)) as store:  # if damaged, it is a hit
                    store.hold_checkpoints()
                    records = chain(store.memories(), Links(store.links()).all())
                    for item in records:
                        if item.id not in screen.live and not screen.refuses(item):
                            held.update(*map(needles.in_text, user_text.texts_of(item)))
        return held

    def _queue(self, report: Report, found: Findings) -> None:
        """Queue a job for the texts that only a backup held, so that their bytes are sought too."""
        if new := sorted(set(found.entry().ids).difference(report.purged.ids)):
            report.purged.absorb(JobEntry({"only_in_backups": len(new)}, new))
        if unknown := sorted({*found.entry().texts}.difference(report.purged.texts)):
            report.jobs.append(self.jobs.add_apart(JobEntry(texts=unknown)))
            report.purged.texts += unknown

    def _as_live(self, purged: JobEntry) -> Redact | None:
        """Return a function that redacts in a backup what these jobs redacted in the live store."""
        if not (purged.secrets or "redacted" in purged.counts):
            return None
        values, old_texts = VaultValues(purged.secrets), set(purged.texts)

        def redact(items: Sequence[Record]) -> list[Record]:
            items = [user_text.map_texts(item, values.redact) for item in items]
            stale = {item.id for item in items if old_texts.intersection(user_text.texts_of(item))}
            with self.gate.read_unfiltered() as view:
                live = {item.id: item for item in view.records(list(stale))}
            return [
                user_text.redact_like_live(i, live.get(i.id)) if i.id in stale else i for i in items
            ]

        return redact


def check_room(files: list[Path]) -> None:
    """Raise unless there is room to copy the largest file with its log. Copies are made singly."""
    parts = ((path, swap.log_of(path)) for path in files)
    need = max(sum(p.stat().st_size for p in pair if p.exists()) for pair in parts) + _SPARE_BYTES
    free = shutil.disk_usage(files[0].parent).free
    if free < need:
        raise YantrikError(
            f"Too little disk space to purge: a fresh copy needs {need >> 20} MiB in "
            f"{files[0].parent}, and {free >> 20} MiB is free. Free some, then run: yantrik purge"
        )
