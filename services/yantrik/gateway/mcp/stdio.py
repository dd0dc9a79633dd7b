"""MCP on standard input and output, straight to the services' sockets."""

import io
import os
import signal
import sys
from typing import NoReturn

import anyio
from mcp.server.stdio import stdio_server

from yantrik.gateway import logs
from yantrik.gateway.backend import Mind
from yantrik.gateway.mcp.server import make_server
from yantrik.host.paths import locate
from yantrik.host.projects import project_of
from yantrik.host.zones import local_zone_name
from yantrik.redaction import strip_controls
from yantrik.surface.wire import Json

_DEFAULT_TO_THIS_PROJECT = ("find_fix", "add_fix")
# Above the services' own limit, whose refusal reaches the agent as the answer to its call.
_MAX_LINE_CHARACTERS = 8 << 20


class _Requests(io.TextIOWrapper):
    """Standard input, skipping a line that is too long without holding it in memory."""

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        line = super().readline(_MAX_LINE_CHARACTERS)
        if len(line) < _MAX_LINE_CHARACTERS:
            return line
        print("yantrik mcp: a request is larger than 8 MiB. Shorten it.", file=sys.stderr)
        while line and not line.endswith("\n"):
            line = super().readline(1 << 16)
        return "\n"


def serve(token: str) -> NoReturn:
    """Serve until the client closes standard input, or dies."""
    logs.keep_requests_out()
    # Python's own handler would wait for the thread that reads standard input.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        anyio.run(_serve, Mind(locate(), token))
    except* BrokenPipeError:
        pass  # the client left before its answer
    os._exit(0)  # an ordinary exit would wait for calls whose answers nobody wants


async def _serve(mind: Mind) -> None:
    server = make_server(mind, _add_zone_and_project)
    lines = anyio.wrap_file(_Requests(sys.stdin.buffer, "utf-8", "replace"))
    async with stdio_server(stdin=lines) as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())


def _add_zone_and_project(action: str, args: Json) -> Json:
    """Add the agent's time zone and resolve its project. A system service can do neither."""
    project = args.get("project") or (os.curdir if action in _DEFAULT_TO_THIS_PROJECT else None)
    if isinstance(project, str) and project:
        args = args | {"project": project_of(strip_controls(project))}
    return {"zone": local_zone_name()} | args
