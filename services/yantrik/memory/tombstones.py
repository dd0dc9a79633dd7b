"""What was forgotten, as keyed hashes, so that no import, agent or restore brings it back."""

import hmac
from collections.abc import Iterable
from pathlib import Path

from yantrik.host.appendlog import AppendLog
from yantrik.host.files import secret_key
from yantrik.memory.language.terms import normalise
from yantrik.memory.records import Memory, Triple

FORMAT = 1


class Tombstones:
    """Each forgotten thing leaves two marks.

    One is for its text, and stops new writes anywhere. The other is for its text in its own place,
    so that a restore drops it and not the same words kept on purpose somewhere else.
    """

    def __init__(self, folder: Path) -> None:
        self._log = AppendLog(folder / "tombstones.log", FORMAT)
        latest = {entry["hash"]: entry["buried"] for entry in self._log.entries()}
        self._key = secret_key(folder / "tombstones.key", in_use=bool(latest))
        self._buried = {mark for mark, buried in latest.items() if buried}

    def __bool__(self) -> bool:
        return bool(self._buried)

    def covers_text(self, text: str) -> bool:
        return bool(self) and self._mark(normalise(text)) in self._buried

    def covers(self, item: Memory | Triple) -> bool:
        return self._marks(item)[1] in self._buried

    def bury(self, items: Iterable[Memory | Triple]) -> None:
        marks = {mark for item in items for mark in self._marks(item)} - self._buried
        self._log.append({"hash": mark, "buried": True} for mark in marks)
        self._buried |= marks

    def lift(self, item: Memory | Triple) -> None:
        marks = self._buried.intersection(self._marks(item)) if self else set()
        self._log.append({"hash": mark, "buried": False} for mark in marks)
        self._buried -= marks

    def _marks(self, item: Memory | Triple) -> tuple[str, str]:
        text, place = normalise(item.text), item.project if isinstance(item, Memory) else item.id
        return self._mark(text), self._mark(f"{item.namespace}\0{place}\0{text}")

    def _mark(self, what: str) -> str:
        return hmac.digest(self._key, what.encode(), "sha256")[:16].hex()
