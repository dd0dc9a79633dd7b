"""Events as the memory service takes them. Their texts are not redacted yet: see redaction.py."""

from __future__ import annotations

import os
import re
import time

from yantrik.host.checkouts import Checkout
from yantrik.host.git import Git
from yantrik.host.projects import file_hash, folders_above, project_of, worktree_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.surface.wire import Json

OPT_OUT = ".yantrik-off"
MAX_CHARACTERS = 8000  # four times what is kept, so that no secret is cut where it could show
OUTPUT_HEAD, OUTPUT_TAIL = 32 << 10, 96 << 10

_WAIT_MILLISECONDS = 150  # which leaves time to start, to spool and to exit within 300
_MAX_KEY = 200
_MAX_FILES = 100
_LEADING_CD = r"""cd +(?:"([^"$`\\]+)"|'([^']+)'|([^\s"'$`\\;&|*?]+)) *(?:&&|;|\n)\s*(?=\S)"""
# These carry memories, queries and secrets, which have their own rules.
_OUR_COMMAND = (
    r"""(?<![\w.-])(?:yos["']?\s+act|yantrik["']?\s+(?:remember|remind|correct|relate|forget"""
    r"|forgotten|vault|ask|recall|triples|fix|activity|brain|chat|conversations))(?![\w-])"
)


def patience() -> float:
    """Return the seconds that a hook may wait for git and the memory service."""
    return float(os.environ.get("YANTRIK_HOOK_MILLISECONDS") or _WAIT_MILLISECONDS) / 1000


def ends_of(output: str) -> str:
    """Keep whole lines from both ends: compilers put the cause first, and most programs last."""
    if len(output) <= OUTPUT_HEAD + OUTPUT_TAIL:
        return output
    head, tail = output[:OUTPUT_HEAD].rpartition("\n")[0], output[-OUTPUT_TAIL:].partition("\n")[2]
    return f"{head}\n{tail}"


def is_opted_out(path: str) -> bool:
    """Return whether an OPT_OUT file lies in or above this folder, or its main worktree."""
    folders = {*folders_above(os.path.realpath(path)), *folders_above(project_of(path))}
    return any(os.path.lexists(os.path.join(folder, OPT_OUT)) for folder in folders)


class Scene:
    """Where and in which session something happened. An opted-out project gives no events."""

    def __init__(
        self, folder: str, session: str = "", call: str = "", *, live: bool = True
    ) -> None:
        """Without `live`, it lies in the past, and the files and git would tell of today."""
        self.folder, self._session, self._call, self._is_live = folder, session, call, live

    def event(self, kind: str, text: str = "", **fields: object) -> list[Json]:
        if is_opted_out(self.folder):
            return []
        event: Json = {
            "key": self._call[:_MAX_KEY] or os.urandom(8).hex(),
            "kind": kind,
            "at": time.time(),
            "session": self._session[:_MAX_KEY],
            "project": project_of(self.folder),
            "folder": os.path.realpath(self.folder),
            "text": _truncate(text),
            **self._repository(),
            **fields,
        }
        return [{name: value for name, value in event.items() if value not in (None, "")}]

    def _repository(self) -> Json:
        if not self._is_live or (checkout := Checkout.at(self.folder)) is None:
            return {}
        return {"checkout": checkout.identity(patience() / 2), "branch": checkout.branch}

    def within(self, path: str) -> Scene:
        """Return the scene in that folder. If there is none, the tool has already moved there."""
        folder = os.path.join(self.folder, os.path.expanduser(path))
        return (
            Scene(folder, self._session, self._call, live=self._is_live)
            if path and os.path.isdir(folder)
            else self
        )

    def command(
        self,
        line: str,
        status: int | None = None,
        output: str = "",
        seconds: float | None = None,
        kind: str = "command",
    ) -> list[Json]:
        """Return a command's event. A status of None means that it is unknown."""
        line = line.strip()
        if not line or (("yantrik" in line or "yos" in line) and re.search(_OUR_COMMAND, line)):
            return []
        if line.startswith("cd ") and (moved := re.match(_LEADING_CD, line)):
            there = self.within(moved[1] or moved[2] or moved[3])
            return there.command(line[moved.end() :], status, output, seconds, kind)
        # After a pipe or a semicolon, a status of 0 may be some other program's.
        doubtful = status != 0 or any(sign in line for sign in "|;\n")
        output = ends_of(output) if doubtful else ""
        return self.event(kind, line, status=status, seconds=seconds, output=output)

    def edit(self, path: str, added: int, removed: int, diff: str = "") -> list[Json]:
        file = os.path.realpath(os.path.join(self.folder, path))
        if not path or is_opted_out(os.path.dirname(file)):
            return []
        name = file.removeprefix(f"{(top := worktree_of(self.folder))}/")
        if not self._is_live:
            return self.event("edit", name, added=added, removed=removed)
        asking = Git(os.path.dirname(file), "check-ignore", "-q", file) if diff else None
        events = self.event("edit", name, hash=file_hash(file), added=added, removed=removed)
        status = asking and asking.finish(time.monotonic() + patience() / 2)[0]
        is_tracked = status == 1 if os.path.exists(f"{top}/.git") else bool(diff)
        if events and is_tracked and name != file:
            cut = diff[:MAX_CHARACTERS]
            events[0]["diff"] = diff if cut == diff else cut.rpartition("\n")[0]
        return events

    def commit(self, name: str, subject: str, changes: list[tuple[int, int, str]]) -> list[Json]:
        return self.event(
            "commit",
            subject,
            hash=name,
            added=sum(change[0] for change in changes),
            removed=sum(change[1] for change in changes),
            files=[change[2] for change in changes[:_MAX_FILES]],
        )


def _truncate(text: str) -> str:
    """Cut a long text after a whole word."""
    cut = text[:MAX_CHARACTERS]
    return text if cut == text else cut.rpartition(" ")[0] or cut
