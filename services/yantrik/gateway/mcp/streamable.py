"""MCP over streamable HTTP. No session outlives its request."""

from http import HTTPStatus

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from yantrik.gateway.guard import replay
from yantrik.gateway.mcp import messages
from yantrik.gateway.mcp.projects import Remote
from yantrik.gateway.mcp.server import make_server

_JSON = "application/json"
_ANSWERED = (HTTPStatus.OK, HTTPStatus.ACCEPTED)


async def answer_request(scope: Scope, receive: Receive, send: Send) -> None:
    """Serve one HTTP request that the guard has let in."""
    request = Request(scope, receive)
    body = messages.without_half_characters((await request.body()).decode(errors="replace"))
    # The specification says to assume this version if the header is missing.
    version = request.headers.get("mcp-protocol-version", messages.BATCHING_VERSION)
    try:
        batch = messages.batch_in(body, version)
    except messages.BadBatch as refusal:
        await Response(str(refusal), HTTPStatus.BAD_REQUEST, None, _JSON)(scope, receive, send)
        return
    if batch:
        await (await _answer_batch(request, batch))(scope, receive, send)
    else:
        await _answer(request, body, send)


async def _answer(request: Request, message: str, send: Send) -> None:
    server = make_server(request.state.mind, Remote())
    manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
    async with manager.run():
        await manager.handle_request(request.scope, replay(message.encode(), request.receive), send)


async def _answer_batch(request: Request, batch: messages.Batch) -> Response:
    """Answer the messages in order. Each counts against the mind's rate, before any is run."""
    for _ in batch.messages[1:]:
        request.state.spend()
    replies = list(batch.errors)
    for message in batch.messages:
        status, body = await _captured(request, message)
        if status not in _ANSWERED:  # the request's headers are wrong, so for every message
            return Response(body, status, None, _JSON)
        replies += [body.decode()] if body else []
    if not replies:
        return Response(status_code=HTTPStatus.ACCEPTED)
    return Response(messages.joined(replies), media_type=_JSON)


async def _captured(request: Request, message: str) -> tuple[int, bytes]:
    sent: list[Message] = []

    async def keep(part: Message) -> None:
        sent.append(part)

    await _answer(request, message, keep)
    return sent[0]["status"], b"".join(part.get("body", b"") for part in sent)
