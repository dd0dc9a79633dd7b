"""Choosing a source: what may be one, and what may be picked without a terminal."""

import os
import re
from contextlib import suppress
from pathlib import Path

from yantrik.contracts.shell import Choice, Folder
from yantrik.errors import cause_and_fix
from yantrik.host.paths import Paths
from yantrik.host.projects import worktree_of
from yantrik.readers import conversations, documents
from yantrik.redaction.key_files import is_credentials_name
from yantrik.sources import listing
from yantrik.surface.wire import NotFound, Refusal

_SYSTEM = tuple(map(Path, ("/dev", "/etc", "/proc", "/run", "/sys")))
_REMOVABLE = Path("/run/media")
_AT_A_TERMINAL = "If you are sure of it, run: yantrik source add PATH"


def homes_of(agent: str) -> tuple[str, ...]:
    """Return where the agent keeps its sessions: the usual place, and any other that exists."""
    if agent not in conversations.AGENTS:
        raise Refusal(f"No such agent. Choose from {', '.join(conversations.AGENTS)}.")
    usual, *others = conversations.homes(agent)
    return tuple(os.path.realpath(home) for home in (usual, *filter(Path.exists, others)))


def count_sessions(agent: str) -> int:
    homes = map(Path, homes_of(agent))
    return sum(1 for home in homes for _ in conversations.transcripts_in(agent, home))


def check(paths: Paths, path: str, agent: str | None) -> None:
    """Refuse what cannot be a source before anything is stored. `path` has no link in it."""
    if not path.isprintable():
        raise Refusal("That path has a control character, or is not UTF-8. Rename it.")
    if not agent and not (Path(path).is_dir() or Path(path).is_file()):
        raise Refusal(f"{path} is no file or folder. For a pipe, use: yantrik import -")
    if Path(path).is_relative_to(paths.token_file("any").parent.resolve()):
        raise Refusal(f"{path} holds agents' tokens, and is never read.")
    if (whole := listing.look(Path(path), agent).files.get("")) and whole.problem:
        raise Refusal(f"{path}: {whole.problem}")


def picked(paths: Paths, untrusted: str) -> Path:
    """Resolve a path that came from a browser. Refuse the places where programs keep logins."""
    if not untrusted.isprintable():
        raise Refusal("That path has a control character, or is not UTF-8. Rename it.")
    path = Path(os.path.realpath(Path.home() / re.sub("^~(/+|$)", "", untrusted)))
    if why := _why_closed(paths, path):
        raise Refusal(f"{path} {why}, which may hold logins. {_AT_A_TERMINAL}")
    if not os.access(path, os.R_OK):
        raise NotFound(f"There is no file or folder {path}, or you may not open it.")
    return path


def folder(paths: Paths, untrusted: str, offset: int, limit: int) -> Folder:
    """List a page of what can be picked in a folder, or in the one that holds the named file."""
    path = picked(paths, untrusted)
    place = path if path.is_dir() else path.parent
    try:
        with os.scandir(place) as entries:
            found = sorted(filter(_is_offered, entries), key=_folders_first)
    except OSError as error:
        raise Refusal(f"Cannot list {place}: {cause_and_fix(error)}") from None
    page = found[offset : offset + limit]
    top = worktree_of(str(place))
    return {
        "path": str(path),
        "folder": str(place),
        "project": top if os.access(f"{top}/.git", os.F_OK) else None,
        "entries": [
            Choice(name=one.name, is_folder=_is_folder(one))
            for one in page
            if not _why_closed(paths, Path(os.path.realpath(one)))
        ],
        "more": offset + limit < len(found),
    }


def _why_closed(paths: Paths, path: Path) -> str | None:
    own = (paths.state, paths.own_state, paths.own_config, paths.machine_config, paths.run)
    home = Path.home().resolve()
    if any(path.is_relative_to(one.resolve()) for one in own):
        return "is among Yantrik's own files"
    if any(map(path.is_relative_to, _SYSTEM)) and not path.is_relative_to(_REMOVABLE):
        return "is among the system's files"
    parts = (path.relative_to(home) if path.is_relative_to(home) else path).parts
    return "is among hidden files" if any(part.startswith(".") for part in parts) else None


def _is_offered(entry: os.DirEntry[str]) -> bool:
    name = entry.name
    if name.startswith(".") or not name.isprintable():
        return False
    is_readable = documents.is_document(name) or name.lower().endswith(".zip")
    return _is_folder(entry) or (is_readable and not is_credentials_name(name))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):  # a link that loops, or that leads where the person may not look
        return entry.is_dir()
    return False


def _folders_first(entry: os.DirEntry[str]) -> tuple[bool, str]:
    return not _is_folder(entry), entry.name.casefold()
