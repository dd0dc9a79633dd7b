"""What the readers of documents and conversations yield. Lines and pages count from 1."""

from dataclasses import dataclass
from typing import Literal

from yantrik.errors import YantrikError


class Unreadable(YantrikError):
    """A file gives no text. The message has the cause and the fix, and no path or quotation."""


@dataclass(frozen=True, kw_only=True)
class Block:
    """A paragraph, list item, table row or piece of code. A heading is no block of its own."""

    text: str  # if it has a `line`, its nth line is the file's line `line + n`
    line: int | None = None
    page: int | None = None
    headings: tuple[str, ...] = ()  # those above it, outermost first
    kind: Literal["paragraph", "item", "code"] = "paragraph"  # a table's row is an item


@dataclass(frozen=True)
class Content:
    """A document's text."""

    blocks: list[Block]
    title: str = ""  # if it declares one
    at: float | None = None  # the date that it declares, in seconds since the epoch


@dataclass(frozen=True, kw_only=True)
class Event:
    """What all events of a conversation have."""

    session: str  # the conversation's id; one file may hold many
    at: float | None = None
    line: int | None = None  # of the file, if it has lines
    folder: str = ""  # where the agent was working


@dataclass(frozen=True, kw_only=True)
class Turn(Event):
    """What the person typed or the assistant replied: no tool output, thinking or harness text."""

    role: Literal["user", "assistant"]
    text: str
    ref: str = ""  # the file's own id for it
    title: str = ""  # of the conversation


@dataclass(frozen=True, kw_only=True)
class Command(Event):
    call: str  # the tool call's id, as the agent's hooks report it
    text: str
    status: int | None  # None if it is unknown
    output: str


@dataclass(frozen=True, kw_only=True)
class Edit(Event):
    """A change to a file that succeeded."""

    call: str
    path: str
    added: int
    removed: int
