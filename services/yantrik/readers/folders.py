"""Listing the files of a folder that may be read. Only ignore files are opened."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from yantrik.errors import YantrikError, cause_and_fix
from yantrik.hooks.events import OPT_OUT, is_opted_out
from yantrik.readers.gitignore import Rules, rules_above
from yantrik.redaction.key_files import is_credentials_name

MAX_FILES = 100_000
MAX_DEPTH = 64
OPTED_OUT = f"A {OPT_OUT} file covers it. Delete that to have it read."
CREDENTIALS_NAME = "Its name is that of a key or a store of passwords. If it is neither, rename it."
_NARROW = f"Add its subfolders one by one, or leave some out with a .gitignore or {OPT_OUT} file."
_TOOL_FOLDERS = frozenset({"node_modules", "__pycache__", "__MACOSX", "lost+found", "$RECYCLE.BIN"})
_TOOL_MARKS = frozenset({"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"})
_LEFTOVER_STARTS = ("~$", "Thumbs.db", "desktop.ini")
_LEFTOVER_ENDS = ("~", ".swp", ".swo", ".bak", ".orig", ".rej", ".tmp", ".part", ".crdownload")
_NOT_UTF8 = re.compile("[\ud800-\udfff]")

Why = Literal["credentials", "opted out", "unreadable folder", "unreadable file", "link", "name"]


@dataclass(frozen=True, slots=True)
class Found:
    path: str  # relative to the root
    size: int
    stamp: str  # changes whenever the file may have


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str  # "." for the root itself
    why: Why
    message: str


def walk(root: Path) -> Iterator[Found | Skipped]:
    """Yield the files under root in order of name, and what the person should hear was left out.

    No link is followed: one that stays inside leads to what is listed under its own name.
    """
    root = Path(os.path.realpath(root))
    if is_opted_out(str(root)):
        yield _opted_out(".")
        return
    try:
        rules = rules_above(root)
    except OSError as error:
        yield _unreadable(".", error)
        return
    yield from _Walk(f"{str(root).rstrip('/')}/").folder("", rules)


class _Walk:
    def __init__(self, root: str) -> None:
        self._root = root
        self._counts = {"files": 0, "folders": 0}

    def folder(self, prefix: str, rules: Rules) -> Iterator[Found | Skipped]:
        """Walk one folder. Its prefix is "" for the root, and otherwise ends in "/"."""
        path, shown = self._root + prefix, prefix.rstrip("/") or "."
        try:
            entries = _listing(path)
            if prefix and not _TOOL_MARKS.isdisjoint(entries):
                return
            rules = rules.within(path, is_top=".git" in entries, has_file=".gitignore" in entries)
        except OSError as error:
            yield _unreadable(shown, error)
            return
        if OPT_OUT in entries:
            yield _opted_out(shown)
            return
        for name in sorted(entries):
            if not name.startswith("."):
                yield from self._entry(entries[name], prefix + name, rules)

    def _entry(self, entry: os.DirEntry[str], path: str, rules: Rules) -> Iterator[Found | Skipped]:
        name, is_folder = entry.name, entry.is_dir(follow_symlinks=False)
        if name in _TOOL_FOLDERS or (not is_folder and _is_leftover(name)):
            return
        if rules.ignore(entry.path, name, is_folder=is_folder):
            return
        self._count("folders" if is_folder else "files")
        if _NOT_UTF8.search(name):
            yield Skipped(
                _NOT_UTF8.sub("\ufffd", path), "name", "Its name is not UTF-8. Rename it."
            )
        elif is_folder:
            if path.count("/") >= MAX_DEPTH:
                raise YantrikError(f"The folder is over {MAX_DEPTH} levels deep. {_NARROW}")
            yield from self.folder(f"{path}/", rules)
        elif entry.is_symlink():
            if not f"{os.path.realpath(entry.path)}/".startswith(self._root):
                yield Skipped(path, "link", "It links out of the folder. Add its target instead.")
        elif entry.is_file(follow_symlinks=False) and (file := _file(entry, path)):
            yield file

    def _count(self, kind: str) -> None:
        self._counts[kind] += 1
        if self._counts[kind] > MAX_FILES:
            raise _too_many(kind)


def _listing(path: str) -> dict[str, os.DirEntry[str]]:
    most = 2 * MAX_FILES  # some of them may be ignored
    with os.scandir(path) as scan:
        entries = {entry.name: entry for entry in islice(scan, most + 1)}
    if len(entries) > most:
        raise _too_many("files")
    return entries


def _file(entry: os.DirEntry[str], path: str) -> Found | Skipped | None:
    if is_credentials_name(entry.name):
        return Skipped(path, "credentials", CREDENTIALS_NAME)
    try:
        status = entry.stat(follow_symlinks=False)
    except FileNotFoundError:
        return None  # deleted since the listing
    except OSError as error:
        return Skipped(path, "unreadable file", f"Cannot read it: {cause_and_fix(error)}")
    return Found(path, status.st_size, stamp_of(status))


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _is_leftover(name: str) -> bool:
    """Return whether the file is an editor's backup, a lock or an unfinished download."""
    is_autosave = name[0] == name[-1] == "#"
    return is_autosave or name.startswith(_LEFTOVER_STARTS) or name.endswith(_LEFTOVER_ENDS)


def _opted_out(path: str) -> Skipped:
    return Skipped(path, "opted out", OPTED_OUT)


def _unreadable(path: str, error: OSError) -> Skipped:
    message = f"Cannot list the folder or read its .gitignore: {cause_and_fix(error)}"
    return Skipped(path, "unreadable folder", message)


def _too_many(kind: str) -> YantrikError:
    return YantrikError(f"The folder holds over {MAX_FILES:,} {kind}. {_NARROW}")
