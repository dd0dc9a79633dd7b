"""The hashes of tokens that were taken away, so that no backup or older file revives one.

Each is the name of an empty file, which can be made even when the disk has no free block.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from yantrik.host.files import sync


class Revocations:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "revoked"
        with suppress(OSError):  # the arbiter must start on a full disk too
            self._folder.mkdir(exist_ok=True)
        self.hashes = {path.name for path in self._folder.glob("*")}
        self._unsaved: set[str] = set()

    def add(self, hashes: Iterable[str]) -> None:
        self._unsaved |= set(hashes) - self.hashes
        self.hashes |= self._unsaved
        self.save()

    def save(self) -> None:
        """Write the new hashes. If that fails, the next call tries again."""
        if self._unsaved:
            with suppress(OSError):
                self._folder.mkdir(exist_ok=True)
                for hashed in self._unsaved:
                    (self._folder / hashed).touch()
                sync(self._folder)
                self._unsaved.clear()
