"""The results of the memory's actions that write, and of reviewing what agents propose."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from yantrik.contracts.memory.records import (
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


class Skipped(TypedDict):
    reason: str
    count: int


class Summarised(TypedDict):
    stored: list[str]
    known: list[str]
    skipped: list[Skipped]


class Classified(TypedDict):
    id: str
    sensitivity: Sensitivity


class Settled(TypedDict):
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


class Resolved(TypedDict):
    id: str
    resolution: Resolution
    kept: list[str]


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


class Closed(TypedDict):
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
