"""Bringing a file's passages in line with the file.

A passage whose text is unchanged keeps its row, id, vector and class, and only its place is
updated. The slow work on new text is done before the writing lock is taken.
"""

import threading
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.traffic import Traffic
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.forget import job_entries
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import (
    IMPORTED,
    Document,
    Passage,
    Record,
    SearchData,
    Source,
    new_id,
    now,
)
from yantrik.memory.sources import inheritance, learning, registry
from yantrik.memory.sources.pauses import Pauses
from yantrik.memory.sources.requests import FilePart, Piece
from yantrik.memory.sources.screening import Screening
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.search_data import without_vectors
from yantrik.surface.wire import Refusal

# A purge rewrites the whole store, so in a large one, edits to files share a later purge.
_PURGE_WAITS_A_MEGABYTE, _LONGEST_PURGE_WAIT = 4.0, 3600.0
_STALE = "STALE: the memory was restarted or restored while this file was sent. Send it again."

Identity = tuple[str | bool | None, ...]


class Place(NamedTuple):
    position: int
    line: int | None
    page: int | None
    turn: int | None


@dataclass
class Reading:
    """A file whose parts are arriving."""

    document: Document
    origin: str | None  # of the store
    unmatched: dict[Identity, list[tuple[str, Place]]]  # stored passages that no part has named
    count: int = 0
    history: learning.History = field(default_factory=learning.History)

    def match(self, passage: Passage, moved: dict[str, Place]) -> bool:
        """Return whether an equal passage is stored, and note its new place if it has moved."""
        if not (equal := self.unmatched.get(_identity(passage))):
            return False
        stored_id, place = equal.pop()
        if place != _place(passage):
            moved[stored_id] = _place(passage)
        return True


@dataclass
class Batch:
    """What one call changes."""

    source: Source
    screening: Screening
    last_tombstone: str
    counts: Counter[str] = field(default_factory=Counter)
    new: list[tuple[Reading, Passage, SearchData]] = field(default_factory=list)
    moved: dict[str, Place] = field(default_factory=dict)


class Refresher:
    def __init__(
        self,
        pipeline: Pipeline,
        forgetter: Forgetter,
        activity: ActivityLog,
        pauses: Pauses,
        traffic: Traffic,
    ) -> None:
        self._pipeline, self._gate, self._forgetter = pipeline, pipeline.gate, forgetter
        self._activity, self._pauses, self._traffic = activity, pauses, traffic
        self._one_at_a_time = threading.Lock()
        self._open: dict[str, Reading] = {}  # by source, the file that has more parts to come
        self.last_busy = 0.0

    def put(
        self, call: Call, source_id: str, parts: list[FilePart], gone: list[str]
    ) -> Counter[str]:
        self._gate.refuse_in_incognito()
        with self._one_at_a_time:
            self.last_busy = time.monotonic()
            with self._gate.read_unfiltered() as view:
                source = registry.find(view, source_id)
            tombstones = self._pipeline.tombstones
            screening = Screening(tombstones, self._pipeline.files.blocklist())
            batch = Batch(source, screening, tombstones.latest)
            readings = [(self._take(batch, part), part) for part in parts]
            for reading, part in readings:
                batch.counts["fixes"] += self._learn(call, source, reading, part)
            with self._gate.write(call) as editor:
                self._commit(editor, batch, readings, gone)
            self.last_busy = time.monotonic()
        return batch.counts

    def _take(self, batch: Batch, part: FilePart) -> Reading:
        earlier = self._open.pop(batch.source.id, None)
        reading = self._begin(batch.source, part.path) if part.first else earlier
        if reading is None or reading.document.path != part.path:
            raise Refusal(_STALE)
        for piece in part.passages:
            self._traffic.give_way()
            reading.count += 1
            if piece.role and piece.at and self._pauses.covers(piece.at):
                batch.counts["kept_out"] += 1
            else:
                self._take_passage(batch, reading, _draft(batch, reading, piece, part.saved_at))
        if not part.last:
            self._open[batch.source.id] = reading
        return reading

    def _begin(self, source: Source, path: str) -> Reading:
        with self._gate.read_unfiltered() as view:
            document = view.links.document_at(source.id, path)
            stored = view.passages_of(document) if document else []
        unmatched: dict[Identity, list[tuple[str, Place]]] = {}
        for passage in sorted(stored, key=lambda passage: -passage.position):
            unmatched.setdefault(_identity(passage), []).append((passage.id, _place(passage)))
        document = document or Document(id=new_id(), source_id=source.id, path=path)
        return Reading(document, self._gate.origin, unmatched)

    def _take_passage(self, batch: Batch, reading: Reading, given: Passage) -> None:
        if reading.match(given, batch.moved):
            return
        text = batch.screening.redacted(given.text, given.heading)
        redacted = given if text == given.text else replace(given, text=text)
        if reading.match(redacted, batch.moved):
            return
        if (passage := batch.screening.admitted(redacted)) is None:
            batch.counts["kept_out"] += 1
        elif not reading.match(passage, batch.moved):
            batch.new.append((reading, passage, without_vectors(passage)))

    def _learn(self, call: Call, source: Source, reading: Reading, part: FilePart) -> int:
        reports = enumerate(part.events, part.first_event)
        learned = 0
        for number, report in reports:
            self._traffic.give_way()
            if self._pauses.covers(report.at):
                continue
            lessons = reading.history.add(call, part.format, report)
            if lessons and number >= reading.document.events:
                with self._pipeline.intake(call) as intake:
                    registry.find(intake.editor.unfiltered(), source.id)
                    learned += learning.keep(intake, self._activity, source, *lessons)
        events = max(reading.document.events, part.first_event + len(part.events))
        reading.document = replace(reading.document, events=events)
        return learned

    def _commit(
        self,
        editor: Editor,
        batch: Batch,
        readings: list[tuple[Reading, FilePart]],
        gone: list[str],
    ) -> None:
        self._gate.refuse_in_incognito()
        view = editor.unfiltered()
        registry.find(view, batch.source.id)  # it may have been removed meanwhile
        if any(reading.origin != self._gate.origin for reading, _ in readings):
            raise Refusal(_STALE)
        added = inheritance.with_chosen_classes(
            view, self._pipeline.classifier.log, batch.source, self._final(batch)
        )
        ended = (reading for reading, part in readings if part.last and not part.failed)
        unnamed = [one for r in ended for equal in r.unmatched.values() for one, _ in equal]
        removed: list[Record] = list(map(view.memory, view.rows_of(unnamed).values()))
        for document in filter(None, (view.links.document_at(batch.source.id, p) for p in gone)):
            removed += [document, *view.passages_of(document)]
        change = self._forgetter.plan_removal(editor, removed).change() if removed else Change()
        change.added += added
        change.updated += _at_their_places(view, batch.moved)
        change.saved += [_document(batch, reading, part) for reading, part in readings]
        batch.counts["added"] = len(added)
        batch.counts["redacted"] = sum("[redacted: " in passage.text for passage, _ in added)
        batch.counts["removed"] = sum(isinstance(item, Passage) for item in removed)
        self._store(editor, change)
        if added or removed:
            editor.record((batch.source.id, "source refreshed"))

    def _final(self, batch: Batch) -> list[tuple[Passage, SearchData]]:
        """Apply the vault, and any tombstone that was made since the passages were screened."""
        passages = self._pipeline.vault.records([passage for _, passage, _ in batch.new])
        is_screened, final = batch.last_tombstone == self._pipeline.tombstones.latest, []
        for (reading, given, data), redacted in zip(batch.new, passages, strict=True):
            passage = redacted if is_screened else batch.screening.admitted(redacted)
            if passage is given:
                final.append((given, data))
            elif passage and not reading.match(passage, batch.moved):
                final.append((passage, without_vectors(passage)))
        return final

    def _store(self, editor: Editor, change: Change) -> None:
        if not change.removed:
            editor.commit_unaudited(change)
            return
        megabytes = self._gate.path.stat().st_size >> 20
        patience = min(megabytes * _PURGE_WAITS_A_MEGABYTE, _LONGEST_PURGE_WAIT)
        with self._forgetter.jobs.adding(job_entries.of_removal(change.removed), patience):
            editor.commit_unaudited(change)


def _draft(batch: Batch, reading: Reading, piece: Piece, saved_at: float) -> Passage:
    source, label, recorded_at = batch.source, batch.screening.label, now()
    at = round(min(piece.at or saved_at or recorded_at, recorded_at), 6)
    return Passage(
        id=new_id(),
        text=piece.text,
        kind="passage",
        type="episodic" if piece.role else "semantic",
        domain="general",
        importance=0.5,
        namespace=source.namespace,
        writer=IMPORTED,
        at=at,
        event_start=at,
        event_end=at,
        recorded_at=recorded_at,
        project=source.project or piece.project,
        session=label(piece.session),
        ref=label(piece.ref),
        source_id=source.id,
        document=reading.document.id,
        position=reading.count,
        line=piece.line,
        page=piece.page,
        heading=label(piece.heading),
        role=piece.role,
        turn=piece.turn,
        is_code=piece.is_code,
    )


def _document(batch: Batch, reading: Reading, part: FilePart) -> Document:
    """The stamp is saved with the last part, so an interrupted file is read again."""
    known = reading.document
    return replace(
        known,
        format=part.format or known.format,
        stamp=part.stamp if part.last else "",
        disk=part.disk,
        folder=part.folder or known.folder,
        problem=batch.screening.label(part.problem),
    )


def _at_their_places(view: UnfilteredView, moved: dict[str, Place]) -> Iterable[Passage]:
    for passage in map(view.memory, view.rows_of(list(moved)).values()):
        if isinstance(passage, Passage):
            yield replace(passage, **moved[passage.id]._asdict())


def _identity(passage: Passage) -> Identity:
    labels = passage.heading, passage.role, passage.session, passage.ref, passage.project
    return passage.text, passage.is_code, *labels


def _place(passage: Passage) -> Place:
    return Place(passage.position, passage.line, passage.page, passage.turn)
