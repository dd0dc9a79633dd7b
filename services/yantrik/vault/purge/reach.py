"""The files that a purge searches, and the copies that it cannot reach."""

import os
from collections.abc import Iterator
from pathlib import Path

from yantrik.erasure import receipts
from yantrik.host.paths import Paths

SET_ASIDE = "set-aside"  # a folder of damaged stores, kept for their recovery

_BEYOND = (
    "exports, and backups that were copied elsewhere",
    "damaged stores that were set aside",
    "shell history, and what other programs logged",
    "the agents' own transcripts",
    "freed disk blocks and swap, which only an encrypted disk protects",
)


def files(paths: Paths) -> Iterator[Path]:
    """Everything that the services keep, whoever put it there."""
    no_text = (paths.state / "models", receipts.folder(paths))
    for root in filter(Path.exists, (paths.state, paths.run)):
        for folder, inner, names in os.walk(root, onerror=_fail_unless_gone):
            inner[:] = sorted(n for n in inner if n != SET_ASIDE and Path(folder, n) not in no_text)
            found = (Path(folder, name) for name in sorted(names))
            yield from (path for path in found if path.is_file() and not path.is_symlink())


def beyond(paths: Paths) -> list[str]:
    aside = (*paths.state.glob(SET_ASIDE), *paths.state.glob(f"*/{SET_ASIDE}"))
    return [*_BEYOND, *(f"the files in {folder}" for folder in aside)]


def _fail_unless_gone(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error
