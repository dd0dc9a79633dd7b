"""A file of JSON lines that only grows, each line on disk before `append` returns."""

import json
import mmap
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from yantrik.errors import YantrikError
from yantrik.host.files import write_whole

Entry = dict[str, Any]


class AppendLog:
    """The first line gives the format's version. Without `synced`, a power cut may lose entries."""

    def __init__(self, path: Path, version: int, *, synced: bool = True) -> None:
        self._path = path
        self._version = version
        self._synced = synced
        self._lock = threading.Lock()
        if not path.exists():
            write_whole(path, encode([{"format": version}]))
        self._find_bounds()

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

    def newest_first(self, on_damage: Callable[[], None] | None = None) -> Iterator[Entry]:
        """Yield the entries. A damaged line raises, unless `on_damage` is given to report it."""
        end = self._end
        with (
            self._path.open("rb") as file,
            mmap.mmap(file.fileno(), end, access=mmap.ACCESS_READ) as content,
        ):
            while end > self._start:
                start = content.rfind(b"\n", 0, end - 1) + 1
                if (entry := decode(content[start:end])) is not None:
                    yield entry
                elif on_damage:
                    on_damage()
                else:
                    raise self._damaged(start)
                end = start

    def entries(self) -> list[Entry]:
        return list(self.newest_first())[::-1]

    def _find_bounds(self) -> None:
        with self._path.open("rb") as file:
            if not is_header(header := file.readline(), self._path, self._version):
                raise self._damaged(0)
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                # Anything after the last newline is a write that a crash cut short.
                self._start, self._end = len(header), content.rfind(b"\n") + 1

    def _damaged(self, offset: int) -> "DamagedLog":
        return DamagedLog(
            f"{self._path} is damaged in the line at byte {offset}. Mend or remove that line."
        )


class DamagedLog(YantrikError):
    """A line is not what was written."""


def is_header(line: bytes, source: Path | str, version: int) -> bool:
    """Return whether the line is this version's header. Raise if it is a newer version's."""
    found = (decode(line) or {}).get("format")
    if isinstance(found, int) and found > version:
        raise YantrikError(f"{source} was written by a newer Yantrik. Upgrade to open it.")
    return found == version and line.endswith(b"\n")


def salvage(
    content: bytes, source: Path | str, version: int, is_sound: Callable[[Entry], bool]
) -> tuple[list[bytes], int]:
    """Return a header and the sound lines of a log, and the number of damaged lines.

    A last line with no newline is kept if it is valid. If not, a crash cut it short: no damage.
    """
    *ended, last = content.split(b"\n")
    has_header = bool(ended) and is_header(ended[0] + b"\n", source, version)

    def keeps(line: bytes) -> bool:
        return bool((entry := decode(line)) and set(entry) != {"format"} and is_sound(entry))

    body = ended[has_header:]
    sound = list(filter(keeps, body))
    damaged = len(body) - len(sound) + (not ended)
    lines = [line + b"\n" for line in (*sound, *filter(keeps, [last]))]
    return [encode([{"format": version}]), *lines], damaged


def decode(line: bytes) -> Entry | None:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return entry if isinstance(entry, dict) else None


def encode(entries: Iterable[Entry]) -> bytes:
    return "".join(json.dumps(e, separators=(",", ":")) + "\n" for e in entries).encode()
