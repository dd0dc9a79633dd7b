"""The results of the actions that search and read sources for the person."""

from typing_extensions import TypedDict

from yantrik.contracts.memory.records import Read, Sensitivity


class ShownPassage(TypedDict):
    id: str
    text: str
    at: str
    source: str
    path: str
    heading: str | None
    line: int | None
    page: int | None
    role: str | None
    turn: int | None
    continues: bool
    """Whether its text goes straight on from that of the passage before it."""
    is_code: bool
    sensitivity: Sensitivity
    marks: list[str]
    """Its words that match the query, in lower case."""


class FoundPassages(Read):
    passages: list[ShownPassage]
    more: bool
    nearest: bool
    """True if none is about the query, and these are merely the nearest."""


class Excerpt(Read):
    passages: list[ShownPassage]
    """A run of the file's or conversation's, in order. Empty if no passage has the id."""
    start: int
    total: int


class ShownDocument(TypedDict):
    first: ShownPassage
    passages: int
    at: str
    """Of its newest passage."""


class Documents(Read):
    documents: list[ShownDocument]
    total: int
