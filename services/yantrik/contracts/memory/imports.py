"""The results of a run of `yantrik import`, and of undoing one."""

from typing_extensions import TypedDict

from yantrik.contracts.memory.upkeep import NotARecord
from yantrik.contracts.memory.writes import Written


class StartedImport(TypedDict):
    id: str


class OpenedFile(TypedDict):
    compare: bool
    """Whether earlier imports may have stored notes of this file."""


class ImportedNotes(TypedDict):
    outcomes: list[Written | NotARecord]
    triples: int
    """How many links were new."""


class KeptNote(TypedDict):
    id: str
    text: str


class Removed(TypedDict):
    removed: int
    removed_triples: int
    kept: list[KeptNote]
    """What stays because the person confirmed, corrected or repeated it."""


class UndoneImport(Removed):
    id: str
