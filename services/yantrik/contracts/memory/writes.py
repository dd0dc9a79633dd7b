"""The results of the memory's actions that write, and of reviewing what agents propose."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from yantrik.contracts.memory.records import (
    DecisionKind,
    FixCounts,
    FixOutcome,
    Proof,
    Read,
    Resolution,
    Sensitivity,
    ShownConflict,
    ShownMemory,
    ShownProposal,
    Sides,
    StepOutcome,
    Verdict,
)

WriteOutcome = Literal["stored", "duplicate", "session_only", "rejected"]


class Written(TypedDict):
    outcome: WriteOutcome
    reason: str
    id: str | None
    redacted: list[str]
    """The kinds of secret that were taken out."""
    idempotency_conflict: NotRequired[bool]


class Decided(TypedDict):
    decision: str | None
    """The id to give to `undo`. It is null if nothing changed, or if this cannot be undone."""


class Corrected(Written, Decided):
    pass


class Skipped(TypedDict):
    reason: str
    count: int


class Summarised(TypedDict):
    stored: list[str]
    known: list[str]
    skipped: list[Skipped]


class Classified(Decided):
    id: str
    sensitivity: Sensitivity


class Settled(Decided):
    ids: list[str]
    sensitivity: Sensitivity


class Confirmed(TypedDict):
    id: str
    text: str
    proof: Proof | None


class Captured(TypedDict):
    recorded: int
    context: str


class MarkedFix(FixCounts):
    outcome: FixOutcome


class Conflicts(Read):
    conflicts: list[ShownConflict]
    total: int


class Resolved(Decided):
    id: str
    resolution: Resolution
    kept: list[str]


class Paired(Decided):
    id: str
    """The conflict's."""


class ConflictGroup(TypedDict):
    writer: str
    """Of the newer side."""
    total: int


class ConflictQueue(Conflicts):
    offset: int
    groups: list[ConflictGroup]
    ids: list[str]
    """Of the 1,000 conflicts in the chosen group that were found last, in the page's order."""


class DecidedText(TypedDict):
    id: str
    text: str
    """Its first 300 characters."""
    replaced: bool


class ShownDecision(TypedDict):
    id: str
    at: str
    kind: DecisionKind
    title: str
    memories: list[DecidedText]
    """Up to four of the `total` that it is about."""
    total: int
    replaced_notes: bool


class Decisions(Read):
    decisions: list[ShownDecision]
    total: int


class NotUndone(TypedDict):
    id: str
    reason: str


class TakenBack(TypedDict):
    undone: list[str]
    refused: list[NotUndone]


class ReplacedNotes(TypedDict):
    file: str
    text: str | None


class Proposed(TypedDict):
    id: str | None
    outcome: Literal["proposed"]


class NotesProposal(ShownProposal):
    diff: str
    outdated: bool


class NotesProposals(TypedDict):
    file: str
    proposals: list[NotesProposal]


class ForgetProposal(TypedDict):
    id: str
    writer: str
    recorded_at: str
    topic: str | None
    memory: ShownMemory | None
    also: list[ShownMemory]
    outdated: bool
    """The memory was corrected after the proposal was made."""


class ForgetProposals(TypedDict):
    proposals: list[ForgetProposal]
    total: int
    offset: int


class Closed(Decided):
    id: str
    accepted: bool


class Pairs(TypedDict):
    pairs: list[Sides]
    more: bool


class Step(TypedDict):
    id: str
    verdict: Verdict
    outcome: StepOutcome


class TakenStep(Step):
    a: str
    b: str
    kept: list[str]
    superseded: list[str]


class LoggedStep(Step, Sides):
    at: str
    undone: bool
    merged: ShownMemory | None


class Steps(TypedDict):
    steps: list[LoggedStep]


class Undone(TypedDict):
    id: str
    restored: list[str]


class LoadedSamples(TypedDict):
    namespace: str
    memories: int
    already: bool


class RemovedSamples(TypedDict):
    namespace: str
    removed: int
    kept: int
