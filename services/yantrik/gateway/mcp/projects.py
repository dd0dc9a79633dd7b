"""Which project a call is about: the one that it names, or else the agent's repository."""

import os
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote, urlsplit

import anyio
from mcp import types
from mcp.server.session import ServerSession
from mcp.shared.exceptions import MCPError
from pydantic import ValidationError

from yantrik.contracts.surface import Declaration
from yantrik.hooks.events import is_opted_out
from yantrik.host.projects import project_of, worktree_of
from yantrik.host.validation import lower
from yantrik.host.zones import local_zone_name
from yantrik.redaction import strip_controls
from yantrik.surface.wire import Json, Refusal

_NO_PROJECT = ("none", "all")
_FIXES = ("find_fix", "add_fix")
_ROOTS_SECONDS = 3


class Place(Protocol):
    """What a transport knows of where its agent runs."""

    advice: str  # for the model

    def arguments(self) -> Json:
        """Return the arguments that every call gets."""

    def project(self, untrusted: str) -> str:
        """Return the project that a path names."""

    async def folder(self, action: str, session: ServerSession) -> str | None:
        """Return the folder whose project is this call's default."""


async def situate(action: Declaration, args: Json, place: Place, session: ServerSession) -> Json:
    """Resolve the call's project, or give it the default one."""
    args, takes = place.arguments() | args, action["parameters"]["properties"]
    if "project" not in takes:
        return args
    # An action with an `all_projects` of its own labels the others, so it still needs the project.
    everywhere = "all_projects" not in takes and _is_on(args, "all_projects")
    named = args.get("project")
    if everywhere or lower(named) in _NO_PROJECT:
        return args | {"project": None}
    if isinstance(named, str):
        return args | {"project": place.project(named)}
    if named is None and (folder := await place.folder(action["name"], session)):
        return _defaults(action["name"], folder) | args
    return args


def _defaults(action: str, folder: str) -> Json:
    """Return what a call with no project gets. The service decides where a new memory belongs."""
    return {"folder": folder} if action == "remember" else {"project": project_of(folder)}


def _is_on(args: Json, switch: str) -> bool:
    """Take a switch out of the arguments. One that is no boolean stays, and is refused."""
    return isinstance(args.get(switch), bool) and args.pop(switch)


class Remote:
    """An agent that calls over HTTP, and whose folder is unknown."""

    advice = "Give project as an absolute path."

    def arguments(self) -> Json:
        return {}

    def project(self, untrusted: str) -> str:
        if not untrusted.startswith("/"):
            raise Refusal("Bad argument 'project': give an absolute path, or none.")
        return untrusted

    async def folder(self, action: str, session: ServerSession) -> str | None:
        return None


class Local:
    """The agent that started this process. A system service sees neither its zone nor its files."""

    advice = "project defaults to the repository that you work in; none means all projects."

    def __init__(self) -> None:
        self._answers_roots = True

    def arguments(self) -> Json:
        return {"zone": local_zone_name()}

    def project(self, untrusted: str) -> str:
        return project_of(strip_controls(untrusted))

    async def folder(self, action: str, session: ServerSession) -> str | None:
        try:
            here = str(Path.cwd())
        except FileNotFoundError:  # it was deleted while the agent ran
            return None
        # An editor may start its servers anywhere, so its roots come first.
        named = {_checkout(root): root for root in await self._roots(session) if _checkout(root)}
        if named and _checkout(here) not in named:
            if len(named) > 1:
                return None
            [here] = named.values()
        if is_opted_out(here):
            return None
        return _checkout(here) or (here if action in _FIXES else None)

    async def _roots(self, session: ServerSession) -> list[str]:
        offered = session.client_capabilities and session.client_capabilities.roots is not None
        if not (offered and session.can_send_request and self._answers_roots):
            return []
        try:
            with anyio.fail_after(_ROOTS_SECONDS):
                found = await session.send_request(types.ListRootsRequest(), types.ListRootsResult)
        except TimeoutError:
            self._answers_roots = False  # or every call would wait
            return []
        except (MCPError, ValidationError):
            return []
        return [_path_of(root.uri) for root in found.roots]


def _path_of(uri: object) -> str:
    return strip_controls(unquote(urlsplit(str(uri)).path))


def _checkout(folder: str) -> str | None:
    top = worktree_of(folder)
    return top if os.access(f"{top}/.git", os.F_OK) else None
