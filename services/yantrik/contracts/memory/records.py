"""The memory's records as callers see them. Times are in ISO 8601."""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

Kind = Literal["user", "note", "decision", "insight", "preference", "identity", "file_edit"]
StoredKind = Literal[Kind, "passage"]
Type = Literal["semantic", "episodic", "procedural"]
Sensitivity = Literal[
    "ordinary",
    "health",
    "finance",
    "private",
    "health+finance",
    "health+private",
    "finance+private",
    "health+finance+private",
]
Resolution = Literal["keep_a", "keep_b", "keep_both", "rewrite"]
DecisionKind = Literal["settled", "corrected", "classed", "paired", "accepted", "declined"]
FixOutcome = Literal["worked", "did_not_work", "unverified"]
Verdict = Literal["update", "merge", "distinct"]
StepOutcome = Literal["applied", "held", "distinct"]


class Citation(TypedDict):
    """Where a passage stands."""

    id: str
    """The source's."""
    path: str
    line: NotRequired[int]
    page: NotRequired[int]
    heading: NotRequired[str]
    role: NotRequired[str]
    """Who said a turn: user or assistant."""


def cited(place: Mapping[str, Any]) -> str:
    """Spell a citation, as "/notes/car.md:12" or "/papers/lease.pdf, page 3"."""
    if "page" in place:
        return f"{place['path']}, page {place['page']}"
    return f"{place['path']}:{place['line']}" if "line" in place else str(place["path"])


class ShownMemory(TypedDict):
    id: str
    text: str
    kind: StoredKind
    type: Type
    domain: str
    importance: float
    namespace: str
    writer: str
    at: str
    """When it was said, and so true from."""
    event_start: str
    """When the event that it describes happened."""
    event_end: str
    recorded_at: str
    sensitivity: Sensitivity
    provisional: bool
    subtype: str | None
    source: str | Citation | None
    """For a memory, what its writer gave. For a passage, its place."""
    drawn_from: str | None
    """The id of the passage in which the person said this."""
    metadata: dict[str, Any] | None
    project: str | None
    branch: str | None
    """The git branch that it was decided on, until that is merged."""
    session: str | None
    ref: str | None
    file: str | None
    file_hash: str | None
    valid_until: str | None
    """When it stopped being true."""
    superseded_by: str | None
    superseded_at: str | None
    restated_at: str | None
    confirmed_at: str | None
    used_at: str | None
    uses: int
    trust: float
    flags: list[str]
    disputed_by: list[str]
    """The ids of the memories that it is in open conflict with."""


class ShownHit(ShownMemory):
    score: float
    why: list[str]
    """The signals that add up to the score, largest first."""
    earlier: bool
    """True if a newer memory has changed what this one says."""


class ShownTriple(TypedDict):
    id: str
    subject: str
    predicate: str
    object: str
    memory_id: str | None
    namespace: str
    writer: str
    recorded_at: str
    sensitivity: Sensitivity


class ShownProposal(TypedDict):
    id: str
    writer: str
    recorded_at: str
    conflict_id: str | None
    resolution: Resolution | None
    text: str | None
    based_on: str | None
    memory_id: str | None


class Sides(TypedDict):
    a: ShownMemory
    """The older one."""
    b: ShownMemory


class ShownConflict(TypedDict):
    id: str
    a: str
    b: str
    reason: str
    detected_at: str
    resolution: Resolution | None
    resolved_at: str | None
    memories: Sides
    proposals: list[ShownProposal]


class FixCounts(TypedDict):
    id: str
    attempts: int
    successes: int
    failures: int


class ShownFix(FixCounts):
    fix: NotRequired[str]
    tried: NotRequired[str]
    """In place of `fix` if it did not work, so that no client takes it for advice."""
    patch: NotRequired[str]
    """The diffs of its edits."""
    error: str
    command: str | None
    project: str | None
    namespace: str
    writer: str
    commit: str | None
    at: str
    match: Literal["same", "similar"] | None
    other_project: bool


class ShownActivity(TypedDict):
    id: str
    kind: str
    at: str
    writer: str
    namespace: str
    sensitivity: Sensitivity
    session: str
    project: str
    folder: str
    text: str
    status: int | None
    error: str
    seconds: float | None
    hash: str | None
    added: int | None
    removed: int | None
    diff: str
    branch: str


class TreeHead(TypedDict):
    size: int
    root: str
    root_signature: str
    public_key: str


class Proof(TreeHead):
    format: int
    text: str
    salt: str
    at: str
    signature: str
    index: int
    path: list[str]


class Read(TypedDict):
    """The base of every result that incognito empties."""

    incognito: bool
