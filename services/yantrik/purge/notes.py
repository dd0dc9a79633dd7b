"""Looking for forgotten text in the Notes app, whose files only the person changes."""

import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import compress
from pathlib import Path

from yantrik.contracts.common import Stay
from yantrik.host.batches import batched
from yantrik.host.paths import Paths
from yantrik.host.text import decode
from yantrik.purge import receipts

_BATCH_CHARACTERS = 60_000  # within a request's 1 MiB however they are escaped
_OVERLAP = 2000

IN_A_NOTE: Stay = {
    "kind": "app",
    "id": "Notes",
    "why": "had the text in a note",
    "remove": "edit or delete that note",
}
"""For a stored receipt, which must not name the note: its title may be the forgotten text."""

Named = tuple[str, str]
"""A name, and its text or a part of that."""


def read(paths: Paths) -> Iterator[Named]:
    """Yield each note's path, and its title with its text."""
    folder = (
        paths.state.parent / "notes" if os.environ.get("YANTRIK_HOME") else Path.home() / "Notes"
    )
    for path in sorted(folder.glob("[!.]*.[mM][dD]")):
        with suppress(OSError):  # a broken link, or gone since it was listed
            if path.is_file():
                yield str(path), f"{path.stem}\n\n{decode(path.read_bytes())}"


def batches(texts: Iterable[Named]) -> Iterator[list[Named]]:
    """Group texts into batches that fit one request. A long text comes in overlapping parts."""
    parts = (
        (name, text[start : start + _BATCH_CHARACTERS])
        for name, text in texts
        for start in range(0, len(text), _BATCH_CHARACTERS - _OVERLAP)
    )
    return batched(parts, _BATCH_CHARACTERS, lambda part: len(part[1]))


def holding(paths: Paths, repeats: Callable[[list[str]], Sequence[bool]]) -> list[Stay]:
    """Return the notes for which `repeats` says that they hold something forgotten."""
    asked = (
        compress(batch, repeats([text for _, text in batch])) for batch in batches(read(paths))
    )
    return list(map(stay, dict.fromkeys(path for found in asked for path, _ in found)))


def stay(path: str) -> Stay:
    """Describe a note that holds forgotten text. Deleting it in the app would only trash it."""
    return receipts.stay(
        "note", path, f"edit it in the Notes app, or: shred -u {shlex.quote(path)}"
    )
