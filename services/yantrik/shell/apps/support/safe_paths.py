"""Reaching a path that has been checked, without following any link.

A path is resolved once, and the result is checked. Another program may then swap a part of it for
a link. So each folder on the way is opened from the one before, and the work is done in the last.
"""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from yantrik.surface.wire import Refusal

_LOOKING = os.O_PATH | os.O_NOFOLLOW
_READING = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY


@contextmanager
def folder_of(path: Path, *, make: bool = False) -> Iterator[int]:
    """Yield a descriptor of the folder that holds `path`. An OSError in the block names `path`."""
    folder = os.open("/", _LOOKING)
    try:
        for name in path.parent.parts[1:]:
            if make:
                with suppress(FileExistsError):
                    os.mkdir(name, dir_fd=folder)
            above, folder = folder, os.open(name, _LOOKING, dir_fd=folder)
            os.close(above)
            if stat.S_ISLNK(os.fstat(folder).st_mode):
                raise changed(path)
        yield folder
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise changed(path) from None
        error.filename = str(path)
        raise
    finally:
        os.close(folder)


@contextmanager
def opened(path: Path) -> Iterator[int]:
    """Yield a descriptor for reading the file or folder."""
    with folder_of(path) as folder:
        descriptor = os.open(path.name or ".", _READING, dir_fd=folder)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def status(path: Path) -> os.stat_result | None:
    """Return the status of the entry itself, or None if there is none."""
    with suppress(FileNotFoundError, NotADirectoryError), folder_of(path) as folder:
        return os.stat(path.name or ".", dir_fd=folder, follow_symlinks=False)
    return None


def is_folder(path: Path) -> bool:
    return (found := status(path)) is not None and stat.S_ISDIR(found.st_mode)


def changed(path: Path) -> Refusal:
    return Refusal(
        f"{path} changed while it was being opened, or is in a loop of symbolic links. Try again."
    )
