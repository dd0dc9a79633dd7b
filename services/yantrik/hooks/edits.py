"""Which files a tool call changed, and how."""

from __future__ import annotations

from collections import Counter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from yantrik.surface.wire import Json

Edit = tuple[str, int, int, str]
"""A path, lines added, lines removed, and the diff: lines that start with +, -, a space or @@."""

_PATCHED = ("*** Add File: ", "*** Update File: ", "*** Delete File: ")
_MOVED = "*** Move to: "
_MOST_COMPARED = 2000  # lines; matching more could take a hook too long


def of_call(given: Json, response: Any) -> list[Edit]:
    """Return the edit of a tool that writes a whole file, or replaces a part of one."""
    path = given.get("file_path") or given.get("path")
    if not isinstance(path, str):
        return []
    if "content" in given:
        changes = [(_original(response), given["content"])]
    else:
        parts = given.get("edits") or [given]
        changes = [(part.get("old_string"), part.get("new_string")) for part in parts]
    added, removed, diffs = 0, 0, []
    for old, new in changes:
        before, after = (old or "").splitlines(), (new or "").splitlines()
        added += (Counter(after) - Counter(before)).total()
        removed += (Counter(before) - Counter(after)).total()
        diffs.append(_diff(before, after))
    return [(path, added, removed, "\n@@\n".join(filter(None, diffs)))]


def of_patch(patch: str) -> list[Edit]:
    """Return the edits in a patch for Codex's apply_patch."""
    files: list[tuple[str, list[str]]] = []
    for line in patch.splitlines():
        if line.startswith(_PATCHED):
            files.append((line.partition(": ")[2].strip(), []))
        elif files and line.startswith(_MOVED):
            files[-1] = line.removeprefix(_MOVED).strip(), files[-1][1]
        elif files and line.startswith(("+", "-", " ", "@@")):
            files[-1][1].append(line)
    signs = (Counter(line[0] for line in lines) for _, lines in files)
    return [
        (path, count["+"], count["-"], "\n".join(lines).removeprefix("@@\n"))
        for (path, lines), count in zip(files, signs, strict=True)
    ]


def _original(response: Any) -> Any:
    """Return what a file held before it was written whole, if the tool tells."""
    if not isinstance(response, dict):
        return None
    shown = response.get("returnDisplay")
    return shown.get("originalContent") if isinstance(shown, dict) else response.get("originalFile")


def _diff(before: list[str], after: list[str]) -> str:
    """Most edits change one run of lines, and need no search for the lines that stayed."""
    shorter = min(len(before), len(after))
    start = next((n for n in range(shorter) if before[n] != after[n]), shorter)
    end = next((n for n in range(shorter - start) if before[~n] != after[~n]), shorter - start)
    old, new = before[start : len(before) - end], after[start : len(after) - end]
    if not (old or new):
        return ""
    if set(old).isdisjoint(new) or len(old) + len(new) > _MOST_COMPARED:
        signed = [*(f"-{line}" for line in old), *(f"+{line}" for line in new)]
        return "\n".join([*(f" {line}" for line in before[:start][-1:]), *signed])
    from difflib import unified_diff

    lines = list(unified_diff(before, after, n=1, lineterm=""))[3:]
    return "\n".join("@@" if line.startswith("@@") else line for line in lines)
