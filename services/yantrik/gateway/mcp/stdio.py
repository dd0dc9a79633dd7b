"""MCP on standard input and output, straight to the services' sockets."""

import io
import os
import signal
import sys
from collections import deque
from typing import BinaryIO, NoReturn

import anyio
from mcp.server.stdio import stdio_server

from yantrik.gateway import logs
from yantrik.gateway.backend import Mind
from yantrik.gateway.mcp.messages import Batches, without_half_characters
from yantrik.gateway.mcp.projects import Local
from yantrik.gateway.mcp.server import make_server
from yantrik.host.paths import locate

# Above the services' own limit, whose refusal reaches the agent as the answer to its call.
_MAX_LINE_CHARACTERS = 8 << 20


class _Requests(io.TextIOWrapper):
    """Standard input, as one message a line."""

    def __init__(self, buffer: BinaryIO, batches: Batches) -> None:
        super().__init__(buffer, "utf-8", "replace")
        self._batches, self._waiting = batches, deque[str]()

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        while not self._waiting:
            if not (line := self._bounded_line()):
                return ""
            self._waiting += self._batches.split(without_half_characters(line))
        return self._waiting.popleft()

    def _bounded_line(self) -> str:
        """Read a line, skipping one that is too long without holding it in memory."""
        line = super().readline(_MAX_LINE_CHARACTERS)
        if len(line) < _MAX_LINE_CHARACTERS:
            return line
        print("yantrik mcp: a request is larger than 8 MiB. Shorten it.", file=sys.stderr)
        while line and not line.endswith("\n"):
            line = super().readline(1 << 16)
        return "\n"


class _Replies(io.StringIO):
    """Standard output, to which the SDK writes one whole message at a time."""

    def __init__(self, batches: Batches) -> None:
        super().__init__()
        self._batches = batches

    def write(self, line: str, /) -> int:
        self._batches.reply(line.rstrip("\n"))
        return len(line)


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
    server, batches = make_server(mind, Local()), Batches(_print)
    requests = anyio.wrap_file(_Requests(sys.stdin.buffer, batches))
    replies = anyio.wrap_file(_Replies(batches))
    async with stdio_server(stdin=requests, stdout=replies) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _print(line: str) -> None:
    sys.stdout.buffer.write(f"{line}\n".encode())
    sys.stdout.buffer.flush()
