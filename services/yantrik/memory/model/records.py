"""What the memory service keeps. Times are seconds since the epoch."""

import hashlib
import secrets
import time
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, cast

from yantrik.policy.rights import CLASSES

Kind = Literal["user", "note", "decision", "insight", "preference", "identity", "file_edit"]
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
FixOutcome = Literal["worked", "did_not_work", "unverified"]
Verdict = Literal["update", "merge", "distinct"]
StepOutcome = Literal["applied", "held", "distinct"]

IMPORTED = "import"  # the writer of what came from a file
MAX_TEXT_BYTES = 64 << 10
PROMPT_SOURCE = "prompt"  # of a memory that a hook made of a prompt
SUMMARY_SOURCE = "session_summary"
MERGE_SOURCE = "consolidation"  # of a memory that was written to replace two
DAY = 86400.0


class KindRules(NamedTuple):
    max_characters: int
    importance: float
    stale_days: int


KINDS: dict[str, KindRules] = {
    "user": KindRules(MAX_TEXT_BYTES, 0.5, 365),
    "note": KindRules(800, 0.5, 180),
    "decision": KindRules(500, 0.7, 365),
    "insight": KindRules(500, 0.6, 180),
    "preference": KindRules(500, 0.7, 365),
    "identity": KindRules(500, 0.9, 1095),
    "file_edit": KindRules(500, 0.2, 30),
}


def highest(*sensitivities: str) -> Sensitivity:
    """Join classes: ("private", "health") gives "health+private". Other words are ignored."""
    given = {name for sensitivity in sensitivities for name in sensitivity.split("+")}
    return cast(Sensitivity, "+".join(c for c in CLASSES if c in given) or "ordinary")


def now() -> float:
    """Whole microseconds, so that a time survives a trip through ISO 8601."""
    return round(time.time(), 6)


def new_id() -> str:
    return secrets.token_hex(8)


def derived_id(*parts: str) -> str:
    """The same id for the same parts, so that recording a thing twice keeps one."""
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, kw_only=True)
class Memory:
    id: str
    text: str
    kind: Kind
    type: Type
    domain: str
    importance: float
    namespace: str
    writer: str
    at: float  # when it was said, and so true from
    event_start: float  # when what it tells of happened
    event_end: float
    recorded_at: float
    sensitivity: Sensitivity = "ordinary"
    provisional: bool = False  # drawn from a summary, and not yet vouched for
    subtype: str | None = None  # the writer's own word for its type
    source: str | None = None  # where the writer says that it came from
    metadata: str | None = None  # a JSON object
    retry_key: str | None = None  # a hash of the writer's idempotency key
    project: str | None = None
    session: str | None = None
    ref: str | None = None
    file: str | None = None
    file_hash: str | None = None
    valid_until: float | None = None  # when it stopped being true
    superseded_by: str | None = None
    superseded_at: float | None = None  # when that was recorded
    restated_at: float | None = None  # when it was last said again while disputed or stale
    confirmed_at: float | None = None
    salt: str | None = None  # ties the text to its entry in the witness log
    used_at: float | None = None
    uses: int = 0

    @property
    def last_said(self) -> tuple[float, float]:
        """Orders the two sides of a conflict."""
        return max(self.at, self.restated_at or self.at), self.recorded_at


@dataclass(frozen=True)
class Derived:
    """What is computed from a memory once and stored beside it, so that starting is quick."""

    digest: int
    terms: bytes
    model: str
    vectors: bytes


@dataclass(frozen=True, kw_only=True)
class Triple:
    id: str
    subject: str
    predicate: str
    object: str
    memory_id: str | None
    namespace: str
    writer: str
    recorded_at: float
    sensitivity: Sensitivity = "ordinary"

    @property
    def text(self) -> str:
        return f"{self.subject} {self.predicate} {self.object}"


@dataclass(frozen=True, kw_only=True)
class Conflict:
    id: str
    a: str  # the older side, when the conflict was found
    b: str
    reason: str
    detected_at: float
    resolution: Resolution | None = None
    resolved_at: float | None = None


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """What an agent would like the person to do: settle a conflict, change MACHINE.md, forget."""

    id: str
    writer: str
    recorded_at: float
    conflict_id: str | None = None
    resolution: Resolution | None = None
    text: str | None = None  # a rewrite, a new MACHINE.md, or a topic to forget
    based_on: str | None = None  # the hash of the MACHINE.md that `text` would replace
    memory_id: str | None = None  # of a memory to forget

    @property
    def is_to_forget(self) -> bool:
        return self.conflict_id is None and self.based_on is None


@dataclass(frozen=True, kw_only=True)
class Consolidation:
    """A verdict on two related memories, and what came of it. It holds no text."""

    id: str
    a: str  # the older
    b: str
    verdict: Verdict
    outcome: StepOutcome
    successor: str | None = None  # what supersedes the losers, until the step is undone
    recorded_at: float
    undone_at: float | None = None

    @property
    def losers(self) -> list[str]:
        return [side for side in (self.a, self.b) if self.successor not in (None, side)]

    @property
    def merged(self) -> str | None:
        """The memory that this step wrote."""
        return None if self.successor in (self.a, self.b) else self.successor


@dataclass(frozen=True, kw_only=True)
class Fix:
    """One thing that was tried against an error, and what came of it."""

    id: str
    error: str  # its telling lines
    attempt: str  # a step a line
    command: str | None = None  # the one that failed
    committed: str | None = None  # the commit that holds its edits, with its subject
    outcome: FixOutcome = "unverified"  # the last known one
    attempts: int = 0
    successes: int = 0
    failures: int = 0
    namespace: str
    project: str | None
    writer: str
    recorded_at: float
    tried_at: float
    sensitivity: Sensitivity = "ordinary"

    @property
    def text(self) -> str:
        return f"{self.error}\n{self.attempt}"


@dataclass(frozen=True, kw_only=True)
class Activity:
    """One captured event. These are kept apart from the store."""

    id: str
    kind: str
    at: float
    writer: str
    namespace: str
    sensitivity: Sensitivity = "ordinary"
    session: str = ""
    project: str = ""
    folder: str = ""
    text: str = ""
    status: int | None = None  # of a command, if known
    error: str = ""
    seconds: float | None = None
    hash: str | None = None  # of an edited file, or the id of a commit
    added: int | None = None
    removed: int | None = None


Link = Triple | Conflict | Proposal | Fix | Consolidation


@dataclass
class Change:
    """One transaction."""

    added: list[tuple[Memory, Derived]] = field(default_factory=list)
    updated: list[Memory] = field(default_factory=list)
    rederived: dict[str, Derived] = field(default_factory=dict)
    terms: dict[str, bytes] = field(default_factory=dict)  # by id; search needs a reindex after it
    saved: list[Link] = field(default_factory=list)
    removed: list[Memory | Link] = field(default_factory=list)
    checked_through: int | None = None

    def __bool__(self) -> bool:
        return any(vars(self).values())
