"""What a path says about a memory: which project it is in, and whether its file has changed."""

import hashlib
import os
from pathlib import Path

MAX_GROUNDED_BYTES = 64 << 20


def project_of(path: str) -> str:
    """The path's repository, shared by all its worktrees; or else the folder itself."""
    start = Path(os.path.realpath(Path(path).expanduser()))
    try:
        for folder in (start, *start.parents):
            marker = folder / ".git"
            if marker.is_dir():
                return str(folder)
            if marker.is_file():
                return str(_main_worktree(marker) or folder)
    except (OSError, ValueError):  # not ours to look into, so it stands for itself
        return str(start)
    return str(start)


def _main_worktree(marker: Path) -> Path | None:
    own = marker.parent / marker.read_text().removeprefix("gitdir:").strip()
    if not (own / "commondir").is_file():  # a submodule, which is a repository of its own
        return None
    common = (own / (own / "commondir").read_text().strip()).resolve()
    return common.parent if common.name == ".git" else common


def file_hash(path: str) -> str | None:
    """SHA-256 of an ordinary file; None if it is gone, unreadable or over 64 MiB."""
    file = Path(path)
    try:
        if not file.is_file() or file.stat().st_size > MAX_GROUNDED_BYTES:
            return None
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError:
        return None


def grounding(path: str, expected_hash: str) -> str:
    return "grounded" if file_hash(path) == expected_hash else "drifted"
