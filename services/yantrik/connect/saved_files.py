"""The tokens and backups that connecting keeps in the person's settings folder."""

import hashlib
import os
from datetime import UTC, datetime
from pathlib import Path

from yantrik.host.files import read_edited, write_whole
from yantrik.host.paths import locate

BACKUPS_KEPT = 5


def own_folder() -> Path:
    return locate().own_config / "connect"


def make_private(folder: Path) -> None:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    keep_out_of_git(folder)  # people keep ~/.config in a repository


def keep_out_of_git(folder: Path) -> None:
    if not (folder / ".gitignore").exists():
        write_whole(folder / ".gitignore", b"*\n")


def saved_token(name: str) -> str:
    """Return the tool's token, or "" if none is saved."""
    return read_edited(locate().token_file(name)).strip()


def save_token(name: str, token: str) -> None:
    path = locate().token_file(name)
    make_private(path.parent)
    path.unlink(missing_ok=True)  # so that no looser mode or symlink is kept
    write_whole(path, f"{token}\n".encode())


def delete_token(name: str) -> None:
    locate().token_file(name).unlink(missing_ok=True)


def back_up(path: Path, content: bytes) -> Path:
    """Save a copy of the file, and delete its oldest copies."""
    make_private(own_folder())
    place = hashlib.sha256(os.fsencode(path)).hexdigest()[:8]
    folder = own_folder() / "backups" / f"{path.name.lstrip('.')}-{place}"
    folder.mkdir(parents=True, exist_ok=True)
    for old in sorted(folder.iterdir(), reverse=True)[BACKUPS_KEPT - 1 :]:
        old.unlink()
    copy = folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}"
    write_whole(copy, content)
    copy.chmod(path.stat().st_mode & 0o600)
    return copy
