"""The memory's part of a purge: rewrite every file that it keeps, without what was erased."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from yantrik.errors import YantrikError
from yantrik.memory.activity import spools
from yantrik.memory.backup import backups
from yantrik.memory.core import Call, Core
from yantrik.memory.forget import activity as traces
from yantrik.memory.forget import finish_interrupted, live
from yantrik.memory.forget import preview as showing
from yantrik.memory.forget.matcher import Search
from yantrik.memory.model import fields
from yantrik.memory.model.fields import Record
from yantrik.memory.model.records import Memory
from yantrik.memory.purge import backups as backup_erasing
from yantrik.memory.purge.backups import Report, check_room
from yantrik.memory.purge.findings import Findings, Redact
from yantrik.memory.storage.index.index import Index
from yantrik.memory.storage.store import schema, swap
from yantrik.purge.jobs import Note
from yantrik.purge.needles import Needles
from yantrik.purge.vault_values import VaultValues
from yantrik.surface.callers import PERSON
from yantrik.surface.wire import Json

_ID = re.compile("[0-9a-f]{16}")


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
        finish_interrupted(call)
        if core.erasures.pending():
            backups.tidy(core)
            check_room([core.library.store.path, *backups.existing(core)])
            _rewrite_live(core, report)
            search = search_for(core, report.erased)
            report.stays += _holders(core, search)
            backup_erasing.rewrite_all(core, report, search)
        if obstacle and report.jobs:
            raise YantrikError(
                f"The purge is not complete: hooks' events wait in {core.paths.spool}, and may "
                f"repeat what was forgotten. {obstacle} Then run: yantrik purge"
            )
        core.erasures.rewritten = {job.id for job in report.jobs}
    return report


def redact_values(call: Call, values: list[str]) -> tuple[int, bool]:
    """Returns how many live records held one, and whether a purge must follow."""
    core, known = call.core, VaultValues(values)
    for recent in (core.working, core.gaps):
        recent.drop(lambda item: known.redact(item.text) != item.text)
    if not known:
        return 0, False
    # A job is given only values that were found, and so are on the disk already.
    with core.library.writing:
        holders = _holding(core.library.index, known.values_in)
        found = {v for item in holders for t in fields.texts_of(item) for v in known.values_in(t)}
        count = _redact_live(call, holders, backup_erasing.concealing(known), sorted(found))
    logged = (text for event in core.activity.stored() for text in fields.texts_of(event))
    if in_activity := sorted(known.values_in("\0".join(logged))):
        count += traces.redact(call, lambda e: fields.reworded(e, known.redact), in_activity)
    # In a backup, or in a row that was deleted.
    if in_bytes := _in_files(core, known).difference(found if count else ()):
        core.erasures.add(Note(secrets=sorted(in_bytes)))
    return count, bool(count or in_bytes)


def still_held(core: Core, texts: list[str], purged: list[str]) -> set[str]:
    """Those that another record holds: live, only in a backup, or in a later job than these."""
    needles, held = Needles(texts), set[str]()
    with core.library.writing:
        for item in _holding(core.library.index, needles.in_text):
            held.update(*map(needles.in_text, fields.texts_of(item)))
        for job in core.erasures.pending():
            if job.id not in purged:
                held.update(*map(needles.in_text, job.read().texts))
        index = core.library.index
        writers = {*index.catalog.tally("writer", index.catalog["present"])}
        writers.update(vars(link).get("writer", "") for link in index.links.all())
        held.update(*map(needles.in_text, (*writers, schema.CREATE)))
        held.update(text for text in texts if _ID.fullmatch(text) and index.records([text]))
    held |= traces.still_held(core, needles)
    return held | backup_erasing.still_held(core, Needles(set(texts) - held))


def still_said(core: Core, texts: list[str]) -> list[bool]:
    """For each text, whether it repeats what the pending jobs have forgotten."""
    erased = Note()
    with core.keeping():
        for job in core.erasures.pending():
            erased.absorb(job.read())
    search = search_for(core, erased)
    return [bool(search.in_document(text)) for text in texts]


def search_for(core: Core, erased: Note) -> Search:
    """Less what was lifted or remembered again since, and a mind's topics, which bind only it."""
    own = (stone.id for stone in core.tombstones.all() if not stone.only_from)
    topics = [erased.topics[name] for name in own if name in erased.topics]
    said = [text for text in erased.said if core.tombstones.covering(text, PERSON.name)]
    return Search(said, topics, rewordings=False)


def _holders(core: Core, search: Search) -> list[Json]:
    """What stays in the live store or in MACHINE.md, and still holds a forgotten text."""
    if not (search.texts or search.topics):
        return []
    with core.library.reading:
        index = core.library.index
        memories = live.suspects(index, index.catalog["present"], search)
        worded = [*memories, *index.links.triples, *index.links.proposals, *index.links.fixes]
    found = ((item, search.in_record(item)) for item in (*worded, *core.activity.stored()))
    stays = [showing.holder(item, showing.reason(hows)) for item, hows in found if hows]
    return stays + showing.in_machine_notes(core, search)


def _rewrite_live(core: Core, report: Report) -> None:
    with core.library.writing:
        report.jobs = core.erasures.seal()
        core.erasures.purger_came()
        core.library.rewrite()
        core.library.compact(core.embedder.card, core.unsaved_uses)
    swap.shred_retired(core.folder)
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


def _holding(index: Index, test: Callable[[str], object]) -> list[Record]:
    columns = [index.catalog.matching(column, test) for column in fields.WORDED[Memory]]
    rows = np.flatnonzero(np.logical_or.reduce(columns)).tolist()
    links = [link for link in index.links.all() if any(map(test, fields.texts_of(link)))]
    return [*map(index.catalog.memory, rows), *links]


def _in_files(core: Core, known: VaultValues) -> set[str]:
    needles, found = Needles(known.spellings), set[str]()
    with core.keeping():
        store = core.library.store
        for path in (swap.log_of(store.path), *backups.existing(core)):
            with suppress(FileNotFoundError):  # the log comes and goes
                found |= needles.in_file(path)
        found |= needles.in_stream(store.bytes)
    return {known.spellings[spelling] for spelling in found}
