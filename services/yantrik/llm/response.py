"""Reading a response to its end: a reply, or the list of models."""

from collections.abc import Callable
from contextlib import suppress

from yantrik.host.text import decode
from yantrik.llm.errors import ConnectionBroken, Malformed
from yantrik.llm.events import events_in
from yantrik.llm.formats import parse_object
from yantrik.llm.refusals import Refused, code_of, message_of, refusal_in
from yantrik.llm.replies import Reply, ReplyBuilder
from yantrik.llm.request import Request, broke_off
from yantrik.surface.wire import Json

_ERROR_BYTES = 1 << 16
_LINGER_SECONDS = 1.0  # wait after a finish_reason: some servers send one after each call
_MAX_MODELS, _MAX_NAME = 1000, 200


def check_status(request: Request) -> None:
    """Raise `Refused` unless the status is a success."""
    head, body = request.head(), b""
    if 200 <= head.status < 300:
        return
    request.reset_deadline(_LINGER_SECONDS)
    with suppress(ConnectionBroken):
        for part in request.body():
            if len(body := body + part) > _ERROR_BYTES:
                break
    raise refusal_in(head.status, decode(body), head.retry_after)


def read_reply(request: Request, host: str, on_text: Callable[[str], None]) -> Reply:
    builder = ReplyBuilder()
    try:
        _follow(request, builder, on_text)
    except ConnectionBroken:
        if not builder.finish:
            raise
    if not builder.finish:
        raise broke_off(host)
    if rest := builder.rest():
        on_text(rest)
    return builder.reply()


def read_object(request: Request) -> Json:
    """Return the body as a JSON object, or an empty one if it is anything else."""
    return parse_object(decode(b"".join(request.body()))) or {}


def model_names(request: Request) -> list[str]:
    listed = read_object(request).get("data", False)
    if not isinstance(listed, list | None):  # Ollama gives null when it has none
        raise Malformed
    names = (entry.get("id") for entry in listed or [] if isinstance(entry, dict))
    usable = {n for n in names if isinstance(n, str) and n.isprintable() and len(n) <= _MAX_NAME}
    return sorted(usable - {""})[:_MAX_MODELS]


def _follow(request: Request, builder: ReplyBuilder, on_text: Callable[[str], None]) -> None:
    for event in events_in(request.body()):
        if event.get("error") or event.get("object") == "error":
            raise Refused(200, message_of(event), is_final=builder.size > 0, code=code_of(event))
        size, finish = builder.size, builder.finish
        if text := builder.add(event):
            on_text(text)
        if builder.finish == "error":
            raise Refused(200, "", is_final=True)
        if builder.is_over:
            return
        if (size, finish) != (builder.size, builder.finish):
            request.reset_deadline(_LINGER_SECONDS if builder.finish else float("inf"))
