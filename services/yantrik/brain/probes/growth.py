"""What grew on a file system: the folders with the most bytes written in the last day."""

import os
import stat
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from yantrik.brain.core.records import DAY
from yantrik.brain.redaction import short_line

_SECONDS = 3
_FOLDERS = 3
_TELLING_SHARE = 0.01  # of the space in use


def what_grew(top: Path) -> list[str]:
    since, sizes = time.time() - DAY, os.statvfs(top)
    grown, largest = Counter[str](), dict[str, tuple[int, str]]()
    for folder, name, status in _files(top):
        if status.st_mtime >= since:
            grown[folder] += (size := status.st_blocks * 512)
            largest[folder] = max(largest.get(folder, (0, "")), (size, name))
    least = max((sizes.f_blocks - sizes.f_bfree) * sizes.f_frsize * _TELLING_SHARE, 1)
    lines = []
    for folder, size in grown.most_common(_FOLDERS):
        most, name = largest[folder]
        place = Path(folder, name) if most > 0.9 * size else folder
        if size >= least:
            lines.append(short_line(f"{_size(size)} written in the last day: {place}"))
    return lines


def _files(top: Path) -> Iterator[tuple[str, str, os.stat_result]]:
    """Yield the files of this one file system, shallow folders first, until the time is up."""
    device, deadline, folders = top.stat().st_dev, time.monotonic() + _SECONDS, [str(top)]
    for folder in folders:
        for name, status in _entries(folder):
            if time.monotonic() > deadline:
                return
            if stat.S_ISREG(status.st_mode):
                yield folder, name, status
            elif stat.S_ISDIR(status.st_mode) and status.st_dev == device:
                folders.append(str(Path(folder, name)))


def _entries(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    try:
        with os.scandir(folder) as entries:
            yield from ((entry.name, entry.stat(follow_symlinks=False)) for entry in entries)
    except (PermissionError, FileNotFoundError):  # private, or deleted meanwhile
        return


def _size(count: int) -> str:
    return f"{count / (1 << 30):.1f} GiB" if count >= 1 << 30 else f"{count / (1 << 20):,.1f} MiB"
