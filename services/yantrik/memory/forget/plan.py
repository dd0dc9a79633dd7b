"""Working out what is removed when something is forgotten.

Say the person forgets "I work at Calloway". The plan goes through these steps:

1. Revisions: "I work at Caloway", which that memory corrected, goes too.
2. Copies: so does "i work at calloway." in another namespace.
3. Merges: so does "I work at Calloway as a nurse", if it was merged from that copy and
   "I am a nurse". Only its exact text is blocked, so that "I am a nurse" is not.
4. Chains: "I am a nurse" is current again. So is "I work at Brightmoor", which had lost a conflict.
5. Links: the triples, conflicts, proposals and decisions on the removed memories go.
6. Sweep: a captured prompt that repeats the text goes. The person's longer memory "I work at
   Calloway, and cycle there" stays, and is listed in `holders` so that the person is told.
   A passage that repeats the text is replaced by one without that sentence.
7. Drawn memories: those that were drawn from a removed passage go.
8. Conversations: the companion's lines that rest on a removed memory or message go.

`make_plan` changes nothing and reads only its arguments. The preview, the live store, backups and
recovery all use it, and differ only in the records and the request that they give it.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from yantrik.memory.access.hashes import SWEEPING, MatchKind
from yantrik.memory.forget.matcher import RepeatFinder, TextRecord
from yantrik.memory.forget.trimming import trimmed
from yantrik.memory.model.change import Change
from yantrik.memory.model.lineage import Lineage
from yantrik.memory.model.links import Links
from yantrik.memory.model.records import (
    Activity,
    Fix,
    Link,
    Memory,
    Passage,
    Proposal,
    Record,
    Triple,
    Why,
    new_id,
)
from yantrik.memory.storage import working_memory
from yantrik.memory.storage.search_data import without_vectors
from yantrik.memory.text import wording
from yantrik.memory.text.duplicates import are_duplicates
from yantrik.memory.text.terms import normalise

Trace = Activity | working_memory.Item

_STRONGEST_FIRST: tuple[Why, ...] = ("conflict", "consolidation", "merge", "correction")
_VERBATIM = SWEEPING - {MatchKind.REWORDED}  # a rewording removes no fix or confirmed merge


@dataclass(frozen=True)
class Records:
    """One store, as the plan reads it."""

    lineage: Lineage
    links: Links
    # Returns the memories that may repeat one of the finder's texts.
    suspects: Callable[[RepeatFinder], Iterable[Memory]] = lambda _: ()
    traces: Sequence[Trace] = ()
    # Returns the memories that were drawn from the passages with these ids.
    drawn: Callable[[Collection[str]], Iterable[Memory]] = lambda _: ()
    # Returns the lines of conversations that rest on any of these ids.
    resting: Callable[[Set[str]], Iterable[Memory]] = lambda _: ()


@dataclass(frozen=True, kw_only=True)
class Request:
    """What to forget, and the limits on what may go with it."""

    chosen: Mapping[Record, str]  # each with the reason
    with_corrections: Collection[str] = ()  # ids of chosen memories whose later corrections go too
    keeps: Callable[[str], bool] = lambda _: False  # whether to spare an id that is not chosen
    may_forget: Callable[[TextRecord], bool] = lambda _: True
    topic: str = ""
    # True to look for earlier revisions and copies. False when replaying a tombstone, which lists
    # them already.
    find_related: bool = False


@dataclass
class Plan:
    # What is removed. Each memory comes with the reason.
    memories: dict[Memory, str] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)
    partial_merges: set[Memory] = field(default_factory=set)  # in `memories`, though a side stays
    incidental: set[Memory] = field(default_factory=set)  # in `memories`, with no text blocked
    remainders: list[Passage] = field(default_factory=list)  # what stays of removed passages
    # Memories whose successor is removed: they are current again, or get a new successor.
    returns: list[Memory] = field(default_factory=list)
    rewired: list[tuple[Memory, str, Why]] = field(default_factory=list)
    # What stays.
    holders: dict[TextRecord, set[MatchKind]] = field(default_factory=dict)  # they repeat a text
    kept_merges: list[Memory] = field(default_factory=list)  # although a side is removed
    refused: list[Memory] = field(default_factory=list)  # revisions that the caller may not forget
    neighbours: set[str] = field(default_factory=set)  # ids next to a removed memory in its chain

    finder: RepeatFinder = field(default_factory=lambda: RepeatFinder([]))  # of the removed texts

    @property
    def forgotten(self) -> list[Memory]:
        """The removed memories whose text is to be blocked: not the partial merges, for one."""
        spared = self.partial_merges | self.incidental
        return [memory for memory in self.memories if memory not in spared]

    def change(self) -> Change:
        change = Change(removed=[*self.memories, *self.links])
        change.added = [(passage, without_vectors(passage)) for passage in self.remainders]
        for memory in self.returns:
            change.reinstate(memory)
        for memory, successor_id, why in self.rewired:
            change.supersede(memory, successor_id, why)
        return change


def make_plan(records: Records, request: Request) -> Plan:
    planner = _Planner(records, request)
    planner.take_chosen()
    if request.find_related:
        planner.take_copies()
    planner.take_drawn()
    planner.take_merges()
    planner.take_resting()
    planner.repair_chains()
    planner.take_links()
    if request.find_related:
        planner.sweep()
    planner.take_decisions()
    return planner.plan


class _Planner:
    def __init__(self, records: Records, request: Request) -> None:
        self.plan = Plan()
        self._records, self._request, self._links = records, request, records.links
        self._lineage = records.lineage
        self._by_text: dict[str, list[str]] = {}

    def take_chosen(self) -> None:
        chosen = {m: why for m, why in self._request.chosen.items() if isinstance(m, Memory)}
        self.plan.memories |= chosen
        if self._request.topic:  # which blocks these by itself, and their stock phrases stay free
            by_words = (memory for memory, why in chosen.items() if why == "words")
            self.plan.incidental.update(one for one in by_words if isinstance(one, Passage))
            self.plan.incidental.update(m for m in chosen if isinstance(m, Passage) and m.part)
        for memory in chosen:
            self._take_revisions(
                memory, with_corrections=memory.id in self._request.with_corrections
            )

    def take_copies(self) -> None:
        """Add duplicates in any namespace or project, and provisional memories that repeat one."""
        self._search_for(self.plan.forgotten)
        for memory in filter(self._can_take, self._records.suspects(self.plan.finder)):
            is_merge = self._lineage.is_merge(memory)
            if self._is_copy(memory.text):
                self.plan.memories[memory] = "copy"
                if not is_merge:  # its sides have said other things too
                    self._take_revisions(memory, with_corrections=False)
            elif isinstance(memory, Passage):
                self._trim(memory)
            elif memory.provisional and self._repeats(memory, SWEEPING):
                self.plan.memories[memory] = "merge" if is_merge else "summary"

    def take_drawn(self) -> None:
        """Add the unconfirmed memories drawn from removed passages. A remainder gives its anew."""
        passages = {memory.id for memory in self.plan.memories if isinstance(memory, Passage)}
        for memory in self._records.drawn(passages) if passages else ():
            is_spared = self._request.find_related and self._request.keeps(memory.id)
            if memory.provisional and memory not in self.plan.memories and not is_spared:
                self.plan.memories[memory] = "drawn from a passage"
                self.plan.incidental.add(memory)

    def take_merges(self) -> None:
        """Add merges of removed memories. A confirmed or corrected one goes only if it repeats."""
        for merge in self._lineage.merges_of(self.plan.memories):
            if self._request.keeps(merge.id):
                continue
            always_goes = merge.provisional or not self._request.find_related
            if always_goes or (self._can_take(merge) and self._repeats(merge, _VERBATIM)):
                self.plan.memories[merge] = "merge"
            else:
                self.plan.kept_merges.append(merge)

    def take_resting(self) -> None:
        """Add the lines that may repeat a removed memory, and then the answers to those lines."""
        plan, request = self.plan, self._request
        while found := [
            line
            for line in self._records.resting({memory.id for memory in plan.memories})
            if line not in plan.memories and not (request.find_related and request.keeps(line.id))
        ]:
            plan.memories |= dict.fromkeys(found, "said with the companion")
            plan.incidental.update(found)
        gone = {memory.id for memory in plan.memories}
        plan.remainders = [
            r for r in plan.remainders if gone.isdisjoint((r.rests_on or "").split())
        ]

    def repair_chains(self) -> None:
        """Give each memory whose successor is removed a new successor, or make it current."""
        plan, gone = self.plan, {memory.id: memory for memory in self.plan.memories}
        for memory in gone.values():
            staying = [m for m in self._lineage.predecessors(memory.id) if m.id not in gone]
            plan.neighbours.update(filter(None, (memory.superseded_by, *(m.id for m in staying))))
            for before in staying:
                self._reconnect(before, gone)
        plan.neighbours.difference_update(gone)

    def take_links(self) -> None:
        chosen = (link for link in self._request.chosen if not isinstance(link, Memory))
        dependent = (link for m in self.plan.memories for link in self._links.depending_on(m.id))
        self.plan.links = list(dict.fromkeys([*chosen, *dependent]))

    def sweep(self) -> None:
        """Add the traces and links that repeat a removed text, and list the repeats that stay."""
        plan, links, going = self.plan, self._links, set(self.plan.links)
        chosen = [link for link in self._request.chosen if isinstance(link, Triple)]
        self._search_for([*plan.forgotten, *chosen])
        others = (m for m in self._records.suspects(self.plan.finder) if m not in plan.memories)
        candidates = (
            *others,
            *links.triples,
            *links.proposals,
            *links.fixes,
            *self._records.traces,
        )
        for item in candidates:
            if item in going or not (kinds := self.plan.finder.in_record(item)):
                continue
            if isinstance(item, Memory) or not self._is_swept(item, kinds):
                plan.holders[item] = kinds
            elif isinstance(item, Trace):
                plan.traces.append(item)
            else:
                plan.links.append(item)

    def take_decisions(self) -> None:
        """Add each decision that loses one of its proposals, since it could not be undone whole."""
        links = self._links
        closers = (link.closed_by for link in self.plan.links if isinstance(link, Proposal))
        decisions = filter(None, (links.decisions.get(one or "") for one in closers))
        going = [link for decision in decisions for link in links.with_proposals(decision)]
        self.plan.links = list(dict.fromkeys([*self.plan.links, *going]))

    def _trim(self, passage: Passage) -> None:
        if (rest := trimmed(passage, self.plan.finder.in_text)) is not passage:
            self.plan.memories[passage] = "repeats it in part" if rest else "repeats it"
            self.plan.incidental.add(passage)
            self.plan.remainders += [replace(rest, id=new_id(), judged_by=None)] if rest else []

    def _is_swept(self, item: TextRecord, kinds: set[MatchKind]) -> bool:
        if isinstance(item, Proposal) and item.closed_by:  # it is kept only for an undo
            return True
        if isinstance(item, Triple):
            return self._can_take(item) and self._is_copy(item.text)
        enough = _VERBATIM if isinstance(item, Fix) else SWEEPING
        return self._can_take(item) and (
            isinstance(item, working_memory.Item) or bool(kinds & enough)
        )

    def _take_revisions(self, start: Memory, *, with_corrections: bool) -> None:
        """Add a memory's other revisions. An old revision goes alone, unless `whole` is set."""
        waiting = [start] if with_corrections or start.superseded_by is None else []
        while waiting:
            for other in self._revisions_beside(waiting.pop()):
                if self._can_take(other):
                    self.plan.memories[other] = f"revision of {start.id[:8]}"
                    waiting.append(other)
                elif with_corrections and not self._request.may_forget(other):
                    self.plan.refused.append(other)

    def _revisions_beside(self, memory: Memory) -> list[Memory]:
        """Return the memory's correction, and what it corrected or was merged from."""
        lineage = self._lineage
        earlier = lineage.predecessors(memory.id) if self._request.find_related else ()
        found = [other for other in earlier if not lineage.lost(other)]
        later = lineage.successor(memory) if lineage.why(memory) == "correction" else None
        return [*found, later] if later else found

    def _reconnect(self, staying: Memory, gone: Mapping[str, Memory]) -> None:
        """Follow a memory's successors past those that go.

        If A lost a conflict to B, and B was corrected to C, then without B, A has lost to C.
        """
        path = [staying]
        while (successor := gone.get(path[-1].superseded_by or "")) is not None:
            if self._lineage.is_merge(successor) and not any(map(self._lineage.lost, path)):
                self.plan.partial_merges.add(successor)
            path.append(successor)
        if (after := path[-1].superseded_by) is None:
            self.plan.returns.append(staying)
        else:
            reasons = set(map(self._lineage.why, path))
            self.plan.rewired.append(
                (staying, after, next(w for w in _STRONGEST_FIRST if w in reasons))
            )

    def _search_for(self, items: Iterable[Memory | Triple]) -> None:
        items, topic = list(items), self._request.topic
        texts, topics = {item.text for item in items}, [topic] if topic else []
        if texts != self.plan.finder.texts or topics != self.plan.finder.topics:
            self.plan.finder = RepeatFinder(texts, topics)
        self._by_text = {}
        for text in {item.text for item in items if isinstance(item, Memory)}:
            self._by_text.setdefault(normalise(text), []).append(text)

    def _is_copy(self, text: str) -> bool:
        return any(are_duplicates(text, known) for known in self._by_text.get(normalise(text), ()))

    def _repeats(self, memory: Memory, kinds: frozenset[MatchKind]) -> bool:
        parts = {memory.text, *wording.sentences(memory.text)}
        return any(self.plan.finder.in_text(part) & kinds for part in parts)

    def _can_take(self, item: TextRecord) -> bool:
        stays = item in self.plan.memories or self._request.keeps(item.id)
        return not stays and self._request.may_forget(item)
