"""How many changes the store has acknowledged, kept beside it.

DuckDB takes a log that was cut short for one that a crash interrupted, and drops its end silently.
This tells the two apart. It is not synced: after a power cut it can only be too low.
"""

from contextlib import suppress
from pathlib import Path

from yantrik.host.files import write_whole

_DIGITS = 20  # always as many, so that a write needs no new space


class Watermark:
    def __init__(self, store: Path) -> None:
        self._path = store.with_suffix(".watermark")

    def read(self) -> int | None:
        """None if there has never been a store."""
        if not self._path.exists():
            return None
        digits = self._path.read_bytes()
        return int(digits) if digits.isdigit() and len(digits) == _DIGITS else 0

    def reset(self) -> None:
        """Before the store is replaced by one with another past."""
        write_whole(self._path, b"0" * _DIGITS)

    def raise_to(self, changes: int) -> None:
        # The change is saved, and must not look as if it failed. Too low a mark does no harm.
        with suppress(OSError), self._path.open("r+b", buffering=0) as file:
            file.write(b"%0*d" % (_DIGITS, changes))
