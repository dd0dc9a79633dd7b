"""The files that a purge searches, and the copies that it cannot reach."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from yantrik.host.paths import Paths
from yantrik.host.repairs import SET_ASIDE
from yantrik.purge import receipts
from yantrik.purge.needles import is_searchable

_LOGS = (
    *("audit.log", "decisions.log", "decisions.log.old", "tombstones.log", "witness.log"),
    *("classes.log", "minds.json", "repairs.json", "backups.order"),
)
_NAME = re.compile(r"[a-z0-9_.-]{1,32}")
_BEYOND = (
    "exports, and backups that were copied elsewhere",
    "MACHINE.md, the blocklist and your notes, which only you edit",
    "the original files of your sources, which Yantrik never changes",
    "damaged stores that were set aside",
    "shell history, and what other programs logged",
    "the agents' own transcripts, also those in sandboxed minds' homes",
    "freed disk blocks and swap, which only an encrypted disk protects",
)


def files(paths: Paths) -> Iterator[Path]:
    """Yield every file in the services' folders, whoever put it there."""
    # The sandboxed minds' homes hold their own transcripts, which are not ours to purge.
    skipped = (paths.state / "models", paths.state / "minds", receipts.folder(paths))
    for root in filter(Path.exists, (paths.state, paths.run)):
        for folder, inner, names in os.walk(root, onerror=_fail_unless_gone):
            inner[:] = sorted(n for n in inner if n != SET_ASIDE and Path(folder, n) not in skipped)
            found = (Path(folder, name) for name in sorted(names))
            yield from (path for path in found if path.is_file() and not path.is_symlink())


def set_aside(paths: Paths) -> list[Path]:
    """Return the folders that hold damaged files."""
    return [*paths.state.glob(SET_ASIDE), *paths.state.glob(f"*/{SET_ASIDE}")]


def belongs(text: str, path: Path) -> bool:
    """Whether a log has this text in its own right, as a name, an id or a short outcome."""
    return path.name in _LOGS and bool(_NAME.fullmatch(text) or not is_searchable(text))


def beyond(paths: Paths) -> list[str]:
    """Describe the places that a purge cannot reach."""
    return [*_BEYOND, *(f"the files in {folder}" for folder in set_aside(paths))]


def _fail_unless_gone(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error
