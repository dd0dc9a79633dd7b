"""Results that several services share: the audit log, purging, uploads and damage."""

from typing_extensions import TypedDict


class AuditEntry(TypedDict):
    at: str
    who: str
    action: str
    id: str | None
    """What the action was about, if it was about one thing."""
    outcome: str


class AuditEntries(TypedDict):
    entries: list[AuditEntry]


class Stay(TypedDict):
    """Something that was kept and still holds a forgotten text."""

    kind: str
    id: str
    why: str
    remove: str
    """How the person can remove it."""


class Erased(TypedDict):
    """What every store's `erase` returns."""

    jobs: list[str]
    """The ids of the purge jobs that the rewrite covered."""
    erased: dict[str, int]
    """How many records of each kind were taken out."""
    rewritten: list[str]
    """The paths of the files that were written afresh."""
    unreadable: list[str]
    """The paths of backups that could not be read."""


class MemoryErased(Erased):
    stays: list[Stay]


class StillHeld(TypedDict):
    held: list[str]


class EndedJobs(TypedDict):
    ended: list[str]


class PurgedSecrets(TypedDict):
    redacted: int
    """How many records held one of the values."""
    pending: bool
    """Whether their bytes wait for a purge."""


class Uploaded(TypedDict):
    received: int
    """The bytes so far, which is the next part's offset."""


class Repair(TypedDict):
    summary: str
    lost: bool
    """False if everything was recovered."""


class Damage(TypedDict):
    repairs: list[Repair]
    set_aside: list[str]
    """The paths of the damaged files that were kept."""


class AcceptedLoss(TypedDict):
    accepted: bool
    """False if there was nothing to accept."""


class ErasedFiles(TypedDict):
    erased: int
