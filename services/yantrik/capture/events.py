"""Events as the memory service takes them. Every text is redacted here, before it goes anywhere."""

import os
import time
from pathlib import Path

from yantrik.host.projects import file_hash, project_of, worktree_of
from yantrik.redaction import redact, strip_controls
from yantrik.redaction.patterns import Lazy
from yantrik.surface.wire import Json

OPT_OUT = ".yantrik-off"
MAX_CHARACTERS = 2000

_MAX_LABEL = 200
_MAX_FILES = 100
_LEADING_CD = Lazy(r"""cd +(?:"([^"$`\\]+)"|'([^']+)'|([^\s"'$`\\;&|*?]+)) *(?:&&|;|\n)\s*(?=\S)""")
# These carry memories, queries and secrets, which have their own rules.
_OUR_COMMAND = Lazy(
    r"""(?<![\w.-])(?:yos["']?\s+act|yantrik["']?\s+(?:remember|remind|correct|relate|forget"""
    r"|forgotten|vault|ask|recall|triples|fix|activity|brain|chat))(?![\w-])"
)


def safe(untrusted: str, limit: int = MAX_CHARACTERS) -> str:
    """More is read than is kept, so that no secret is cut before it is recognised."""
    text = strip_controls(untrusted[: 4 * limit]).strip()
    if len(untrusted) > 4 * limit:
        text = text[:-1].rpartition(" ")[0] or text[:limit]
    clean = redact(text).text
    return clean if len(clean) <= limit else f"{clean[: limit - 1]}…"


def is_opted_out(path: str) -> bool:
    """By a file in this folder or above it, or above the repository of which it is a worktree."""
    starts = {Path(os.path.realpath(path)), Path(project_of(path))}
    folders = {folder for start in starts for folder in (start, *start.parents)}
    return any(os.path.lexists(folder / OPT_OUT) for folder in folders)


class Scene:
    """Where and in which session something happened. An opted-out project gives no events."""

    def __init__(self, folder: str, session: str = "", call: str = "") -> None:
        self.folder, self._session, self._call = folder, session, call

    def event(self, kind: str, **fields: object) -> list[Json]:
        if is_opted_out(self.folder):
            return []
        where = {"project": project_of(self.folder), "folder": os.path.realpath(self.folder)}
        event: Json = {
            "key": self._call[:_MAX_LABEL] or os.urandom(8).hex(),
            "kind": kind,
            "at": time.time(),
            "session": safe(self._session, _MAX_LABEL),
            **{name: safe(path) for name, path in where.items()},
            **fields,
        }
        return [{name: value for name, value in event.items() if value not in (None, "")}]

    def within(self, path: str) -> "Scene":
        """If it is no folder from here, the tool has already moved there."""
        folder = os.path.join(self.folder, os.path.expanduser(path))  # noqa: PTH111, PTH118
        known = path and os.path.isdir(folder)  # noqa: PTH112 - these never raise
        return Scene(folder, self._session, self._call) if known else self

    def command(
        self,
        line: str,
        status: int | None = None,
        output: str = "",
        seconds: float | None = None,
        kind: str = "command",
    ) -> list[Json]:
        """A status of None is unknown."""
        line = line.strip()
        if not line or (("yantrik" in line or "yos" in line) and _OUR_COMMAND().search(line)):
            return []
        if line.startswith("cd ") and (moved := _LEADING_CD().match(line)):
            there = self.within(moved[1] or moved[2] or moved[3])
            return there.command(line[moved.end() :], status, output, seconds, kind)
        error = ""
        # After a pipe or a semicolon, a status of 0 may be some other program's.
        if output and (status != 0 or any(sign in line for sign in "|;\n")):
            from yantrik.capture.gist import gist

            error = gist(output, failed=bool(status))
        return self.event(kind, text=safe(line), status=status, seconds=seconds, error=error)

    def edit(self, path: str, added: int, removed: int) -> list[Json]:
        file = Path(os.path.realpath(Path(self.folder, path)))
        if not path or is_opted_out(str(file.parent)):
            return []
        root = worktree_of(self.folder)
        name = safe(str(file.relative_to(root) if file.is_relative_to(root) else file))
        return self.event(
            "edit", text=name, hash=file_hash(str(file)), added=added, removed=removed
        )

    def commit(self, name: str, subject: str, changes: list[tuple[int, int, str]]) -> list[Json]:
        return self.event(
            "commit",
            text=safe(subject),
            hash=name,
            added=sum(change[0] for change in changes),
            removed=sum(change[1] for change in changes),
            files=[safe(change[2], _MAX_LABEL) for change in changes[:_MAX_FILES]],
        )
