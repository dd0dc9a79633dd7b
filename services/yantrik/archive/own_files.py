"""The files in the person's settings folder that a backup holds."""

import os
import time
import tomllib
from pathlib import Path

from yantrik.host.files import read_edited, write_whole
from yantrik.host.paths import locate
from yantrik.host.settings import find_person, load
from yantrik.host.text import decode
from yantrik.surface.wire import Json

BLOCKLIST, SETTINGS = "blocklist.txt", "yantrik.toml"
NAMES = ("MACHINE.md", BLOCKLIST, SETTINGS)


def folder() -> Path:
    """Return the person's settings folder, also when root runs the command."""
    paths = locate()
    return find_person(paths, load(paths, own_file=False))[1] if paths.system else paths.own_config


def gather() -> dict[str, bytes]:
    paths = (folder() / name for name in NAMES)
    return {path.name: path.read_bytes() for path in paths if read_edited(path)}


def put_back(name: str, content: bytes, *, replace: bool) -> Json:
    """Restore a file. One that differs is kept, or with `replace` set aside. Blocklists merge."""
    path = folder() / name
    present, text = read_edited(path), decode(content)
    if present.splitlines() == text.splitlines():
        return {"outcome": "unchanged"}
    if name == SETTINGS and (model := _missing_embedder(text)):
        return {"outcome": "kept", "needs_model": model}
    if present.strip() and not replace:
        # Root must not write through a link that another account has made.
        if name == BLOCKLIST and not (path.is_symlink() and os.getuid() != path.lstat().st_uid):
            return _merge_lines(path, present, text)
        return {"outcome": "kept"}
    aside = None
    if present.strip() or path.is_symlink():
        aside = str(path.rename(path.with_name(f"{name}.before-restore-{time.time_ns()}")))
    _write(path, content)
    return {"outcome": "restored", "set_aside": aside}


def _merge_lines(path: Path, present: str, text: str) -> Json:
    known = set(present.splitlines())
    if not (new := [line for line in text.splitlines() if line.strip() and line not in known]):
        return {"outcome": "unchanged"}
    _write(path, "\n".join([*present.splitlines(), *new, ""]).encode())
    return {"outcome": "merged"}


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
    if os.getuid() == 0:  # under sudo, the file is still the person's to edit
        owner = path.parent.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def _missing_embedder(settings: str) -> str | None:
    """Return the embedder that the settings name, if it is not installed."""
    from yantrik.models import library

    try:
        name = str(tomllib.loads(settings.lower())["memory"]["embedder"])
    except (tomllib.TOMLDecodeError, KeyError, TypeError):
        return None
    return None if library.find(name, locate().model_folders()) else name
