"""The part of a purge that rewrites the managed backups."""

import shutil
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.memory.backup import backups
from yantrik.memory.core import Core
from yantrik.memory.forget.matcher import Search, Worded
from yantrik.memory.model import fields
from yantrik.memory.model.fields import Record
from yantrik.memory.purge import findings
from yantrik.memory.purge.findings import Findings, Redact, Wanted
from yantrik.memory.storage.store import swap
from yantrik.memory.storage.store.database import Store
from yantrik.memory.storage.store.errors import StoreError
from yantrik.purge.jobs import Job, Note
from yantrik.purge.needles import Needles
from yantrik.purge.vault_values import VaultValues
from yantrik.surface.wire import Json

_SPARE_BYTES = 8 << 20


@dataclass
class Report:
    jobs: list[Job] = field(default_factory=list)
    erased: Note = field(default_factory=Note)
    rewritten: list[Path] = field(default_factory=list)
    unreadable: list[Path] = field(default_factory=list)
    stays: list[Json] = field(default_factory=list)  # what was kept, and holds a forgotten text


def rewrite_all(core: Core, report: Report, search: Search) -> None:
    wanted, redact = Wanted.now(core, report.erased), _as_redacted(core, report.erased)
    for path in backups.existing(core):
        try:
            store = Store(path)
        except StoreError:  # if it holds any of the text, the search will say so
            report.unreadable.append(path)
            continue
        with closing(store):
            store.hold_checkpoints()
            found = findings.examine(store, wanted, redact)
            if any(search.in_record(i) for i in found.only_here if isinstance(i, Worded)):
                why = "holds the text in a record that only it has"
                remove = "restore it and forget that record, or delete the file"
                report.stays.append(
                    {"kind": "backup", "id": str(path), "why": why, "remove": remove}
                )
            if not found:
                continue
            check_room([path])
            _note(core, report, found)
            store.apply(found.change(core))
            store.copy_to(swap.successor_of(path))
        swap.finish(path)
        swap.shred_retired(path.parent)
        report.rewritten.append(path)


def still_held(core: Core, needles: Needles) -> set[str]:
    """Those that are in a record which only a backup has, and which may stay."""
    held = set[str]()
    with core.keeping():
        wanted = Wanted.now(core)
        for path in (path for path in backups.existing(core) if needles.in_file(path)):
            with suppress(StoreError), closing(Store(path)) as store:  # if damaged, it is a hit
                store.hold_checkpoints()
                gone: list[Record] = [
                    *store.memories(lambda i: i not in wanted.live),
                    *store.links(),
                ]
                for item in (i for i in gone if i.id not in wanted.live and not wanted.refuses(i)):
                    held.update(*map(needles.in_text, fields.texts_of(item)))
    return held


def concealing(known: VaultValues) -> Redact:
    return lambda items: [fields.reworded(item, known.redact) for item in items]


def check_room(files: list[Path]) -> None:
    """One copy exists at a time, and is never larger than its original and that one's log."""
    parts = ((path, swap.log_of(path)) for path in files)
    need = max(sum(p.stat().st_size for p in pair if p.exists()) for pair in parts) + _SPARE_BYTES
    free = shutil.disk_usage(files[0].parent).free
    if free < need:
        raise YantrikError(
            f"Too little disk space to purge: a fresh copy needs {need >> 20} MiB in "
            f"{files[0].parent}, and {free >> 20} MiB is free. Free some, then run: yantrik purge"
        )


def _note(core: Core, report: Report, found: Findings) -> None:
    """What only a backup held gets a job of its own, so that its bytes are searched for too."""
    if new := sorted({item.id for item in found.removed}.difference(report.erased.ids)):
        report.erased.absorb(Note({"only_in_backups": len(new)}, new))
    if unknown := sorted({*found.note().texts}.difference(report.erased.texts)):
        report.jobs.append(core.erasures.add_apart(Note(texts=unknown)))
        report.erased.texts += unknown


def _as_redacted(core: Core, erased: Note) -> Redact | None:
    """Repeat in a backup what these jobs redacted in the live store, and nothing else."""
    if not (erased.secrets or "redacted" in erased.counts):
        return None
    conceal, old_texts = concealing(VaultValues(erased.secrets)), set(erased.texts)

    def redact(items: Sequence[Record]) -> list[Record]:
        items = conceal(items)
        stale = {item.id for item in items if old_texts.intersection(fields.texts_of(item))}
        with core.library.reading:
            live = {item.id: item for item in core.library.index.records(list(stale))}
        return [fields.like_live(i, live.get(i.id)) if i.id in stale else i for i in items]

    return redact
