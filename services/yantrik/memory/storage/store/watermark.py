"""Two small files beside the store: how many changes it has made, and under which origin.

DuckDB takes a log that was cut short for one that a crash interrupted, and drops its end silently.
The count tells the two apart. It is not synced, so after a power cut it can only be too low.

Each change is known by an origin and its place in the count. The origin is MACHINE-RUN. A restore
or a loss sets the count back, so it starts a new RUN, and no pair is ever used twice.
"""

import re
import secrets
from contextlib import suppress
from pathlib import Path

from yantrik.host.files import write_whole

_DIGITS = 20  # always as many, so that a write needs no new space
_ORIGIN = re.compile(rb"[0-9a-f]{16}-[0-9a-f]{8}")


class Watermark:
    def __init__(self, store: Path) -> None:
        self._path = store.with_suffix(".watermark")
        self._origin_path = store.with_suffix(".origin")
        saved = self._origin_path.read_bytes() if self._origin_path.exists() else b""
        self.origin = saved.decode() if _ORIGIN.fullmatch(saved) else ""

    def read(self) -> int | None:
        """Return the count, or None if there has never been a store."""
        if not self._path.exists():
            return None
        digits = self._path.read_bytes()
        return int(digits) if digits.isdigit() and len(digits) == _DIGITS else 0

    def create_if_missing(self) -> None:
        if self.read() is None:
            self.reset()
        elif not self.origin:
            self._renew_origin()

    def reset(self) -> None:
        """Call this before the store is replaced by one with another past."""
        self._renew_origin()
        write_whole(self._path, b"0" * _DIGITS)

    def raise_to(self, changes: int) -> None:
        # The change is saved, and must not look as if it failed. Too low a mark does no harm.
        with suppress(OSError), self._path.open("r+b", buffering=0) as file:
            file.write(b"%0*d" % (_DIGITS, changes))

    def _renew_origin(self) -> None:
        machine = self.origin.partition("-")[0] or secrets.token_hex(8)
        origin = f"{machine}-{secrets.token_hex(4)}"
        write_whole(self._origin_path, origin.encode())
        self.origin = origin
