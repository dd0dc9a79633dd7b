"""Reading files that people edit, and writing files that must survive a power cut."""

import errno
import fcntl
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from yantrik.errors import YantrikError, cannot
from yantrik.host.text import decode

MAX_EDITED_BYTES = 1 << 20


def read_edited(path: Path) -> str:
    """Return the text of a small file however it was saved, or "" if there is no such file."""
    try:
        # Non-blocking, so that a FIFO under this name cannot hang the reader.
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                raise YantrikError(f"{path} is not an ordinary file. Replace it with one.")
            raw = file.read(MAX_EDITED_BYTES + 1)
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise cannot(f"read {path}", error) from error
    if len(raw) > MAX_EDITED_BYTES:
        raise YantrikError(f"{path} is larger than 1 MiB. Shorten it.")
    return decode(raw).replace("\r\n", "\n").replace("\r", "\n")


def piped_lines(stream: BinaryIO) -> Iterator[str]:
    """Yield lines without their ends. An overlong line is refused before it can fill the RAM."""
    while line := stream.readline(MAX_EDITED_BYTES + 1):
        if len(line) > MAX_EDITED_BYTES:
            raise YantrikError("A line of the input is larger than 1 MiB. Shorten it.")
        yield decode(line).rstrip("\r\n")


def spare_of(path: Path) -> Path:
    """Return the path of the second copy of a file that a service must not lose."""
    return path.parent / "spare" / path.name


def claim(folder: Path, service: str) -> BinaryIO:
    """Make a service's folder, and keep a second daemon out until the result is closed."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = (folder / "lock").open("wb")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise YantrikError(f"Another {service} service uses {folder}. Stop it first.") from None
    return lock


@contextmanager
def sole_use(folder: Path, mode: int = 0o777) -> Iterator[None]:
    """Make a folder if need be, and wait until no other process is in this block with it."""
    folder.mkdir(mode, parents=True, exist_ok=True)
    with closing_descriptor(os.open(folder, os.O_RDONLY)) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def write_json_even_if_full(path: Path, content: bytes) -> None:
    """Like `write_whole`. On a full disk, JSON that fits the old file is written in place."""
    try:
        write_whole(path, content)
    except (OSError, YantrikError) as error:
        cause = error.__cause__ or error
        is_full = isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT)
        if not (is_full and path.exists() and len(content) <= (size := path.stat().st_size)):
            raise
        with path.open("r+b", buffering=0) as file:
            file.write(content.ljust(size))
            os.fsync(file.fileno())


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """Replace a file in one step, keeping any symlink to it.

    Without `mode` it keeps its own, and a new file is private.
    """
    if path.exists() and not path.is_file():  # a device or a pipe is written to, not replaced
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.new")
    if mode is None:
        mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o600
    try:
        draft.touch(0o600, exist_ok=False)
    except OSError as error:
        raise cannot(f"write {path}", error) from error
    try:
        with draft.open("wb") as file:
            yield file
        draft.chmod(mode)
        move_into_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def move_into_place(draft: Path, path: Path) -> None:
    """Rename a finished file so that a crash leaves either the old one or the new one."""
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def sync(path: Path) -> None:
    with closing_descriptor(os.open(path, os.O_RDONLY)) as descriptor:
        os.fsync(descriptor)


@contextmanager
def closing_descriptor(descriptor: int) -> Iterator[int]:
    try:
        yield descriptor
    finally:
        os.close(descriptor)
