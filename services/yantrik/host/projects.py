"""What a path says about a memory: which project it is in, and whether its file has changed."""

import os
import stat
from functools import lru_cache

MAX_GROUNDED_BYTES = 64 << 20
_CACHED_FROM_BYTES = 1 << 20


def project_of(path: str) -> str:
    """Return the path's repository, shared by all its worktrees; or else the folder itself."""
    root = worktree_of(path)
    try:
        return (os.path.isfile(f"{root}/.git") and _main_worktree(root)) or root
    except (OSError, ValueError):  # unreadable, so it counts as a project of its own
        return root


def worktree_of(path: str) -> str:
    """Return the top of the checkout that the path is in; or else the folder itself."""
    start = os.path.realpath(os.path.expanduser(path))
    return next((f for f in folders_above(start) if os.path.exists(f"{f}/.git")), start)


def folders_above(path: str) -> list[str]:
    """Return an absolute path, and each folder from there up."""
    found = [path]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found


def _main_worktree(root: str) -> str | None:
    own = _pointed_to(root, ".git")
    if not os.path.isfile(f"{own}/commondir"):  # a submodule, which is a repository of its own
        return None
    return os.path.realpath(_pointed_to(own, "commondir")).removesuffix("/.git")


def _pointed_to(folder: str, name: str) -> str:
    with open(f"{folder}/{name}") as file:
        return os.path.join(folder, file.read().removeprefix("gitdir:").strip())


def file_hash(path: str) -> str | None:
    """Return an ordinary file's SHA-256, or None if it is gone, unreadable or over 64 MiB."""
    try:
        found = os.stat(path)
        if not stat.S_ISREG(found.st_mode) or found.st_size > MAX_GROUNDED_BYTES:
            return None
        # A small file is always read: two quick edits can share a time stamp.
        read = _hash if found.st_size < _CACHED_FROM_BYTES else _cached_hash
        return read(path, (found.st_ino, found.st_size, found.st_ctime_ns))
    except OSError:
        return None


def _hash(path: str, version: tuple[int, ...]) -> str:
    import hashlib  # here, since most runs of the hook can do without its 3 ms

    with open(path, "rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


_cached_hash = lru_cache(256)(_hash)


def grounding(path: str, expected_hash: str) -> str:
    return "grounded" if file_hash(path) == expected_hash else "drifted"
