"""A conversation as a reader rebuilds it.

A later line may finish a command, confirm an edit or undo a turn, so the newest events are held
back. A line can no longer change an event once HELD_CHARACTERS of text have come after it.
"""

import posixpath
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import BinaryIO, Literal, TypedDict

from yantrik.hooks import edits
from yantrik.hooks.events import ends_of
from yantrik.hooks.private_marks import without_private
from yantrik.hooks.turns import typed
from yantrik.readers.content import Command, Edit, Turn
from yantrik.readers.conversations.streams import lines
from yantrik.readers.conversations.values import Record
from yantrik.readers.items import Problem
from yantrik.redaction.echo import without_echo

Found = Turn | Command | Edit | Problem
Role = Literal["user", "assistant"]

HELD_CHARACTERS = 32 << 20
_EVENT_CHARACTERS = 500  # what an event weighs without its text


def public(text: str) -> str:
    """Return the text without its private parts and our briefing."""
    return without_echo(without_private(text.replace("\r\n", "\n"))).strip()


def own_words(parts: Iterable[str]) -> str:
    """Return what the person typed. A notice in one part of a prompt does not hide the next."""
    # A private passage may span parts, so they stay joined until it is out.
    apart = public("\0".join(parts)).split("\0")
    return "\n".join(filter(None, map(typed, apart)))


class _Place(TypedDict):
    session: str
    at: float | None
    line: int | None
    folder: str


@dataclass(slots=True)
class _Entry:
    event: Found
    size: int
    shown: bool = True
    pieces: list[str] = field(default_factory=list)  # of a reply


class Log:
    """The reader keeps the public fields current, and each new event takes them."""

    def __init__(self, session: str = "", folder: str = "", title: str = "") -> None:
        self.session, self.folder, self.title = session, folder, title
        self.at: float | None = None
        self.line: int | None = None
        self.prompts = list[int]()  # the lines that `undo` counts
        self._held = deque[_Entry]()
        self._size = 0
        self._calls = dict[str, list[_Entry]]()
        self._reply: tuple[str, _Entry] | None = None

    def say(self, role: Role, text: str, ref: str = "") -> None:
        """Add a turn whose text is clean already."""
        self._reply = None
        if role == "user":
            self.prompts.append(self.line or 0)
        if text:
            self._add(Turn(role=role, text=text, ref=ref, **self._place()), len(text))

    def reply(self, text: str, ref: str = "", message: str = "") -> None:
        """Add the assistant's text. Pieces with the same `message` make one turn."""
        if not text.strip():
            return
        if not (message and self._reply and self._reply[0] == message):
            turn = Turn(role="assistant", text="", ref=ref, **self._place())
            self._reply = message, self._add(turn, 0)
        self._reply[1].pieces.append(text)
        self._grow(self._reply[1], len(text))

    def start_command(self, call: str, text: str, folder: str = "") -> None:
        """Add a command, whose status is unknown until `end_command`."""
        if text.strip():
            command = Command(call=call, text=text, status=None, output="", **self._place(folder))
            self._calls[call] = [self._add(command, len(text))]

    def end_command(self, call: str, status: int | None, output: str) -> None:
        """Give a command its result, unless it has a status already."""
        for entry in self._calls.get(call, ()):
            if isinstance(old := entry.event, Command) and old.status is None:
                known = status if status is not None and status >= 0 else None
                entry.event = replace(old, status=known, output=ends_of(output))
                self._grow(entry, len(entry.event.output) - len(old.output))

    def start_edits(self, call: str, changes: Iterable[edits.Edit], folder: str = "") -> None:
        """Keep the place of edits, which count only after `confirm_edits`."""
        self._calls[call] = []
        for path, added, removed, _ in changes:
            edit = Edit(call=call, path=path, added=added, removed=removed, **self._place(folder))
            if path:
                self._calls[call].append(self._add(edit, len(path), shown=False))

    def confirm_edits(self, call: str) -> None:
        for entry in self._calls.get(call, ()):
            entry.shown = True

    def problem(self, problem: Problem) -> None:
        self._add(problem, 0)

    def rewind(self, line: int) -> None:
        """Take back all that came from this line on."""
        problems = list[_Entry]()
        while self._held and (self._held[-1].event.line or 0) >= line:
            if isinstance((entry := self._held.pop()).event, Problem):
                problems.append(entry)
            else:
                self._leave(entry)
        self._held.extend(reversed(problems))
        while self.prompts and self.prompts[-1] >= line:
            self.prompts.pop()

    def undo(self, count: int | None) -> None:
        """Take back the last prompts, with all that followed them."""
        if count and count > 0 and self.prompts:
            self.rewind(self.prompts[-count:][0])

    def drop_turns(self, role: Role) -> None:
        for entry in self._held:
            if isinstance(entry.event, Turn) and entry.event.role == role:
                entry.shown = False
        if role == "user":
            self.prompts.clear()

    def release(self, keep: int = 0) -> Iterator[Found]:
        """Yield the oldest events until at most `keep` characters are held."""
        while self._held and self._size > keep:
            self._leave(entry := self._held.popleft())
            event = entry.event
            if isinstance(event, Turn):
                text = event.text or public("\n\n".join(entry.pieces))
                event = replace(event, text=text, title=public(self.title))
                entry.shown &= bool(text)
            if entry.shown:
                yield event

    def follow(self, stream: BinaryIO, take: Callable[[Record], None]) -> Iterator[Found]:
        """Pass each line to `take`, and yield the events that it adds."""
        for found in lines(stream):
            if isinstance(found, Problem):
                self.problem(found)
            else:
                self.line = found[0]
                take(found[1])
            yield from self.release(HELD_CHARACTERS)
        yield from self.release()

    def _place(self, folder: str = "") -> _Place:
        there = posixpath.normpath(posixpath.join(self.folder, folder)) if folder else self.folder
        return {"session": self.session, "at": self.at, "line": self.line, "folder": there}

    def _add(self, event: Found, size: int, shown: bool = True) -> _Entry:
        self._held.append(entry := _Entry(event, 0, shown))
        self._grow(entry, _EVENT_CHARACTERS + size)
        return entry

    def _grow(self, entry: _Entry, size: int) -> None:
        entry.size += size
        self._size += size

    def _leave(self, entry: _Entry) -> None:
        self._size -= entry.size
        if isinstance(entry.event, Command | Edit):
            if any(other is entry for other in self._calls.get(entry.event.call, ())):
                del self._calls[entry.event.call]
        elif self._reply and self._reply[1] is entry:
            self._reply = None
