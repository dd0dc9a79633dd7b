"""One line of what an agent is told, with where it came from."""

import re

from yantrik.contracts.memory.projects import HandoffLine
from yantrik.contracts.memory.records import ShownMemory
from yantrik.memory.text import wording
from yantrik.redaction.echo import BRIEFING_LINE_MARK

_MAX_CHARACTERS = 240


def line_of(memory: ShownMemory) -> str:
    return marked(memory["text"], memory["at"], memory["writer"], *memory["flags"])


def marked(text: str, at: str, writer: str, *flags: str, characters: int = _MAX_CHARACTERS) -> str:
    return f"{wording.line(text, characters)} {origin(at, writer, *flags)}"


def origin(at: str, writer: str, *flags: str) -> str:
    """Return the suffix of a line. It also identifies the line if an agent tries to store it."""
    notes = (wording.line(note, 60).replace("(", "").replace(")", "") for note in (writer, *flags))
    return f"({BRIEFING_LINE_MARK} {', '.join([at[:10], *notes])})"


def unmarked(line: str) -> HandoffLine:
    """Split a line that `marked` made."""
    text, _, notes = line.removesuffix(")").rpartition(f" ({BRIEFING_LINE_MARK} ")
    day, writer, *flags = re.split(", (?!not merged)", notes)
    return {"text": text, "day": day, "writer": writer, "flags": flags}
