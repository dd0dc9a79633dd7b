"""Working memory: what matters for a session and no longer. It is never written to disk."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from yantrik.memory.model.records import derived_id, now
from yantrik.memory.text.terms import terms

MAX_SESSIONS = 64
MAX_ITEMS = 20
MAX_CHARACTERS = 2000
MAX_AGE_SECONDS = 12 * 3600


@dataclass(frozen=True)
class Item:
    text: str
    writer: str
    session: str | None
    namespace: str
    project: str | None
    at: float

    @cached_property
    def id(self) -> str:
        return derived_id(self.writer, repr(self.at))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term for term, _ in terms(self.text))


class WorkingMemory:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._sessions: dict[tuple[str, str | None], deque[Item]] = {}

    def add(self, item: Item) -> None:
        key = item.writer, item.session
        with self._lock:
            earlier = (old for old in self._sessions.pop(key, ()) if old.text != item.text)
            self._sessions[key] = deque([*earlier, item], MAX_ITEMS)
            if len(self._sessions) > MAX_SESSIONS:
                del self._sessions[next(iter(self._sessions))]

    def of(self, writer: str) -> list[Item]:
        """Return one writer's items, newest first."""
        with self._lock:
            items = [i for key, held in self._sessions.items() if key[0] == writer for i in held]
        return sorted(items, key=lambda item: item.at, reverse=True)

    def all(self) -> list[Item]:
        with self._lock:
            return [item for held in self._sessions.values() for item in held]

    def expire(self) -> None:
        oldest = now() - MAX_AGE_SECONDS
        self.remove_where(lambda item: item.at < oldest)

    def remove_where(self, unwanted: Callable[[Item], bool]) -> None:
        with self._lock:
            for key, items in self._sessions.items():
                self._sessions[key] = deque((i for i in items if not unwanted(i)), MAX_ITEMS)


class Gaps(WorkingMemory):
    """The questions that found no confident answer."""
