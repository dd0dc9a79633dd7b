"""What a path says about a memory: which project it is in, and whether its file has changed."""

import os
import stat
from functools import lru_cache
from pathlib import Path

MAX_GROUNDED_BYTES = 64 << 20
_CACHED_FROM_BYTES = 1 << 20


def project_of(path: str) -> str:
    """The path's repository, shared by all its worktrees; or else the folder itself."""
    root = worktree_of(path)
    try:
        return str(((root / ".git").is_file() and _main_worktree(root / ".git")) or root)
    except (OSError, ValueError):  # not ours to look into, so it stands for itself
        return str(root)


def worktree_of(path: str) -> Path:
    """The top of the checkout that the path is in; or else the folder itself."""
    start = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 - never raises
    try:
        return next((f for f in (start, *start.parents) if (f / ".git").exists()), start)
    except (OSError, ValueError):
        return start


def _main_worktree(marker: Path) -> Path | None:
    own = marker.parent / marker.read_text().removeprefix("gitdir:").strip()
    if not (own / "commondir").is_file():  # a submodule, which is a repository of its own
        return None
    common = (own / (own / "commondir").read_text().strip()).resolve()
    return common.parent if common.name == ".git" else common


def file_hash(path: str) -> str | None:
    """SHA-256 of an ordinary file; None if it is gone, unreadable or over 64 MiB."""
    try:
        found = Path(path).stat()
        if not stat.S_ISREG(found.st_mode) or found.st_size > MAX_GROUNDED_BYTES:
            return None
        # A small file is always read: two quick edits can share a time stamp.
        read = _hash if found.st_size < _CACHED_FROM_BYTES else _cached_hash
        return read(path, (found.st_ino, found.st_size, found.st_ctime_ns))
    except OSError:
        return None


def _hash(path: str, version: tuple[int, ...]) -> str:
    import hashlib  # here, since most runs of the hook can do without its 3 ms

    with Path(path).open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


_cached_hash = lru_cache(256)(_hash)


def grounding(path: str, expected_hash: str) -> str:
    return "grounded" if file_hash(path) == expected_hash else "drifted"
