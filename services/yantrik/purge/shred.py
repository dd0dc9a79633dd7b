"""Overwriting a file's bytes when it is removed or replaced."""

import os
from pathlib import Path

from yantrik.host.files import move_into_place, sync

_ZEROS = bytes(1 << 20)


def shred(path: Path) -> None:
    """Overwrite and delete a file. On flash or copy-on-write disks its old blocks can survive."""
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


class ShreddedFile:
    """A file that is replaced in one step, and whose earlier versions are overwritten.

    `draft` names the next version while it is written, and `old` the last until it is overwritten.
    """

    def __init__(self, path: Path, draft: Path, old: Path) -> None:
        self.path, self._draft, self._old = path, draft, old

    def replace(self, content: bytes) -> None:
        """Put the new version in place. Call `shred_leftovers` next, whether or not this worked."""
        self.shred_leftovers()
        self._draft.touch(0o600)
        self._draft.write_bytes(content)
        if self.path.exists():
            # A second name, or the rename would free the old blocks with their content.
            os.link(self.path, self._old)
            sync(self.path.parent)
        move_into_place(self._draft, self.path)

    def shred_leftovers(self) -> None:
        """Overwrite what `replace` left behind, also when it was killed."""
        for leftover in (self._draft, self._old):
            if leftover.exists() and leftover.stat().st_nlink > 1:
                leftover.unlink()  # it is still the file itself, or else the person's backup
            else:
                shred(leftover)
