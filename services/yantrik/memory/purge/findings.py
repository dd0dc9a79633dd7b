"""Going through a backup for what was forgotten or is secret."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import numpy as np

from yantrik.memory.access.hashes import Marks
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.core import Core
from yantrik.memory.forget import plan as plans
from yantrik.memory.forget.job_notes import note_of_redaction, note_of_removal
from yantrik.memory.forget.plan import Plan, Records, Request
from yantrik.memory.ingest.pipeline import derive
from yantrik.memory.model import metadata
from yantrik.memory.model.fields import Record
from yantrik.memory.model.links import Links
from yantrik.memory.model.records import Change, Fix, Memory, Proposal, Triple
from yantrik.memory.storage.repository import Library
from yantrik.memory.storage.store.database import Store
from yantrik.purge.jobs import Note

Redact = Callable[[Sequence[Record]], Sequence[Record]]

_BATCH = 2000


@dataclass(frozen=True)
class Wanted:
    """Which records of a backup may stay. One that is live always does."""

    live: set[str]
    live_metadata: dict[str, str]
    tombstones: Tombstones
    marks: tuple[Marks, ...]
    ids: set[str]

    @classmethod
    def now(cls, core: Core, erased: Note | None = None) -> "Wanted":
        erased, tombstones = erased or Note(), core.tombstones
        with core.library.reading:
            catalog, links = core.library.index.catalog, core.library.index.links
            live = catalog.ids() | {link.id for link in links.all()}
            rows = np.flatnonzero(catalog.matching("metadata", bool)).tolist()
            packed = {catalog.id(row): catalog["metadata"][row] for row in rows}
        marks = tombstones.marks, tombstones.with_topics(erased.topics)
        return cls(live, packed, tombstones, marks, set(erased.ids))

    def refuses(self, item: Record) -> bool:
        if item.id in self.live:
            return False
        if item.id in self.ids:
            return True
        if isinstance(item, Proposal):
            return self._rules_out(item.text or "", item.writer)
        if not isinstance(item, Memory | Triple | Fix):
            return False
        return any(self.tombstones.covers(item, marks) for marks in self.marks)

    def without_old_metadata(self, item: Record) -> Record:
        """A live memory's earlier metadata may repeat something forgotten."""
        if not (isinstance(item, Memory) and item.metadata and item.id in self.live):
            return item
        if (current := self.live_metadata.get(item.id)) == item.metadata:
            return item
        dropped = {*metadata.strings(item.metadata)} - {*metadata.strings(current)}
        repeats = any(self._rules_out(text, item.writer) for text in dropped)
        return replace(item, metadata=current) if repeats else item

    def _rules_out(self, text: str, writer: str) -> bool:
        return any(s.binds(writer) for marks in self.marks for s in marks.covering(text, writer))


@dataclass
class Findings:
    plan: Plan = field(default_factory=Plan)
    redacted: list[tuple[Record, Record]] = field(default_factory=list)  # before, and after
    only_here: list[Record] = field(default_factory=list)  # they stay, and are not live

    def __bool__(self) -> bool:
        return bool(self.removed or self.redacted)

    @property
    def removed(self) -> list[Record]:
        return [*self.plan.memories, *self.plan.links]

    def note(self) -> Note:
        note = note_of_removal(self.removed)
        note.absorb(note_of_redaction(self.redacted))
        return note

    def change(self, core: Core) -> Change:
        """A redacted memory is put in afresh: its terms and vectors must not tell of the secret."""
        change = self.plan.change()
        for old, new in self.redacted:
            if isinstance(new, Memory):
                new = new if new.text == vars(old)["text"] else replace(new, salt=None)
                change.removed.append(old)
                change.added.append((new, derive(core, new, core.embedder.passages(new.text))))
            else:
                change.saved.append(new)
        # As redacted, since an update writes some of a memory's words again.
        clean = {memory.id: memory for memory, _ in change.added}
        change.updated = [_placed_like(clean.get(m.id, m), m) for m in change.updated]
        return change

    def take_redactions(self, items: Sequence[Record], redact: Redact) -> None:
        pairs = zip(items, redact(items), strict=True)
        self.redacted += [(old, new) for old, new in pairs if new is not old]


def cleanse(core: Core, incoming: Library) -> int:
    """Take out what was forgotten and the vault's values. A purge then clears their bytes."""
    found = examine(
        incoming.store,
        Wanted.now(core),
        core.concealer.records if core.concealer.active else None,
    )
    if found:
        core.erasures.add(found.note())
        incoming.commit(found.change(core))
    return found.note().counts.get("memories", 0)


def examine(store: Store, wanted: Wanted, redact: Redact | None) -> Findings:
    """For a store that is not the live one."""
    found, links, refused = Findings(), Links(), dict[Record, str]()
    superseded: list[Memory] = []
    records = chain(store.memories(lambda _: True), store.links())
    while batch := list(islice(records, _BATCH)):
        for item in batch:
            if not isinstance(item, Memory):
                links.save(item)
            elif item.superseded_by:
                superseded.append(item)
        refused |= dict.fromkeys(filter(wanted.refuses, batch), "forgotten")
        found.only_here += [item for item in batch if item.id not in wanted.live]
        clean: Sequence[Record] = list(map(wanted.without_old_metadata, batch))
        pairs = zip(batch, redact(clean) if redact else clean, strict=True)
        found.redacted += [(old, new) for old, new in pairs if new is not old]
    if refused:
        found.plan = plans.make(_records(store, superseded, links), _request(wanted, refused))
    gone = {item.id for item in found.removed}
    found.only_here = [item for item in found.only_here if item.id not in gone]
    found.redacted = [(old, new) for old, new in found.redacted if old.id not in gone]
    return found


def _records(store: Store, superseded: list[Memory], links: Links) -> Records:
    earlier: dict[str | None, list[Memory]] = {}
    for memory in superseded:
        earlier.setdefault(memory.superseded_by, []).append(memory)
    successors = {memory.id: memory for memory in store.memories(earlier.__contains__)}
    return Records(successors.get, lambda memory_id: earlier.get(memory_id, ()), links)


def _request(wanted: Wanted, refused: dict[Record, str]) -> Request:
    """The person forgets a memory with all its corrections, also those that a restore undid."""
    stones = wanted.tombstones.all()
    whole = {
        i
        for stone in stones
        if stone.subject == "memory" and not stone.only_from
        for i in stone.ids
    }
    staying = wanted.live.union(*(stone.spared for stone in stones))
    return Request(chosen=refused, whole=whole, keeps=staying.__contains__)


def _placed_like(memory: Memory, other: Memory) -> Memory:
    place = ("superseded_by", "superseded_at", "valid_until")
    return replace(memory, **{name: vars(other)[name] for name in place})
