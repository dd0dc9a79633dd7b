"""Which files a tool call changed, and by how many lines. Their contents go no further."""

from __future__ import annotations

from collections import Counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from yantrik.surface.wire import Json

Edit = tuple[str, int, int]
"""A path, lines added and lines removed."""

_PATCHED = ("*** Add File: ", "*** Update File: ", "*** Delete File: ")
_MOVED = "*** Move to: "


def of_call(given: Json, response: Any) -> list[Edit]:
    """Return the edit of a tool that writes a whole file, or replaces a part of one."""
    path = given.get("file_path") or given.get("path")
    if not isinstance(path, str):
        return []
    before = response.get("originalFile") if isinstance(response, dict) else None
    if "content" in given:
        sizes = [_size(before, given["content"])]
    else:
        parts = given.get("edits") or [given]
        sizes = [_size(part.get("old_string"), part.get("new_string")) for part in parts]
    return [(path, sum(size[0] for size in sizes), sum(size[1] for size in sizes))]


def of_patch(patch: str) -> list[Edit]:
    """Return the edits in a patch for Codex's apply_patch."""
    found: list[Edit] = []
    for line in patch.splitlines():
        if line.startswith(_PATCHED):
            found.append((line.partition(": ")[2].strip(), 0, 0))
        elif found:
            path, added, removed = found[-1]
            path = line.removeprefix(_MOVED).strip() if line.startswith(_MOVED) else path
            found[-1] = path, added + line.startswith("+"), removed + line.startswith("-")
    return found


def _size(old: str | None, new: str | None) -> tuple[int, int]:
    before, after = Counter((old or "").splitlines()), Counter((new or "").splitlines())
    return (after - before).total(), (before - after).total()
