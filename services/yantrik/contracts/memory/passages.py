"""The results of the actions that search and read sources for the person."""

from typing_extensions import TypedDict

from yantrik.contracts.memory.records import Read, Sensitivity


class ShownPassage(TypedDict):
    id: str
    pieces: list[str]
    """Its text, or in a hit the part that matches. Every second piece is a word of the query."""
    at: str
    source: str
    path: str
    project: str | None
    heading: str | None
    line: int | None
    page: int | None
    role: str | None
    turn: int | None
    is_code: bool
    sensitivity: Sensitivity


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
