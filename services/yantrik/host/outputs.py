"""Writing a file that the person named, without destroying one that we did not make."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

from yantrik.errors import YantrikError
from yantrik.host.files import replacing
from yantrik.host.paths import locate


def private_output(
    path: Path, what: str, is_ours: Callable[[Path], bool]
) -> AbstractContextManager[BinaryIO]:
    """Replace an empty file, or an earlier one of our own, with one of mode 0600.

    The check is made at the call, so that a command can make it before its long work.
    """
    paths = locate()
    try:
        target = path.resolve()
    except RuntimeError:
        raise YantrikError(f"{path} is a loop of symlinks. Choose another name.") from None
    if any(target.is_relative_to(own.resolve()) for own in (paths.state, paths.run)):
        raise YantrikError(f"{path} is among Yantrik's own files. Choose another name.")
    if target.is_block_device():
        raise YantrikError(f"{path} is a disk. Mount it, and name a file on it.")
    if target.is_file() and target.stat().st_size and not is_ours(target):
        raise YantrikError(f"{path} exists and is not {what}. Choose another name.")
    return replacing(path, mode=0o600)


def starts_with(path: Path, *signatures: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(max(map(len, signatures))).startswith(signatures)
