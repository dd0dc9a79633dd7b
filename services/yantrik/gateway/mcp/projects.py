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
from yantrik.gateway.backend import Mind
from yantrik.hooks import repository
from yantrik.hooks.events import is_opted_out
from yantrik.host.projects import worktree_of
from yantrik.host.validation import lower
from yantrik.host.zones import local_zone_name
from yantrik.redaction import strip_controls
from yantrik.surface.client import Client
from yantrik.surface.wire import Json, Refusal

_NO_PROJECT = ("none", "all")
_FIXES = ("find_fix", "add_fix")
_ROOTS_SECONDS = 3


class Place(Protocol):
    """What a transport knows of where its agent runs."""

    advice: str  # for the model

    def arguments(self) -> Json:
        """Return the arguments that every call gets."""

    async def scope(self, mind: Mind, action: str, untrusted: str) -> Json:
        """Return the `project` that a path names, and its `branch` if the action takes one."""

    async def folder(self, action: str, session: ServerSession) -> str | None:
        """Return the folder whose project is this call's default."""


async def situate(
    mind: Mind, action: Declaration, args: Json, place: Place, session: ServerSession
) -> Json:
    """Resolve the call's project and git branch, or give it the default ones."""
    args, takes = place.arguments() | args, action["parameters"]["properties"]
    name = action["name"]
    if name == "correct":  # it keeps the old memory's project
        folder = await place.folder(name, session)
        scope = await place.scope(mind, name, folder) if folder else {}
        return {"branch": scope.get("branch")} | args
    if "project" not in takes:
        return args
    # An action with an `all_projects` of its own labels the others, so it still needs the project.
    everywhere = "all_projects" not in takes and _is_on(args, "all_projects")
    named = args.get("project")
    if everywhere or lower(named) in _NO_PROJECT:
        return args | {"project": None}
    if isinstance(named, str):
        scope = await place.scope(mind, name, named)
        return scope | args | {"project": scope["project"]}
    if named is None and (folder := await place.folder(name, session)):
        scope = await place.scope(mind, name, folder)
        if name == "remember":  # the service decides whether the note is about the project
            scope["folder"] = scope.pop("project")
        return scope | {key: value for key, value in args.items() if key != "project"}
    return args


def _is_on(args: Json, switch: str) -> bool:
    """Take a switch out of the arguments. One that is no boolean stays, and is refused."""
    return isinstance(args.get(switch), bool) and args.pop(switch)


class Remote:
    """An agent that calls over HTTP, and whose folder is unknown."""

    advice = "Give project as an absolute path."

    def arguments(self) -> Json:
        return {}

    async def scope(self, mind: Mind, action: str, untrusted: str) -> Json:
        if not untrusted.startswith("/"):
            raise Refusal("Bad argument 'project': give an absolute path, or none.")
        return {"project": untrusted}

    async def folder(self, action: str, session: ServerSession) -> str | None:
        return None


class Local:
    """The agent that started this process. A system service sees neither its zone nor its files."""

    advice = "project defaults to the repository that you work in; none means all projects."

    def __init__(self) -> None:
        self._answers_roots = True

    def arguments(self) -> Json:
        return {"zone": local_zone_name()}

    async def scope(self, mind: Mind, action: str, untrusted: str) -> Json:
        def report(memory: Client) -> Json:
            folder = strip_controls(untrusted)
            return repository.arguments(lambda name, args: memory.act(name, **args), folder, action)

        return await mind.with_memory(report)

    async def folder(self, action: str, session: ServerSession) -> str | None:
        try:
            here = str(Path.cwd())
        except FileNotFoundError:  # it was deleted while the agent ran
            return None
        # An editor may start its servers anywhere, so its roots come first.
        named = {top: root for root in await self._roots(session) if (top := _checkout(root))}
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
