"""The records that the memory service keeps. fields.py explains the roles of their fields.

These classes define the store's tables, so a change to a field needs a new store format.
"""

import hashlib
import secrets
import time
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, cast

from yantrik.contracts.memory.records import (
    DecisionKind,
    FixOutcome,
    Resolution,
    Sensitivity,
    StepOutcome,
    StoredKind,
    Type,
    Verdict,
)
from yantrik.memory.model.fields import ID, LABEL, MUTABLE, SIDE_TEXT, TEXT, TIME
from yantrik.policy.rights import CLASSES

IMPORTED = "import"  # the writer of what came from a file
PRIVATE = "private"
PAIRED = "you paired them"  # the reason of a conflict that the person raised
SAID = "said"  # the part of an exchange that the person typed
MAX_TEXT_BYTES = 64 << 10
DAY = 86400.0

# The values of `source` that the service gives.
PROMPT_SOURCE = "prompt"
SUMMARY_SOURCE = "session_summary"
MERGE_SOURCE = "consolidation"
CONCLUSION_SOURCE = "conclusion"
DRAWN_SOURCE = "conversation"

# The `source` of what an agent chose to store with OpenClaw's tool, and that tool's own limit.
AGENT_SOURCE = "agent"
MAX_AGENT_CHARACTERS = 4000

PROMPT_IMPORTANCE = 0.2
SAMPLE_MARK = "[sample]"  # starts a sample's text, so that no agent can take it for a fact

# These hold for this machine only, and are never shown or exported.
LOCAL_FIELDS = ("stands_in", "batch", "judged_by", "followed", "stamp", "disk", "closed_by")

Why = Literal["correction", "conflict", "consolidation", "merge"]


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
    "passage": KindRules(MAX_TEXT_BYTES, 0.5, 36500),
}


def highest(*sensitivities: str) -> Sensitivity:
    """Join classes: ("private", "health") gives "health+private". Other words are ignored."""
    given = {name for sensitivity in sensitivities for name in sensitivity.split("+")}
    return cast(Sensitivity, "+".join(c for c in CLASSES if c in given) or "ordinary")


def now() -> float:
    """Return the time in whole microseconds, so that it survives a trip through ISO 8601."""
    return round(time.time(), 6)


def new_id() -> str:
    return secrets.token_hex(8)


def derived_id(*parts: str) -> str:
    """Return the same id for the same parts, so that recording a thing twice keeps one."""
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, kw_only=True)
class Memory:
    id: Annotated[str, ID]
    text: Annotated[str, TEXT]
    kind: Annotated[StoredKind, LABEL]
    type: Annotated[Type, LABEL]
    domain: Annotated[str, SIDE_TEXT | LABEL]
    importance: Annotated[float, MUTABLE]
    namespace: Annotated[str, TEXT | LABEL]
    writer: Annotated[str, LABEL]
    at: Annotated[float, TIME]  # when it was said, and so true from
    event_start: Annotated[float, TIME]  # when the event that it describes happened
    event_end: Annotated[float, TIME]
    recorded_at: Annotated[float, TIME]
    sensitivity: Annotated[Sensitivity, LABEL | MUTABLE] = "ordinary"
    provisional: Annotated[bool, MUTABLE] = False  # a guess that the person has not confirmed
    subtype: Annotated[str | None, SIDE_TEXT | LABEL] = None  # the writer's own word for its type
    source: Annotated[str | None, SIDE_TEXT | LABEL] = None  # where the writer says it came from
    metadata: Annotated[str | None, SIDE_TEXT | MUTABLE] = None  # a JSON object
    retry_key: Annotated[str | None, ID | LABEL] = None  # a hash of the idempotency key
    project: Annotated[str | None, TEXT | LABEL | MUTABLE] = None
    branch: Annotated[str | None, TEXT | LABEL | MUTABLE] = None  # until that is merged
    dropped_at: Annotated[float | None, TIME | MUTABLE] = None  # when its branch was given up
    session: Annotated[str | None, SIDE_TEXT | LABEL] = None
    ref: Annotated[str | None, SIDE_TEXT | MUTABLE] = None
    source_id: Annotated[str | None, ID | LABEL | MUTABLE] = None  # the Source that it belongs to
    drawn_from: Annotated[str | None, ID | LABEL | MUTABLE] = None  # the Passage that states it
    file: Annotated[str | None, TEXT] = None
    file_hash: str | None = None
    valid_until: Annotated[float | None, TIME | MUTABLE] = None  # when it stopped being true
    superseded_by: Annotated[str | None, ID | LABEL | MUTABLE] = None  # a Derivation says why
    superseded_at: Annotated[float | None, TIME | MUTABLE] = None
    restated_at: Annotated[float | None, TIME | MUTABLE] = (
        None  # said again while in conflict or stale
    )
    confirmed_at: Annotated[float | None, TIME | MUTABLE] = None
    salt: Annotated[str | None, MUTABLE] = None  # ties the text to its entry in the witness log
    used_at: Annotated[float | None, TIME | MUTABLE] = None
    uses: Annotated[int, MUTABLE] = 0
    stands_in: Annotated[str | None, ID | LABEL | MUTABLE] = None  # see standing.py
    batch: Annotated[str | None, ID | LABEL] = None  # the run of `yantrik import` that stored it

    @property
    def last_said(self) -> tuple[float, float]:
        """A sort key: of the two sides of a conflict, the newer has the greater one."""
        return max(self.at, self.restated_at or self.at), self.recorded_at


@dataclass(frozen=True, kw_only=True)
class Passage(Memory):
    """A part of a document or of a turn.

    It has a row among the memories, so that forgetting, purging, classes and backups treat both
    alike. A view holds passages only if its scope asks for them.
    """

    document: Annotated[str, ID | LABEL]
    position: Annotated[int, MUTABLE]  # among its document's passages, from 1
    line: Annotated[int | None, MUTABLE] = None
    page: Annotated[int | None, MUTABLE] = None
    heading: Annotated[str | None, TEXT | LABEL] = None  # "People/Ines > Health"
    role: Annotated[str | None, LABEL] = None  # "user" or "assistant", in a conversation
    turn: Annotated[int | None, MUTABLE] = None  # among its document's turns, from 1
    is_code: bool = False
    judged_by: Annotated[str | None, LABEL | MUTABLE] = None  # the rules that gave it its class
    # These are set only in a conversation with the companion. See talk/keeping.py.
    exchange: Annotated[str | None, ID | LABEL] = None
    step: int | None = None  # 0 for the message, and from 1 for the lines that followed it
    part: Annotated[str | None, LABEL] = None  # SAID, or the type of its line
    about: str | None = None  # the id of the memory or proposal that its line tells of
    audience: Annotated[str | None, LABEL] = None  # which models may be sent it
    rests_on: Annotated[str | None, ID | LABEL | MUTABLE] = None  # ids, with spaces between

    @property
    def in_context(self) -> str:
        """The text that is searched and classed."""
        return f"{self.heading}: {self.text}" if self.heading else self.text


@dataclass(frozen=True, kw_only=True)
class Source:
    """A file, folder or zip that is searched as it stands."""

    id: Annotated[str, ID]
    path: Annotated[str, TEXT]
    agent: Annotated[str | None, LABEL] = None  # whose sessions the folder holds
    namespace: Annotated[str, TEXT | LABEL]
    project: Annotated[str | None, TEXT] = None
    followed: bool = True  # whether its files are read
    shared: bool = False  # if not, no mind sees it or what was drawn from it
    sensitivity: Sensitivity = "ordinary"  # the least class of its text
    recorded_at: Annotated[float, TIME]


@dataclass(frozen=True, kw_only=True)
class Document:
    """One file of a source. It has no hash, which could confirm a guess at a forgotten text."""

    id: Annotated[str, ID]
    source_id: Annotated[str, ID]
    path: Annotated[str, TEXT] = ""  # within the source; empty if the source is this file
    format: Annotated[str, LABEL] = ""  # of a conversation; empty for any other file
    stamp: str = ""  # its size and times when it was last read to its end
    disk: str = ""  # what it lay on, to tell a deletion from an unmounted disk
    folder: Annotated[str | None, TEXT] = None  # where a conversation's agent worked
    events: int = 0  # how many of its commands and edits have been learned from
    problem: Annotated[str | None, TEXT] = None


@dataclass(frozen=True, kw_only=True)
class Checkout:
    """A path at which a git repository has been seen. Those that share a key are one project."""

    id: Annotated[str, ID]
    path: Annotated[str, TEXT]
    keys: str  # hashes of its first commit, its remote's address and its git folder's birth
    parent: Annotated[str | None, TEXT] = None  # the path of the repository around a submodule


@dataclass(frozen=True)
class SearchData:
    """What is computed from a memory once and stored beside it, so that starting is quick."""

    digest: int  # the same for duplicates
    terms: bytes
    model: str  # the fingerprint of the embedder that made the vectors
    vectors: bytes


@dataclass(frozen=True)
class Derivation:
    """Why the memory `child` took the place of the memory `parent`.

    correction: the child is a new revision of the parent.
    conflict: both existed, and the person chose the child.
    consolidation: both existed, and a consolidation chose the child.
    merge: the child was written to say what the parent and another memory said.
    """

    parent: Annotated[str, ID]
    child: Annotated[str, ID]
    why: Why

    @property
    def id(self) -> str:
        """A memory has at most one successor."""
        return self.parent


@dataclass(frozen=True, kw_only=True)
class Triple:
    id: Annotated[str, ID]
    subject: Annotated[str, TEXT]
    predicate: Annotated[str, TEXT]
    object: Annotated[str, TEXT]
    memory_id: Annotated[str | None, ID]
    namespace: Annotated[str, TEXT | LABEL]
    writer: Annotated[str, LABEL]
    recorded_at: Annotated[float, TIME]
    sensitivity: Sensitivity = "ordinary"
    stands_in: Annotated[str | None, ID | LABEL] = None
    batch: Annotated[str | None, ID | LABEL] = None

    @property
    def text(self) -> str:
        return f"{self.subject} {self.predicate} {self.object}"


@dataclass(frozen=True, kw_only=True)
class Conflict:
    id: Annotated[str, ID]
    a: Annotated[str, ID]  # the older side, when the conflict was found
    b: Annotated[str, ID]
    reason: Annotated[str, TEXT]
    detected_at: Annotated[float, TIME]
    resolution: Resolution | None = None
    resolved_at: Annotated[float | None, TIME] = None

    @staticmethod
    def id_of(one: str, other: str) -> str:
        return derived_id(*sorted((one, other)))


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """What an agent would like the person to do: settle a conflict, change MACHINE.md, forget."""

    id: Annotated[str, ID]
    writer: Annotated[str, LABEL]
    recorded_at: Annotated[float, TIME]
    conflict_id: Annotated[str | None, ID] = None
    resolution: Resolution | None = None
    text: Annotated[str | None, TEXT] = None  # a rewrite, a new MACHINE.md, or a topic to forget
    based_on: str | None = None  # the hash of the MACHINE.md that `text` would replace
    memory_id: Annotated[str | None, ID] = None  # of a memory to forget
    closed_by: Annotated[str | None, ID] = None  # a Decision, which may be undone

    @property
    def is_to_forget(self) -> bool:
        return self.conflict_id is None and self.based_on is None


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Something that the person decided, and may undo. It holds no text.

    A MACHINE.md that it replaced is a closed Proposal with the same id. See review/decisions.py.
    """

    id: Annotated[str, ID]
    number: int  # gives their order, whatever the clock said
    kind: DecisionKind
    choice: str | None  # a resolution, a class, or "typo"
    at: Annotated[float, TIME]
    subjects: Annotated[str, ID] = ""  # memories' ids, with spaces between. It goes with any one
    effects: str = ""  # JSON


@dataclass(frozen=True, kw_only=True)
class Consolidation:
    """A verdict on two related memories, and what came of it. It holds no text."""

    id: Annotated[str, ID]
    a: Annotated[str, ID]  # the older
    b: Annotated[str, ID]
    verdict: Verdict
    outcome: StepOutcome
    successor: Annotated[str | None, ID] = None  # what supersedes the losers, until it is undone
    recorded_at: Annotated[float, TIME]
    undone_at: Annotated[float | None, TIME] = None

    @staticmethod
    def id_of(one: str, other: str) -> str:
        return derived_id("consolidation", *sorted((one, other)))

    @property
    def losers(self) -> list[str]:
        return [side for side in (self.a, self.b) if self.successor not in (None, side)]

    @property
    def merged(self) -> str | None:
        """The id of the memory that this step wrote, if it wrote one."""
        return None if self.successor in (self.a, self.b) else self.successor


@dataclass(frozen=True, kw_only=True)
class Fix:
    """One thing that was tried against an error, and what came of it."""

    id: Annotated[str, ID]
    error: Annotated[str, TEXT]  # the lines that say what went wrong
    attempt: Annotated[str, TEXT]  # one step on each line
    command: Annotated[str | None, TEXT] = None  # the one that failed
    committed: Annotated[str | None, TEXT] = None  # the commit that holds its edits
    patch: Annotated[str | None, TEXT] = None  # the diffs of its edits
    outcome: FixOutcome = "unverified"  # the last known one
    attempts: int = 0
    successes: int = 0
    failures: int = 0
    namespace: Annotated[str, TEXT | LABEL]
    project: Annotated[str | None, TEXT]
    writer: Annotated[str, LABEL]
    recorded_at: Annotated[float, TIME]
    tried_at: Annotated[float, TIME]
    source_id: Annotated[str | None, ID] = None  # the Source that it was learned from
    sensitivity: Sensitivity = "ordinary"

    @property
    def text(self) -> str:
        return f"{self.error}\n{self.attempt}"


@dataclass(frozen=True, kw_only=True)
class Activity:
    """One event that a hook captured. These are kept in a file of their own, not in the store."""

    id: Annotated[str, ID]
    kind: Annotated[str, LABEL]
    at: Annotated[float, TIME]
    writer: Annotated[str, LABEL]
    namespace: Annotated[str, TEXT | LABEL]
    sensitivity: Annotated[Sensitivity, LABEL] = "ordinary"
    session: Annotated[str, TEXT | LABEL] = ""
    project: Annotated[str, TEXT | LABEL] = ""
    folder: Annotated[str, TEXT | LABEL] = ""
    text: Annotated[str, TEXT] = ""
    status: int | None = None  # of a command, if known
    error: Annotated[str, TEXT] = ""
    seconds: float | None = None
    hash: str | None = None  # of an edited file, or the id of a commit
    added: int | None = None
    removed: int | None = None
    diff: Annotated[str, TEXT] = ""
    branch: Annotated[str, TEXT | LABEL] = ""


Link = Triple | Conflict | Proposal | Decision | Fix | Consolidation | Source | Document | Checkout
"""The store's small records. Most point to memories."""
Record = Memory | Link
Classed = Memory | Triple | Fix
"""The store's records that have a class."""
