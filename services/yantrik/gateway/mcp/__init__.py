"""The services' actions as MCP tools, over HTTP and on stdio."""

from anyio import to_thread
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from yantrik.host.paths import Paths


def make_app(paths: Paths) -> ASGIApp:
    """Serve /mcp. The SDK is slow to import, so it is loaded at the first request."""
    answer: ASGIApp | None = None

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        nonlocal answer
        if scope["path"].rstrip("/") != "/mcp":
            lost = {"error": "This port serves only MCP, at /mcp. The HTTP API has its own port."}
            await JSONResponse(lost, 404)(scope, receive, send)
            return
        answer = answer or await to_thread.run_sync(_load)
        await answer(scope, receive, send)

    return app


def _load() -> ASGIApp:
    from yantrik.gateway.mcp.streamable import answer_request

    return answer_request
