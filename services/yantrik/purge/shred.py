"""Overwriting a file before it is removed."""

import os
from pathlib import Path

from yantrik.host.files import sync

_ZEROS = bytes(1 << 20)


def shred(path: Path) -> None:
    """On flash and copy-on-write filesystems the old blocks can survive this: encrypt the disk."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_NOFOLLOW)
    except FileNotFoundError:
        return
    try:
        left = os.fstat(descriptor).st_size
        while left > 0:
            left -= os.write(descriptor, _ZEROS[:left])
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
    path.unlink()
    sync(path.parent)
