"""A file of JSON lines that only grows, each line on disk before `append` returns."""

import json
import mmap
import os
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from yantrik.errors import YantrikError
from yantrik.host.files import write_whole

Entry = dict[str, Any]


class AppendLog:
    """The first line gives the version of the format. Unsynced, a power cut may lose the last."""

    def __init__(self, path: Path, version: int, *, synced: bool = True) -> None:
        self._path = path
        self._synced = synced
        self._lock = threading.Lock()
        if not path.exists():
            write_whole(path, encode([{"format": version}]))
        with path.open("rb") as file:
            header = file.readline()
            if self._decode(header, 0).get("format") != version:
                raise YantrikError(f"{path} was written by a newer Yantrik. Upgrade to open it.")
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                # Anything after the last newline is a write that a crash cut short.
                self._start, self._end = len(header), content.rfind(b"\n") + 1

    @property
    def size(self) -> int:
        return self._end

    def append(self, entries: Iterable[Entry]) -> None:
        if not (content := encode(entries)):
            return
        try:
            with self._lock, self._path.open("r+b") as file:
                file.seek(self._end)
                file.write(content)
                file.truncate()
                if self._synced:
                    os.fdatasync(file.fileno())
                self._end += len(content)
        except OSError as error:
            raise YantrikError(f"Cannot write {self._path}: {error.strerror}.") from error

    def newest_first(self) -> Iterator[Entry]:
        end = self._end
        with (
            self._path.open("rb") as file,
            mmap.mmap(file.fileno(), end, access=mmap.ACCESS_READ) as content,
        ):
            while end > self._start:
                start = content.rfind(b"\n", 0, end - 1) + 1
                yield self._decode(content[start:end], start)
                end = start

    def entries(self) -> list[Entry]:
        return list(self.newest_first())[::-1]

    def _decode(self, line: bytes, offset: int) -> Entry:
        try:
            return dict(json.loads(line))
        except (ValueError, TypeError):
            raise YantrikError(
                f"{self._path} is damaged in the line at byte {offset}. Mend or remove that line."
            ) from None


def encode(entries: Iterable[Entry]) -> bytes:
    return "".join(json.dumps(e, separators=(",", ":")) + "\n" for e in entries).encode()
