"""The results of backups, import and export, and of what other services ask of the memory."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from yantrik.contracts.common import Damage
from yantrik.contracts.memory.records import Read
from yantrik.contracts.memory.writes import Written


class Backup(TypedDict):
    name: str
    path: str
    bytes: int
    at: str


class BackupList(TypedDict):
    backups: list[Backup]


class CheckedBackups(TypedDict):
    sound: Backup | None
    damaged: list[str]


class BackupLogs(TypedDict):
    tombstones: str
    tombstones_key: str
    witness: str
    witness_key: str
    classes: str


class BackupPart(TypedDict):
    data: str
    version: str


class Restored(TypedDict):
    restored: str
    previous: str
    """The backup of what was replaced."""
    left_out: int
    """How many of the backup's memories have been forgotten since it was made."""
    replaced: int
    """How many memories are now only in `previous`."""
    skipped: list[str]


class Loss(TypedDict):
    at: str
    total: bool
    summary: str


class MemoryDamage(Damage):
    loss: Loss | None


class NotARecord(TypedDict):
    outcome: Literal["header", "error"]
    reason: NotRequired[str]


class Imported(TypedDict):
    outcomes: list[Written | NotARecord]
    ignored: list[str]
    """The names of the unknown fields, which were left out."""


class ExportPage(TypedDict):
    records: list[dict[str, Any]]
    next: int | None


class Repeats(TypedDict):
    repeats: list[bool]


class ScreenedBackup(TypedDict):
    forgotten: list[bool]


class Released(TypedDict):
    released: int


ScreenedText = TypedDict("ScreenedText", {"parts": list[str], "class": str | Literal[False]})


class Screened(Read):
    mark: str
    """The id of the latest tombstone."""
    incognito_at: float | None
    texts: list[ScreenedText | None]


class Concern(TypedDict):
    id: str


class OpenConflict(Concern):
    a: str
    b: str


class Failure(Concern):
    times: int


# `on` is a month, day or minute in ISO 8601. `also` has the other memories that name or named it.
Commitment = TypedDict(
    "Commitment", {"id": str, "in": float, "all_day": bool, "on": str, "also": list[str]}
)


class Concerns(Read):
    conflicts: list[OpenConflict]
    questions: list[Concern]
    commitments: list[Commitment]
    failures: list[Failure]


Quote = TypedDict(
    "Quote",
    {
        "text": str,
        "namespace": NotRequired[str],
        "class": NotRequired[str],
        "is_fix": NotRequired[bool],
    },
)


class Quotes(Read):
    quotes: dict[str, Quote]


class Remedy(TypedDict):
    id: str | None
