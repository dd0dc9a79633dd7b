"""Reading a response to its end: a reply, or the list of models."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from yantrik.llm.events import Events, Malformed, object_in
from yantrik.llm.exchange import Broken, Exchange, broke_off
from yantrik.llm.refusals import Refused, words_in, words_of
from yantrik.llm.replies import Assembly
from yantrik.surface.wire import Json

_ERROR_BYTES = 1 << 16
_LINGER_SECONDS = 1.0  # for what may follow a finish: some servers send one after each call
_MAX_MODELS, _MAX_NAME = 1000, 200


def accepted(exchange: Exchange) -> None:
    """Raises unless the status is a success."""
    head, body = exchange.head(), b""
    if 200 <= head.status < 300:
        return
    exchange.wait_afresh(_LINGER_SECONDS)
    with suppress(Broken):
        for part in exchange.body():
            if len(body := body + part) > _ERROR_BYTES:
                break
    raise Refused(head.status, words_in(body), head.retry_after)


def reply(exchange: Exchange, host: str, on_text: Callable[[str], None]) -> Assembly:
    assembly = Assembly()
    try:
        _follow(exchange, assembly, on_text)
    except Broken:
        if not assembly.finish:
            raise
    if not assembly.finish:
        raise broke_off(host)
    if rest := assembly.rest():
        on_text(rest)
    return assembly


def model_names(exchange: Exchange) -> list[str]:
    listed = (object_in(b"".join(exchange.body())) or {}).get("data", False)
    if not isinstance(listed, list | None):  # Ollama gives null when it has none
        raise Malformed
    names = (entry.get("id") for entry in listed or [] if isinstance(entry, dict))
    usable = {n for n in names if isinstance(n, str) and n.isprintable() and len(n) <= _MAX_NAME}
    return sorted(usable - {""})[:_MAX_MODELS]


def _follow(exchange: Exchange, assembly: Assembly, on_text: Callable[[str], None]) -> None:
    for event in _events(exchange):
        if event.get("error") or event.get("object") == "error":
            raise Refused(200, words_of(event), is_final=assembly.size > 0)
        size, finish = assembly.size, assembly.finish
        if text := assembly.add(event):
            on_text(text)
        if assembly.finish == "error":
            raise Refused(200, "", is_final=True)
        if assembly.is_over:
            return
        if (size, finish) != (assembly.size, assembly.finish):
            exchange.wait_afresh(_LINGER_SECONDS if assembly.finish else float("inf"))


def _events(exchange: Exchange) -> Iterator[Json]:
    events = Events()
    for part in exchange.body():
        yield from events.feed(part)
    yield from events.end()
