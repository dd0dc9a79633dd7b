"""The results of the memory's actions that search and browse."""

from typing import NotRequired

from typing_extensions import TypedDict

from yantrik.contracts.memory.records import (
    Proof,
    Read,
    ShownActivity,
    ShownFix,
    ShownHit,
    ShownMemory,
    ShownTriple,
)


class WorkingItem(TypedDict):
    text: str
    session: str | None
    at: str


class Recalled(Read):
    hits: list[ShownHit]
    triples: list[ShownTriple]
    working: list[WorkingItem]
    reranked: bool
    handoff: NotRequired[str]
    """The briefing on the project, if the query asks where work was left off."""


class Confidence(TypedDict):
    evidence: dict[str, float]
    confidence: float
    """The chance that the hit answers the question."""
    readable: bool
    """False if the model cannot read the question or the hit."""


class Replaced(TypedDict):
    id: str
    text: str
    at: str


class Answer(ShownHit, Confidence):
    confident: bool
    replaces: Replaced | None
    """The earlier fact, if this one was chosen over it in a conflict."""


class Answers(Read):
    hits: list[Answer]
    confident: bool
    handoff: NotRequired[str]


class Briefing(Read):
    text: str
    warnings: list[str]
    machine_notes: NotRequired[str]


class DigestItem(TypedDict):
    id: str
    at: str
    writer: str
    flags: list[str]
    text: str


class DigestConflict(TypedDict):
    id: str
    a: str
    b: str
    older: str
    newer: str


class DigestUrge(TypedDict):
    id: str
    text: str


class Digest(Read):
    recent: list[DigestItem]
    decisions: list[DigestItem]
    stale: list[DigestItem]
    conflicts: list[DigestConflict]
    gaps: list[str]
    urges: list[DigestUrge]


class Memories(Read):
    memories: list[ShownMemory]
    total: int


class MarkedHit(ShownHit):
    excerpt: list[str]
    """The text around the match, in pieces. Every second one is a word of the query."""


class Browsed(Read):
    memories: list[MarkedHit | ShownMemory]
    total: int
    more: NotRequired[bool]
    """Whether the query has more hits than `limit`."""
    completed: NotRequired[list[str]]
    """The words that the query's half-typed last word was taken for."""


class MemoryWithTriples(ShownMemory):
    triples: list[ShownTriple]


class VisibleIds(TypedDict):
    ids: list[str]


class History(TypedDict):
    revisions: list[ShownMemory]


class Inspected(History):
    triples: list[ShownTriple]


class Provenance(History):
    memory: MemoryWithTriples
    proof: Proof | None


class Stats(Read):
    active: int
    superseded: int
    triples: int
    open_conflicts: int
    kinds: dict[str, int]
    namespaces: dict[str, int]
    embedder: str
    awaiting_vectors: int


class Triples(Read):
    triples: list[ShownTriple]
    total: int


class Events(Read):
    events: list[ShownActivity]
    total: int


class Fixes(Read):
    worked: list[ShownFix]
    did_not_work: list[ShownFix]
    unverified: list[ShownFix]
    in_other_projects: int


class FixesForError(Fixes):
    error: str
    """The lines of the given error that were looked up."""


class Facets(TypedDict):
    writer: dict[str, int]
    project: dict[str, int]
    kind: dict[str, int]
    namespace: dict[str, int]
    domain: dict[str, int]
    sensitivity: dict[str, int]


class Bar(TypedDict):
    since: str
    until: str
    count: int


class Timeline(TypedDict):
    unit: str
    bars: list[Bar]


class Node(TypedDict):
    key: str
    name: str
    match: bool


_Ends = TypedDict("_Ends", {"from": str, "to": str})


class Edge(ShownTriple, _Ends):
    pass


class Graph(Read):
    nodes: list[Node]
    edges: list[Edge]
    more: bool


class GraphMemories(Memories):
    source: str | None


class ReadRecord(TypedDict):
    id: str
    record: str
    text: str


class RecentRead(TypedDict):
    mind: str
    at: str
    action: str
    total: int
    records: list[ReadRecord]


class RecentReads(Read):
    reads: list[RecentRead]


class Noise(TypedDict):
    captures: list[ShownMemory]
    total: int
