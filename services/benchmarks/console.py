"""The console's calls at 100k, over HTTP, each beside a recall on the socket."""

import socket
from contextlib import ExitStack
from pathlib import Path

import httpx2

from benchmarks import service
from benchmarks.report import Row
from benchmarks.service import p50
from yantrik.surface.wire import Json

_ROUNDS = 30
_AT_ONCE_MS = 100  # below this, a person sees no wait


def measure(home: Path, queries: list[str]) -> list[Row]:
    """`home` holds the store."""
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        port, other = one.getsockname()[1], two.getsockname()[1]
    ports = {"YANTRIK_GATEWAY__HTTP_PORT": str(port), "YANTRIK_GATEWAY__MCP_PORT": str(other)}
    with ExitStack() as held:
        memory, grants, _ = (
            held.enter_context(service.running(home, f"yantrik.{name}", name, **ports)).client
            for name in ("memory", "grants", "gateway")
        )
        site = f"http://127.0.0.1:{port}/console/"
        page = held.enter_context(httpx2.Client(base_url=site, trust_env=False))

        def post(path: str, args: Json) -> Json:
            return dict(page.post(path, json=args).raise_for_status().json())

        page.headers["Authorization"] = f"Bearer {grants.act('console_link')['link']}"
        page.headers["Authorization"] = f"Bearer {post('session', {})['token']}"
        floor = p50(lambda query: memory.act("recall", query=query), queries)

        def row(title: str, path: str, calls: list[Json]) -> Row:
            ms = p50(lambda args: post(path, args), calls)
            beside = f"{ms / floor:.1f}× a recall"
            return Row(f"Console at 100k, p50: {title}", ms, "ms", None, _AT_ONCE_MS, beside)

        browse, plain = "act/memory/browse", [Json()] * _ROUNDS
        return [
            row("the first page", browse, plain),
            row("the last page", browse, [{"offset": 99_950}] * _ROUNDS),
            row("a search, half typed", browse, [{"query": query[:-3]} for query in queries]),
            row("a word that nothing starts with", browse, [{"query": "zqxj"}] * _ROUNDS),
            row("the timeline", "act/memory/timeline", plain),
            row("the filters' choices", "act/memory/facets", plain),
            row("a check for changes", "pulse", plain),
        ]
