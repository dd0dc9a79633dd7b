"""Going through a backup for what was forgotten or is secret."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Self

from yantrik.memory.access.gate import Gate
from yantrik.memory.access.hashes import TombstoneMatcher
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.forget import job_entries
from yantrik.memory.forget.plan import Plan, Records, Request, make_plan
from yantrik.memory.model import metadata
from yantrik.memory.model.change import Change
from yantrik.memory.model.lineage import Lineage
from yantrik.memory.model.links import Links
from yantrik.memory.model.records import Classed, Memory, Proposal, Record, Source
from yantrik.memory.storage.search_data import search_data
from yantrik.models.runtime import Embedder
from yantrik.purge.jobs import JobEntry

Redact = Callable[[Sequence[Record]], Sequence[Record]]

_BATCH = 2000


@dataclass(frozen=True)
class Screen:
    """Decides which records of a backup may stay. One that is in the live store always does."""

    live: set[str]
    live_metadata: dict[str, str]
    tombstones: Tombstones
    matchers: tuple[TombstoneMatcher, ...]
    purged_ids: set[str]

    @classmethod
    def of(cls, gate: Gate, tombstones: Tombstones, purged: JobEntry) -> Self:
        with gate.read_unfiltered() as view:
            live = view.ids() | {link.id for link in view.links.all()}
            rows = view.rows(view.matching("metadata", bool))
            ids = map(view.id_at, rows.tolist())
            packed = dict(zip(ids, view.values("metadata", rows), strict=True))
        matchers = tombstones.matcher, tombstones.with_topics(purged.topics)
        return cls(live, packed, tombstones, matchers, set(purged.ids))

    def refuses(self, item: Record) -> bool:
        if item.id in self.live:
            return False
        if item.id in self.purged_ids or self._went_with_its_source(item):
            return True
        if isinstance(item, Proposal):
            return self._rules_out(item.text or "", item.writer)
        return isinstance(item, Classed) and any(
            self.tombstones.covers(item, m) for m in self.matchers
        )

    def without_old_metadata(self, item: Record) -> Record:
        """Give a backup's memory its live metadata, if the old one repeats something forgotten."""
        if not (isinstance(item, Memory) and item.metadata and item.id in self.live):
            return item
        if (current := self.live_metadata.get(item.id)) == item.metadata:
            return item
        removed = {*metadata.strings(item.metadata)} - {*metadata.strings(current)}
        repeats = any(self._rules_out(text, item.writer) for text in removed)
        return replace(item, metadata=current) if repeats else item

    def request(self, refused: list[Record]) -> Request:
        """Return the request to forget these. What the person forgot takes its corrections too."""
        every = self.tombstones.all()
        by_id = {i for t in every if t.subject == "memory" and not t.only_from for i in t.ids}
        staying = self.live.union(*(tombstone.spared for tombstone in every))
        return Request(
            chosen=dict.fromkeys(refused, "forgotten"),
            with_corrections=by_id,
            keeps=staying.__contains__,
        )

    def _went_with_its_source(self, item: Record) -> bool:
        source_id = item.id if isinstance(item, Source) else vars(item).get("source_id")
        return source_id in self.tombstones.matcher.ids

    def _rules_out(self, text: str, writer: str) -> bool:
        return any(
            t.applies_to(writer)
            for matcher in self.matchers
            for t in matcher.covering(text, writer)
        )


@dataclass
class Findings:
    """What must be removed from one store, and what must be redacted in it."""

    plan: Plan = field(default_factory=Plan)
    redacted: list[tuple[Record, Record]] = field(default_factory=list)  # before, and after
    only_here: list[Record] = field(default_factory=list)  # they stay, and are not live

    def __bool__(self) -> bool:
        return bool(self.removed or self.redacted)

    @property
    def removed(self) -> list[Record]:
        return [*self.plan.memories, *self.plan.links]

    def add_redactions(self, before: Sequence[Record], after: Sequence[Record]) -> None:
        self.redacted += [
            (old, new) for old, new in zip(before, after, strict=True) if new is not old
        ]

    def entry(self) -> JobEntry:
        entry = job_entries.of_removal(self.removed)
        entry.absorb(job_entries.of_redaction(self.redacted))
        return entry

    def change(self, embedder: Embedder) -> Change:
        """Return the change. A redacted memory is added anew, with new terms and vectors."""
        change = self.plan.change()
        for old, new in self.redacted:
            if isinstance(new, Memory):
                new = new if new.text == vars(old)["text"] else replace(new, salt=None)
                change.removed.append(old)
                change.added.append((new, search_data(embedder, new)))
            else:
                change.saved.append(new)
        # An update writes some of a memory's words again, so it must have the redacted ones.
        redacted = {memory.id: memory for memory, _ in change.added}
        change.updated = [_with_succession_of(redacted.get(m.id, m), m) for m in change.updated]
        return change


def examine(
    memories: Iterable[Memory], links: Links, screen: Screen, redact: Redact | None
) -> Findings:
    """Take a backup's records in batches, so that a large one need not be in RAM at once."""
    found, refused = Findings(), list[Record]()
    in_a_chain = {end for link in links.derivations for end in (link.parent, link.child)}
    chained: dict[str, Memory] = {}
    records = chain(memories, links.all())
    while batch := list(islice(records, _BATCH)):
        chained |= {m.id: m for m in batch if isinstance(m, Memory) and m.id in in_a_chain}
        refused += filter(screen.refuses, batch)
        found.only_here += [item for item in batch if item.id not in screen.live]
        kept = list(map(screen.without_old_metadata, batch))
        found.add_redactions(batch, redact(kept) if redact else kept)
    if refused:
        lineage = Lineage(chained.get, links.derivations)
        found.plan = make_plan(Records(lineage, links), screen.request(refused))
    gone = {item.id for item in found.removed}
    found.only_here = [item for item in found.only_here if item.id not in gone]
    found.redacted = [(old, new) for old, new in found.redacted if old.id not in gone]
    return found


def _with_succession_of(memory: Memory, other: Memory) -> Memory:
    place = ("superseded_by", "superseded_at", "valid_until")
    return replace(memory, **{name: vars(other)[name] for name in place})
