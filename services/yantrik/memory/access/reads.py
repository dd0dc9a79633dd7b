"""Which records each mind was given lately. It holds ids, and is never written to disk."""

import threading
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from yantrik.memory.model.records import now
from yantrik.memory.text.wording import line
from yantrik.surface.wire import Json

MAX_READS = 100  # of each mind
MAX_IDS = 50  # of each read; the rest are counted

_OPENING_CHARACTERS = 100  # no answer cuts a text shorter than this


class Read(NamedTuple):
    mind: str
    at: float
    action: str
    ids: tuple[str, ...]
    total: int


class Reads:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._by_mind: dict[str, deque[Read]] = {}

    def note(self, mind: str, action: str, opened: Mapping[str, str], result: Json) -> None:
        """Record which records a mind was given by one action.

        `opened` holds the text of every record that the action looked at, by id. A record counts as
        given if its text, or the start of it, is anywhere in the result.
        """
        if not opened:
            return
        returned = set(_strings(result))
        others = returned.difference(opened.values())
        prose = "\n".join(text for text in others if " " in text or "\n" in text)
        ids = [key for key, text in opened.items() if text in returned or _opening(text) in prose]
        if ids:
            with self._lock:
                reads = self._by_mind.setdefault(mind, deque(maxlen=MAX_READS))
                reads.appendleft(Read(mind, now(), action, tuple(ids[:MAX_IDS]), len(ids)))

    def latest(self, mind: str | None, limit: int) -> list[Read]:
        """Return up to `limit` reads of one mind, or of each mind if it is None, newest first."""
        with self._lock:
            held = [reads for name, reads in self._by_mind.items() if mind in (None, name)]
            found = [read for reads in held for read in islice(reads, limit)]
        return sorted(found, key=lambda read: -read.at)


def _opening(text: str) -> str:
    return line(text[: 4 * _OPENING_CHARACTERS], _OPENING_CHARACTERS).removesuffix("…")


def _strings(value: Json | list[object]) -> Iterator[str]:
    for part in value.values() if isinstance(value, dict) else value:
        if isinstance(part, str):
            yield part
        elif isinstance(part, dict | list):
            yield from _strings(part)
