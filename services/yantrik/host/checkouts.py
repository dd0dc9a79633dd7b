"""What identifies a git checkout, and which branch it is on.

This runs at every hook, so it reads git's own files. Only the first commit takes git itself, and
that is cached.
"""

from __future__ import annotations

import os
import re
import time

from yantrik.host import folders
from yantrik.host.projects import project_of, worktree_of

_MAIN_LINES = ("main", "master", "trunk")
_EMPTY_TREES = ("4b825dc642cb6eb9", "6ef19b41225c5369")  # the starts of their SHA-1 and SHA-256 ids
_HEADS = "ref: refs/heads/"


class Checkout:
    def __init__(self, top: str) -> None:
        self.top = top
        self.own = os.path.join(top, read(f"{top}/.git").removeprefix("gitdir:").strip() or ".git")
        self.common = os.path.realpath(
            os.path.join(self.own, read(f"{self.own}/commondir").strip())
        )

    @classmethod
    def at(cls, path: str) -> Checkout | None:
        found = cls(top) if os.path.exists(f"{(top := worktree_of(path))}/.git") else None
        return found if found and os.path.isfile(f"{found.own}/HEAD") else None

    @property
    def current(self) -> str | None:
        """The branch that is checked out, also in the middle of a rebase."""
        if (head := read(f"{self.own}/HEAD").strip()).startswith(_HEADS):
            return head.removeprefix(_HEADS)
        return (
            read(f"{self.own}/rebase-merge/head-name").strip().removeprefix("refs/heads/") or None
        )

    @property
    def main_line(self) -> str | None:
        """The branch that others are merged into. With None, there is no telling."""
        if named := read(f"{self.common}/refs/remotes/origin/HEAD").strip():
            return named.removeprefix("ref: refs/remotes/origin/")
        return next((name for name in _MAIN_LINES if self.commit_of(f"refs/heads/{name}")), None)

    @property
    def branch(self) -> str | None:
        """The current branch, unless that is the main line."""
        current = self.current
        return None if current in _MAIN_LINES or self.main_line in (None, current) else current

    def commit_of(self, ref: str) -> str | None:
        if loose := read(f"{self.common}/{ref}").strip():
            return loose
        before, found, _ = read(f"{self.common}/packed-refs").partition(f" {ref}\n")
        return before.rpartition("\n")[2] if found else None

    def identity(self, seconds: float) -> dict[str, object]:
        """Return the path and the keys. Two checkouts that share a key are one project."""
        keys, origin = [self._birth], self._origin
        if root := self._root(seconds):
            keys.append(f"root {root}")
        if origin and not os.path.isabs(origin):
            keys.append(f"remote {origin}")
        elif origin and os.path.isdir(origin):
            keys.append(
                Checkout(origin)._birth if os.path.exists(f"{origin}/.git") else _birth(origin)
            )
        is_submodule = "/modules/" in self.common and os.path.isfile(f"{self.top}/.git")
        parent = {"parent": project_of(os.path.dirname(self.top))} if is_submodule else {}
        return {"path": project_of(self.top), "keys": keys, **parent}

    @property
    def _birth(self) -> str:
        return _birth(self.common)

    @property
    def _origin(self) -> str | None:
        """The remote's address without its scheme or credentials, or its path on this machine."""
        section = (
            read(f"{self.common}/config").partition('[remote "origin"]')[2].partition("\n[")[0]
        )
        settings = (line.partition("=") for line in section.split("\n"))
        address = next((v.strip().strip('"') for k, _, v in settings if k.strip() == "url"), "")
        address = address.removeprefix("file://")
        if address.startswith(("/", ".")):
            return os.path.realpath(os.path.join(self.top, address))
        host, path = re.split("[:/]|$", address.rpartition("://")[2].rpartition("@")[2], maxsplit=1)
        port, _, rest = path.partition("/")
        path = rest if "://" in address and port.isdecimal() else path
        return f"{host}/{path.strip('/').removesuffix('.git')}".lower() if path else None

    def _root(self, seconds: float) -> str | None:
        """Return the first commit that holds a file. Many repositories start with an empty one."""
        cached = f"{folders.xdg('XDG_CACHE_HOME', '.cache')}/roots/{self._birth.replace(' ', '-')}"
        if known := read(cached):
            return known
        from yantrik.host.git import Git

        log = Git(self.top, "log", "--first-parent", "--format=%H %T", "--no-show-signature")
        commits = (log.output(time.monotonic() + seconds) or "").splitlines()[::-1]
        root = next(
            (c.split()[0] for c in commits if not c.split()[-1].startswith(_EMPTY_TREES)), None
        )
        if root and not os.path.exists(f"{self.common}/shallow"):
            try:
                os.makedirs(os.path.dirname(cached), 0o700, exist_ok=True)
                with open(cached, "w") as file:
                    file.write(root)
            except OSError:  # it is worked out again the next time
                pass
        return root


def read(path: str) -> str:
    """Return a small file's text, or "" if it is none."""
    try:
        with open(path, errors="replace") as file:
            return file.read(16 << 20)
    except (OSError, ValueError):
        return ""


def _birth(git_folder: str) -> str:
    """Return a key that a rename keeps: from a file that git writes once, or else the folder."""
    try:
        made = os.stat(f"{git_folder}/description")
    except OSError:
        return f"born {os.stat(git_folder).st_ino} {os.stat(f'{git_folder}/objects').st_ino}"
    return f"born {made.st_ino} {made.st_mtime_ns}"
