"""An exchange: one message of the person's, and all that came of it."""

import secrets
import time
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from typing import Self

from yantrik.contracts.memory.talk import Line, StoredExchange
from yantrik.surface.wire import Json

PERSONAL = ""  # the audience of an exchange that no model may be sent
ANY_MODEL = "any"  # of one that was had with a model that sees no memories

_MAX_LINE_CHARACTERS = 200_000


class Keeping(Enum):
    WAITING = auto()  # the memory does not have all of it yet
    KEPT = auto()
    NEVER = auto()  # it stays in RAM alone


@dataclass(eq=False)
class Exchange:
    said: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    at: float = field(default_factory=time.time)
    lines: list[Line] = field(default_factory=list)
    audience: str = PERSONAL  # or ANY_MODEL, or a hash of the companion's rights
    keeping: Keeping = Keeping.WAITING
    incognito: bool = False
    off_the_record: bool = False
    covers_the_next: bool = False  # it says only that something is off the record
    is_sorted: bool = False
    unchecked: bool = False  # said while the memory was away
    mark: str = ""  # the latest tombstone when it was said
    # Ids of memories. Forgetting one of them takes the exchange, or its answer, along.
    read: set[str] = field(default_factory=set)  # found for this message, and shown to the model
    seen: set[str] = field(default_factory=set)  # in the prompt for another reason
    told: set[str] = field(default_factory=set)  # shown to the person alone
    written: set[str] = field(default_factory=set)  # stored, changed or found to be duplicates
    stored: list[str] = field(default_factory=list)  # the new ones among those
    quoted: list[str] = field(default_factory=list)  # shown texts that are not memories

    @classmethod
    def of_stored(cls, stored: StoredExchange) -> Self:
        at = datetime.fromisoformat(stored["at"]).timestamp()
        lines, audience, read = stored["lines"], stored["audience"], set(stored["read"])
        return cls(stored["said"], stored["id"], at, lines, audience, Keeping.KEPT, read=read)

    def texts(self, *types: str) -> list[str]:
        return [line["text"] for line in self.lines if line["type"] in types]

    @property
    def answer(self) -> str:
        return "\n\n".join(self.texts("text"))

    @property
    def answer_for_a_model(self) -> str:
        """Of a failed turn, a model is told only what ran, so that it does not run it again."""
        if self.answer and not self.texts("error"):
            return self.answer
        ran = "\n".join(self.texts("started", "tool"))
        return ran and f"I broke off. These had run already:\n{ran}"


def lines_of(events: list[Json]) -> list[Line]:
    """Turn a turn's events into lines. The pieces of a streamed text become one."""
    lines, last = list[Line](), ""
    for event in (event for event in events if event["type"] != "approval"):
        if event["type"] == last == "text":
            lines[-1]["text"] += event["text"]
        else:
            lines.append(Line(type=event["type"], text=event["text"], id=event.get("id")))
        last = event["type"]
    return [{**line, "text": line["text"].strip()[:_MAX_LINE_CHARACTERS]} for line in lines]
