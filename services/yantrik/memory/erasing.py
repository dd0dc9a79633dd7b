"""The memory's part of a purge: rewrite every file that it keeps, without what was erased."""

import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from yantrik.erasure.jobs import Job, Note
from yantrik.erasure.known import Known
from yantrik.erasure.needles import Needles
from yantrik.errors import YantrikError
from yantrik.memory import backups, cleansing, scrubbing
from yantrik.memory.activity import erasing as traces
from yantrik.memory.activity import spools
from yantrik.memory.cleansing import Findings, Redact, Wanted
from yantrik.memory.core import Call, Core
from yantrik.memory.index.whole import Index
from yantrik.memory.records import Memory
from yantrik.memory.scrubbing import Record
from yantrik.memory.store import schema, swapping
from yantrik.memory.store.database import Store
from yantrik.memory.store.errors import StoreError

_SPARE_BYTES = 8 << 20
_ID = re.compile("[0-9a-f]{16}")


@dataclass
class Report:
    jobs: list[Job] = field(default_factory=list)
    erased: Note = field(default_factory=Note)
    rewritten: list[Path] = field(default_factory=list)
    unreadable: list[Path] = field(default_factory=list)


def preview(core: Core) -> Report:
    """What `erase` would do to the live store, and the files that it would go through."""
    with core.keeping():
        report = Report(core.erasures.pending())
        for job in report.jobs:
            report.erased.absorb(job.read())
        if report.jobs:
            report.rewritten = [core.library.store.path, *backups.existing(core)]
    return report


def erase(call: Call) -> Report:
    core, report = call.core, Report()
    with core.keeping():
        core.erasures.purger_came()
        # This lets in nothing forgotten, and overwrites the files.
        obstacle = spools.catch_up(core)
        if core.erasures.pending():
            backups.tidy(core)
            _check_room([core.library.store.path, *backups.existing(core)])
            _rewrite_live(core, report)
            _rewrite_backups(core, report)
        if obstacle and report.jobs:
            raise YantrikError(
                f"The purge is not complete: hooks' events wait in {core.paths.spool}, and may "
                f"repeat what was forgotten. {obstacle} Then run: yantrik purge"
            )
        core.erasures.erased = {job.id for job in report.jobs}
    return report


def redact_values(call: Call, values: list[str]) -> tuple[int, bool]:
    """Returns how many live records held one, and whether a purge must follow."""
    core, known = call.core, Known(values)
    for recent in (core.working, core.gaps):
        recent.drop(lambda item: known.conceal(item.text) != item.text)
    if not known:
        return 0, False
    # A job is given only values that were found, and so are on the disk already.
    with core.library.writing:
        holders = _holding(core.library.index, known.values_in)
        found = {
            v for item in holders for t in scrubbing.texts_of(item) for v in known.values_in(t)
        }
        count = _redact_live(call, holders, _concealing(known), sorted(found))
    logged = (text for event in core.activity.stored() for text in scrubbing.texts_of(event))
    if in_activity := sorted(known.values_in("\0".join(logged))):
        count += traces.redact(call, lambda e: scrubbing.reworded(e, known.conceal), in_activity)
    # In a backup, or in a row that was deleted.
    if in_bytes := _in_files(core, known).difference(found if count else ()):
        core.erasures.add(Note(secrets=sorted(in_bytes)))
    return count, bool(count or in_bytes)


def still_held(core: Core, texts: list[str], purged: list[str]) -> set[str]:
    """Those that another record holds: live, only in a backup, or in a later job than these."""
    needles, held = Needles(texts), set[str]()
    with core.library.writing:
        for item in _holding(core.library.index, needles.in_text):
            held.update(*map(needles.in_text, scrubbing.texts_of(item)))
        for job in core.erasures.pending():
            if job.id not in purged:
                held.update(*map(needles.in_text, job.read().texts))
        index = core.library.index
        writers = {*index.catalog.tally("writer", index.catalog["present"])}
        writers.update(vars(link).get("writer", "") for link in index.links.all())
        held.update(*map(needles.in_text, (*writers, schema.CREATE)))
        held.update(text for text in texts if _ID.fullmatch(text) and index.records([text]))
    held |= traces.still_held(core, needles)
    return held | _held_by_backups(core, Needles(set(texts) - held))


def _held_by_backups(core: Core, needles: Needles) -> set[str]:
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
                    held.update(*map(needles.in_text, scrubbing.texts_of(item)))
    return held


def _rewrite_live(core: Core, report: Report) -> None:
    with core.library.writing:
        report.jobs = core.erasures.seal()
        core.erasures.purger_came()
        core.library.rewrite()
        core.library.compact(core.embedder.card, core.unsaved_uses)
    swapping.shred_retired(core.folder)
    report.rewritten.append(core.library.store.path)
    for job in report.jobs:
        report.erased.absorb(job.read())


def _redact_live(call: Call, items: Sequence[Record], redact: Redact, secrets: list[str]) -> int:
    found = Findings()
    found.take_redactions(items, redact)
    if found:
        change = found.change(call.core)
        call.core.erasures.add(replace(found.note(), secrets=secrets))
        call.core.library.commit(change)
        call.record(*((old.id, "redacted") for old, _ in found.redacted))
    return len(found.redacted)


def _rewrite_backups(core: Core, report: Report) -> None:
    wanted, redact = Wanted.now(core, report.erased), _as_redacted(core, report.erased)
    for path in backups.existing(core):
        try:
            store = Store(path)
        except StoreError:  # if it holds any of the text, the search will say so
            report.unreadable.append(path)
            continue
        with closing(store):
            store.hold_checkpoints()
            if not (found := cleansing.examine(store, wanted, redact)):
                continue
            _check_room([path])
            only_here = {item.id for item in found.removed}.difference(report.erased.ids)
            report.erased.absorb(
                Note({"only_in_backups": len(only_here)} if only_here else {}, sorted(only_here))
            )
            if unknown := sorted({*found.note().texts}.difference(report.erased.texts)):
                report.jobs.append(core.erasures.add_apart(Note(texts=unknown)))
                report.erased.texts += unknown
            store.apply(found.change(core))
            store.copy_to(swapping.successor_of(path))
        swapping.finish(path)
        swapping.shred_retired(path.parent)
        report.rewritten.append(path)


def _concealing(known: Known) -> Redact:
    return lambda items: [scrubbing.reworded(item, known.conceal) for item in items]


def _as_redacted(core: Core, erased: Note) -> Redact | None:
    """Repeat in a backup what these jobs redacted in the live store, and nothing else."""
    if not (erased.secrets or "redacted" in erased.counts):
        return None
    conceal, old_texts = _concealing(Known(erased.secrets)), set(erased.texts)

    def redact(items: Sequence[Record]) -> list[Record]:
        items = conceal(items)
        stale = {item.id for item in items if old_texts.intersection(scrubbing.texts_of(item))}
        with core.library.reading:
            live = {item.id: item for item in core.library.index.records(list(stale))}
        return [scrubbing.like_live(i, live.get(i.id)) if i.id in stale else i for i in items]

    return redact


def _holding(index: Index, test: Callable[[str], object]) -> list[Record]:
    columns = [index.catalog.matching(column, test) for column in scrubbing.WORDED[Memory]]
    rows = np.flatnonzero(np.logical_or.reduce(columns)).tolist()
    links = [link for link in index.links.all() if any(map(test, scrubbing.texts_of(link)))]
    return [*map(index.catalog.memory, rows), *links]


def _in_files(core: Core, known: Known) -> set[str]:
    needles, found = Needles(known.spellings), set[str]()
    with core.keeping():
        store = core.library.store
        for path in (swapping.log_of(store.path), *backups.existing(core)):
            with suppress(FileNotFoundError):  # the log comes and goes
                found |= needles.in_file(path)
        found |= needles.in_stream(store.bytes)
    return {known.spellings[spelling] for spelling in found}


def _check_room(files: list[Path]) -> None:
    """One copy exists at a time, and is never larger than its original and that one's log."""
    parts = ((path, swapping.log_of(path)) for path in files)
    need = max(sum(p.stat().st_size for p in pair if p.exists()) for pair in parts) + _SPARE_BYTES
    free = shutil.disk_usage(files[0].parent).free
    if free < need:
        raise YantrikError(
            f"Too little disk space to purge: a fresh copy needs {need >> 20} MiB in "
            f"{files[0].parent}, and {free >> 20} MiB is free. Free some, then run: yantrik purge"
        )
