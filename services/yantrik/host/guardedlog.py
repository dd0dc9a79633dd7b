"""An append-only log that survives the loss of its file or its key.

Each line goes to the log, and then with a checksum to a spare copy. So the spare is always a
prefix of the log, and a log that lacks any of it was damaged. A torn last line that the spare
does not have is only a crash in the middle of an append, which was never acknowledged.

For example, if the spare holds A B and the log holds A, garbage, C, the log is rewritten as A B C.
"""

import os
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from yantrik.errors import YantrikError, cannot
from yantrik.host import repairs
from yantrik.host.appendlog import AppendLog, Entry, encode, salvage
from yantrik.host.files import spare_of, sync, write_whole

KEY_BYTES = 32

_SUM_BYTES = 9  # eight hex digits and a space


class GuardedLog(AppendLog):
    """Never rewrite this log's file by hand: the spare would put the old lines back."""

    def __init__(
        self, path: Path, version: int, is_sound: Callable[[Entry], bool] = lambda _: True
    ) -> None:
        self._path, self._version, self._is_sound = path, version, is_sound
        self._key_path = path.with_suffix(".key")
        self._guard = threading.RLock()
        self._spare_is_current = False
        self._repair_log()
        super().__init__(path, version)

    def append(self, entries: Iterable[Entry]) -> None:
        with self.appending(entries):
            pass

    @contextmanager
    def appending(self, entries: Iterable[Entry]) -> Iterator[None]:
        """Write the entries to disk before the block runs, and remove them if it raises."""
        entries = list(entries)
        with self._guard:
            if not self._path.exists() or self._path.stat().st_size < self.size:
                self._reopen()
            before = self.size
            try:
                super().append(entries)
                yield
            except Exception:
                with suppress(OSError):  # a read-only disk
                    os.truncate(self._path, before)
                    sync(self._path)
                self._end = before
                raise
            if not self._extend_spare(encode(entries).splitlines(keepends=True)):
                self._write_spare(self._read().splitlines(keepends=True))

    def check(self) -> None:
        """Repair any damage to the files since the log was opened."""
        with self._guard:
            self._reopen()
            if spare_of(self._key_path).exists():
                self.key()

    def content(self) -> bytes:
        """Return the whole file, after repairing any damage."""
        with self._guard:
            self.check()
            return self._read()

    def key(self) -> bytes:
        """Return the key stored beside the log. A new key is made only while the log is empty."""
        own, spare = self._keys()
        if not (in_use := next(self.newest_first(), None) is not None):
            key = own or spare or os.urandom(KEY_BYTES)
        elif not (key := spare or own):
            raise YantrikError(
                f"{self._key_path} is missing or damaged, and has no spare. Put it back, or move "
                f"{self._path} and {spare_of(self._path)} aside to start that log afresh."
            )
        if key != own:
            write_whole(self._key_path, key)
            if in_use:
                self._note(f"{self._key_path} was missing or damaged. Its spare copy mended it.")
        if key != spare:
            _write_checked(spare_of(self._key_path), [key.hex().encode() + b"\n"])
        return key

    def take_key(self, key: bytes) -> None:
        """Replace the key of a log that is still empty."""
        for path in (spare_of(self._key_path), self._key_path):
            path.unlink(missing_ok=True)
        write_whole(self._key_path, key)
        self.key()

    def _reopen(self) -> None:
        self._repair_log()
        self._find_bounds()

    def _repair_log(self) -> None:
        exists = self._path.exists()
        found = self._path.read_bytes() if exists else b""
        lines, damaged = salvage(found, self._path, self._version, self._is_sound)
        spare = _read_checked(spare_of(self._path))
        if spare and self._was_replaced(lines, spare):
            spare_of(self._key_path).unlink()
            spare = []
        if lines[: len(spare)] != spare:
            # Trust the spare as far as it goes, and take only later lines from the log.
            rest, known = spare[0] + found[sum(map(len, spare)) :], set(spare)
            later, damaged = salvage(rest, self._path, self._version, self._is_sound)
            lines = spare + [line for line in later if line not in known]
        whole = b"".join(lines)
        if not found.startswith(whole) or b"\n" in found[len(whole) :]:
            try:
                write_whole(self._path, whole)
            except OSError as error:
                raise cannot(f"mend {self._path}", error) from error
            if exists or spare or self._key_path.exists():
                self._report(found, lines, spare, damaged)
        self._spare_is_current = lines == spare and _size(spare_of(self._path)) == _size_with_sums(
            spare
        )
        if not self._spare_is_current:
            self._write_spare(lines)

    def _report(self, found: bytes, lines: list[bytes], spare: list[bytes], damaged: int) -> None:
        harm = "damaged" if found else "missing or empty"
        if spare and (not damaged or lines == spare):
            self._note(f"{self._path} was {harm}. Its spare copy mended it.")
        elif damaged or not found:
            self._note(
                f"{self._path} was {harm}, and {len(lines) - 1:,} of its entries were recovered. "
                "If you have a backup file, it brings back the rest: yantrik restore FILE",
                lost=True,
            )
        elif not spare:
            self._note(f"{self._path} lacked the end of its last line, and was mended.")

    def _was_replaced(self, lines: list[bytes], spare: list[bytes]) -> bool:
        """Return whether somebody copied in another installation's log together with its key."""
        own, kept = self._keys()
        return bool(own and kept and own != kept and lines[1:] and lines[1:2] != spare[1:2])

    def _keys(self) -> tuple[bytes, bytes]:
        """Return the key and its spare. Each is empty if it is missing or damaged."""
        own = self._key_path.read_bytes() if self._key_path.exists() else b""
        spare = b"".join(_read_checked(spare_of(self._key_path))).decode()
        return own if len(own) == KEY_BYTES else b"", bytes.fromhex(spare)

    def _extend_spare(self, lines: list[bytes]) -> bool:
        if not lines:
            return True
        if not (self._spare_is_current and spare_of(self._path).exists()):
            return False
        try:
            with spare_of(self._path).open("ab") as file:
                file.writelines(map(_with_sum, lines))
                file.flush()
                os.fdatasync(file.fileno())
        except OSError:
            return False
        return True

    def _write_spare(self, lines: list[bytes]) -> None:
        self._spare_is_current = _write_checked(spare_of(self._path), lines)

    def _read(self) -> bytes:
        return self._path.read_bytes()[: self.size]

    def _note(self, summary: str, *, lost: bool = False) -> None:
        repairs.note(self._path.parent, summary, lost=lost)


def _with_sum(line: bytes) -> bytes:
    return b"%08x %s" % (zlib.crc32(line), line)


def _size_with_sums(lines: list[bytes]) -> int:
    return sum(len(line) + _SUM_BYTES for line in lines)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _read_checked(path: Path) -> list[bytes]:
    """Return the lines up to the first whose checksum fails."""
    stored = path.read_bytes().splitlines(keepends=True) if path.exists() else []
    sound = takewhile(lambda line: line == _with_sum(line[_SUM_BYTES:]), stored)
    return [line[_SUM_BYTES:] for line in sound]


def _write_checked(path: Path, lines: list[bytes]) -> bool:
    """Write lines with checksums. Return False on failure: the spare then catches up later."""
    with suppress(YantrikError, OSError):
        path.parent.mkdir(exist_ok=True)
        write_whole(path, b"".join(map(_with_sum, lines)))
        return True
    return False
