"""Putting a fresh file in a store's place, so that a kill at any step leaves a whole store.

The successor appears under its name only when it is complete. From then on it is the store, and
whoever opens the store next finishes the swap. Old files wait under a known suffix to be shredded.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from yantrik.host.files import move_into_place, sync
from yantrik.memory.model.records import new_id
from yantrik.purge.shred import shred

_NEXT, _RETIRED = ".next", ".retired"


def log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def successor_of(path: Path) -> Path:
    return path.with_name(path.name + _NEXT)


def finish(path: Path) -> None:
    if successor_of(path).exists():
        for old in filter(Path.exists, (log_of(path), path)):
            old.rename(old.with_name(f"{old.name}.{new_id()}{_RETIRED}"))
        sync(path.parent)  # the old log must never meet the new file
        move_into_place(successor_of(path), path)


def finish_all(folder: Path) -> None:
    for successor in folder.glob(f"*{_NEXT}"):
        finish(successor.with_suffix(""))


def shred_retired(folder: Path) -> None:
    for old in folder.glob(f"*{_RETIRED}"):
        shred(old)


def discard(path: Path) -> None:
    """Overwrite and remove a closed store file and its write-ahead log."""
    shred(log_of(path))
    shred(path)


def draft_in(folder: Path) -> Path:
    return folder / ".draft"


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Give a scratch path, and move the file written there to `path` if the block succeeds."""
    draft = draft_in(path.parent)
    discard(draft)
    try:
        yield draft
        move_into_place(draft, path)
    finally:
        discard(draft)
