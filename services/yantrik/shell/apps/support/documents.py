"""Reading, writing and trashing the person's files. Each takes a path with its links resolved."""

import codecs
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from send2trash import send2trash

from yantrik.host.files import decode, write_whole
from yantrik.surface.wire import NotFound, Refusal

MAX_BYTES = 2 << 20
_UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def resolved(path: Path) -> Path:
    """Unlike `Path.resolve`, it leaves a loop of links for the system call to report."""
    return Path(os.path.realpath(path))


def modified(status: os.stat_result) -> str:
    return datetime.fromtimestamp(status.st_mtime).astimezone().isoformat(timespec="seconds")


@contextmanager
def opened(path: Path) -> Iterator[int]:
    """What was checked is what is opened: a link that has been slipped in since is refused."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    try:
        if Path(f"/proc/self/fd/{descriptor}").readlink() != path:
            raise Refusal(f"{path} changed while it was being opened. Try again.")
        yield descriptor
    finally:
        os.close(descriptor)


def require_file(path: Path) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        raise NotFound(f"{path} does not exist. List its folder to see what does.") from None
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "a pipe, socket or device"
        raise Refusal(f"{path} is {kind}. Name an ordinary file.")


def read_text(path: Path) -> str:
    """However it was saved, with every line ending in LF."""
    return _text_of(path, _read(path)).replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: Path, text: str) -> None:
    _write(path, text.encode())


def append_text(path: Path, text: str) -> None:
    """On a line of its own, in the encoding and with the line endings that the file has."""
    raw = _read(path)
    held = _text_of(path, raw)
    lines = text.replace("\r\n", "\n").removesuffix("\n") + "\n"
    lines = "\n" * (held[-1:] not in ("", "\n", "\r")) + lines
    try:
        added = lines.replace("\n", "\r\n" if "\r\n" in held else "\n").encode(_encoding(raw))
    except UnicodeEncodeError:
        raise Refusal(f"The encoding of {path} cannot hold this text. Save it as UTF-8.") from None
    if len(raw + added) > MAX_BYTES:
        raise Refusal(f"{path} would be larger than {MAX_BYTES >> 20} MiB. Start another.")
    _write(path, raw + added)


def trash(path: Path) -> None:
    """A link goes itself, and what it leads to stays."""
    if not path.exists():
        raise Refusal(f"{path} is a broken link, which the trash does not take. Remove it with rm.")
    try:
        send2trash(path)
    except OSError as error:
        cause = error.strerror or error
        raise Refusal(f"{path} cannot go to the trash, so it was kept: {cause}.") from None


def _read(path: Path) -> bytes:
    require_file(path)
    with opened(path) as descriptor, open(descriptor, "rb", closefd=False) as file:
        raw = file.read(MAX_BYTES + 1) or b""
    if len(raw) > MAX_BYTES:
        raise Refusal(
            f"{path} is larger than {MAX_BYTES >> 20} MiB. Use head, tail or grep in the terminal."
        )
    return raw


def _write(path: Path, content: bytes) -> None:
    if os.path.lexists(path):
        require_file(path)
        if not path.stat().st_mode & stat.S_IWUSR:
            raise Refusal(f"{path} is read-only. Allow writing with: chmod u+w")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)


def _text_of(path: Path, raw: bytes) -> str:
    if "\0" in (text := decode(raw)):
        raise Refusal(f"{path} is not text. Open it with a program that knows its format.")
    return text


def _encoding(raw: bytes) -> str:
    if raw[:2] in _UTF16:
        return _UTF16[raw[:2]]
    try:
        raw.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
