"""Going through a store, live or not, for what must not be in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from yantrik.erasure.jobs import Note
from yantrik.memory import revisions
from yantrik.memory.consolidation import merges
from yantrik.memory.core import Core
from yantrik.memory.erasures import note_of_redaction, note_of_removal
from yantrik.memory.index.links import Links
from yantrik.memory.library import Library
from yantrik.memory.pipeline import derive
from yantrik.memory.records import MERGE_SOURCE, Change, Fix, Memory, Proposal, Triple
from yantrik.memory.scrubbing import Record
from yantrik.memory.store.database import Store
from yantrik.memory.tombstones import Tombstones

Redact = Callable[[Sequence[Record]], Sequence[Record]]

_BATCH = 2000


@dataclass(frozen=True)
class Wanted:
    """Which records of a backup may stay. One that is live always does."""

    live: set[str]
    tombstones: Tombstones
    ids: set[str]

    @classmethod
    def now(cls, core: Core, erased: Note | None = None) -> "Wanted":
        erased = erased or Note()
        with core.library.reading:
            index = core.library.index
            live = index.catalog.ids() | {link.id for link in index.links.all()}
        return cls(live, core.tombstones, set(erased.ids))

    def refuses(self, item: Record) -> bool:
        if item.id in self.live:
            return False
        if item.id in self.ids:
            return True
        if isinstance(item, Proposal):
            stones = self.tombstones.covering(item.text or "", item.writer)
            return any(stone.binds(item.writer) for stone in stones)
        return isinstance(item, Memory | Triple | Fix) and self.tombstones.covers(item)


@dataclass
class Findings:
    removed: list[Record] = field(default_factory=list)
    redacted: list[tuple[Record, Record]] = field(default_factory=list)  # before, and after
    unmerged: list[Memory] = field(default_factory=list)  # current again, as their merge goes

    def __bool__(self) -> bool:
        return bool(self.removed or self.redacted)

    def note(self) -> Note:
        note = note_of_removal(self.removed)
        note.absorb(note_of_redaction(self.redacted))
        return note

    def change(self, core: Core) -> Change:
        """A redacted memory is put in afresh: its terms and vectors must not tell of the secret."""
        change = Change(removed=list(self.removed))
        for old, new in self.redacted:
            if isinstance(new, Memory):
                new = new if new.text == vars(old)["text"] else replace(new, salt=None)
                change.removed.append(old)
                change.added.append((new, derive(core, new, core.embedder.passages(new.text))))
            else:
                change.saved.append(new)
        # As redacted, since an update writes some of a memory's words again.
        clean = {memory.id: memory for memory, _ in change.added}
        change.updated += [revisions.reinstate(clean.get(m.id, m)) for m in self.unmerged]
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
    found, links = Findings(), Links()
    memories = store.memories(lambda memory_id: bool(redact) or memory_id not in wanted.live)
    while batch := list(islice(memories, _BATCH)):
        _sift(found, batch, wanted.refuses, redact)
    for link in (stored := list(store.links())):
        links.save(link)
    _follow_corrections(store, links, wanted, found)
    _unmerge(store, links, wanted, found)
    resting = {link for memory in found.removed for link in links.resting_on(memory.id)}
    _sift(found, stored, lambda link: link in resting or wanted.refuses(link), redact)
    return found


def _follow_corrections(store: Store, links: Links, wanted: Wanted, found: Findings) -> None:
    """The person forgets a memory with all its revisions, also those that a restore had undone."""
    stones = (s for s in wanted.tombstones.all() if s.subject == "memory" and not s.only_from)
    whole = {memory_id for stone in stones for memory_id in stone.ids}
    gone = [item for item in found.removed if isinstance(item, Memory) and item.id in whole]
    taken = {item.id for item in found.removed}
    while successors := {
        memory.superseded_by
        for memory in gone
        if memory.superseded_by
        and memory.superseded_by not in taken
        and memory.superseded_by not in wanted.live
        and not revisions.outvoted(links, memory)
    }:
        gone = [m for m in store.memories(successors.__contains__) if m.source != MERGE_SOURCE]
        taken.update(memory.id for memory in gone)
        found.removed += gone
    found.redacted = [(old, new) for old, new in found.redacted if old.id not in taken]


def _unmerge(store: Store, links: Links, wanted: Wanted, found: Findings) -> None:
    """A merge goes with its side, also one that was undone before the side was forgotten."""
    gone = [item for item in found.removed if isinstance(item, Memory)]
    if not any(memory.superseded_by or memory.source == MERGE_SOURCE for memory in gone):
        return
    linked = {
        memory.id: memory
        for memory in store.memories(lambda _: True)
        if memory.superseded_by or memory.source == MERGE_SOURCE
    }
    going = [m for m in merges.made_from(gone, linked.get, links) if m.id not in wanted.live]
    gone += going
    ids, ended = {memory.id for memory in gone}, merges.ended(gone)
    found.removed += going
    found.redacted = [(old, new) for old, new in found.redacted if old.id not in ids]
    found.unmerged = [m for m in linked.values() if m.superseded_by in ended and m.id not in ids]


def _sift(
    found: Findings,
    items: Sequence[Record],
    refuses: Callable[[Record], bool],
    redact: Redact | None,
) -> None:
    kept: list[Record] = []
    for item in items:
        (found.removed if refuses(item) else kept).append(item)
    if redact:
        found.take_redactions(kept, redact)
