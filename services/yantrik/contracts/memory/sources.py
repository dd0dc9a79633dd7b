"""The results of the actions on sources."""

from typing import Literal

from typing_extensions import TypedDict

from yantrik.contracts.memory.records import Read, Sensitivity

MAX_PASSAGE_CHARACTERS = 1000


class FileProblem(TypedDict):
    path: str
    problem: str


class ShownSource(TypedDict):
    id: str
    path: str
    kind: Literal["document", "conversation"]
    agent: str | None
    """The agent whose sessions these are, if it follows one."""
    namespace: str
    project: str | None
    followed: bool
    """False if its files are not read: an export brought it, or its agent was disconnected."""
    shared: bool
    """False if no mind may see it."""
    sensitivity: Sensitivity
    """The least class of its text."""
    added_at: str
    files: int
    passages: int
    waiting: int
    """Passages that await their vector, and are found only by their words."""
    unclassed: int
    """Passages that await their class, and are hidden from minds that lack any class's grant."""
    hidden: int
    """Passages that have a class, and so need a grant."""
    problems: list[FileProblem]
    problems_total: int


class Sources(Read):
    sources: list[ShownSource]
    epoch: str
    """Changes when every file must be read again, as after a restore."""
    failure: str | None
    """Why passages are not being embedded."""


class KnownFile(TypedDict):
    stamp: str
    format: str
    disk: str
    folder: str | None
    events: int


class SourceFiles(TypedDict):
    files: dict[str, KnownFile]
    """By path within the source."""


class Refreshed(TypedDict):
    added: int
    removed: int
    kept_out: int
    """Passages that were forgotten, are on the blocklist, or were said in incognito."""
    redacted: int
    fixes: int


class RemovedSource(TypedDict):
    id: str
    path: str
    passages: int
    memories: int
    fixes: int
    kept: list[str]
    """The ids of the memories drawn from it that stay, since the person confirmed them."""
