"""What the reader of a source sends."""

from typing import Annotated, Literal

from pydantic import Field

from yantrik.contracts.memory.sources import MAX_PASSAGE_CHARACTERS
from yantrik.memory.activity.reports import Report
from yantrik.surface.actions import Arguments

Name = Annotated[str, Field(max_length=4096)]
Place = Annotated[int, Field(ge=1, lt=1 << 31)]


class Piece(Arguments):
    """The text and place of a passage."""

    text: str = Field(max_length=MAX_PASSAGE_CHARACTERS)
    heading: Name | None = None
    line: Place | None = None
    page: Place | None = None
    is_code: bool = False
    at: float | None = Field(None, ge=0, lt=1 << 36, description="Seconds since the epoch")
    role: Literal["user", "assistant"] | None = None
    turn: Place | None = None
    session: Name | None = None
    ref: Name | None = None
    project: Name | None = None


class FilePart(Arguments):
    """A file as it now stands. A long one comes in several parts, in order."""

    path: Name = Field(description="Within the source")
    first: bool = True
    last: bool = Field(True, description="Passages that no part has named are then removed")
    failed: bool = Field(False, description="It was not read to its end, so remove nothing")
    saved_at: float = Field(0, ge=0, lt=1 << 36, description="The time of undated passages")
    format: Name = ""
    stamp: Name = ""
    disk: Name = ""
    folder: Name | None = None
    problem: Name | None = None
    passages: list[Piece] = Field([])
    events: list[Report] = Field([], description="Commands and edits, to learn fixes from")
    first_event: int = Field(0, ge=0, description="How many of the file's come before `events`")
