"""A scripted OpenAI-compatible endpoint, which records what it is sent."""

import json
import select
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal, Self

Json = dict[str, Any]
DONE = b"data: [DONE]\n\n"


@dataclass(frozen=True)
class Response:
    parts: list[bytes]
    status: int = 200
    headers: dict[str, str] = field(default_factory=lambda: {"Content-Type": "text/event-stream"})
    then: Literal["end", "drop", "stall", "ping"] = "end"


Scripted = str | Response | Callable[[Json], "str | Response"]


def event(delta: Json, finish: str | None = None) -> bytes:
    chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}
    return f"data: {json.dumps(chunk)}\n\n".encode()


def says(text: str) -> Response:
    return Response([*_words(text), event({}, "stop"), DONE])


def calls(*wanted: tuple[str, Json | str]) -> Response:
    """Arguments are streamed in fragments. A str is sent as it is."""
    parts = []
    for index, (name, arguments) in enumerate(wanted):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        first = {"id": f"call_{index}", "type": "function", "function": {"name": name}}
        pieces = [first, *({"function": {"arguments": piece}} for piece in _pieces(text))]
        parts += [event({"tool_calls": [{"index": index} | piece]}) for piece in pieces]
    return Response([*parts, event({}, "tool_calls"), DONE])


def fails(status: int, message: str = "", retry_after: float | str | None = None) -> Response:
    headers = {"Content-Type": "application/json"}
    headers |= {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Response([json.dumps({"error": {"message": message}}).encode()], status, headers)


def stalls(text: str = "") -> Response:
    """Says this much, then nothing until the client hangs up."""
    return Response(_words(text), then="stall")


def cut_off(text: str) -> Response:
    return Response(_words(text), then="drop")


def too_long(text: str) -> Response:
    return Response([*_words(text), event({}, "length"), DONE])


def raw(body: bytes) -> Response:
    return Response([body])


def _pieces(text: str) -> list[str]:
    size = max(5, len(text) // 200)
    return [text[start : start + size] for start in range(0, len(text), size)]


def _words(text: str) -> list[bytes]:
    return [event({"role": "assistant"}), *(event({"content": piece}) for piece in _pieces(text))]


class Endpoint:
    def __init__(self) -> None:
        self.requests: list[Json] = []  # the bodies of chat requests
        self.headers: list[Any] = []  # the headers of chat requests, by names in any case
        self.paths: list[str] = []  # the path of every request
        self.models = ["scripted"]
        self.tags: Response | None = None  # if set, what Ollama's /api/tags answers
        self.loaded: list[Json] = []  # the models in Ollama's /api/ps
        self.key: str | None = None  # if set, a request without it gets 401
        self.hung_up = threading.Event()  # a client left a stalled reply
        self._queues: dict[bool, deque[Scripted]] = {False: deque(), True: deque()}
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(
            ("127.0.0.1", 0), lambda *connection: _Handler(self, *connection)
        )
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/v1"
        # The same server, by a name that does not count as this machine.
        self.remote_host = f"0.0.0.0:{self.port}"
        self.remote_url = f"http://{self.remote_host}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *replies: Scripted) -> None:
        """Script the replies to requests without `response_format`."""
        self._queues[False].extend(replies)

    def script_json(self, *replies: Scripted) -> None:
        """Script the replies to requests with `response_format`."""
        self._queues[True].extend(replies)

    def _reply_to(self, body: Json) -> Response:
        wants_json = "response_format" in body
        try:
            reply = self._queues[wants_json].popleft()
        except IndexError:
            reply = "{}" if wants_json else "Okay."
        reply = reply(body) if callable(reply) else reply
        return says(reply) if isinstance(reply, str) else reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, endpoint: Endpoint, *connection: Any) -> None:
        self._endpoint = endpoint
        super().__init__(*connection)

    def log_message(self, *_: Any) -> None:
        pass

    def do_GET(self) -> None:
        if self.path.endswith("/api/tags"):
            self._send(self._endpoint.tags or fails(404, "Not found"))
            return
        if self.path == "/api/ps":
            self._endpoint.paths.append(self.path)
            self._send(raw(json.dumps({"models": self._endpoint.loaded}).encode()))
            return
        listing = {"data": [{"id": name} for name in self._endpoint.models]}
        self._send(self._refusal("/v1/models") or raw(json.dumps(listing).encode()))

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._endpoint.headers.append(self.headers)
        self._endpoint.requests.append(body)
        self._send(self._refusal("/v1/chat/completions") or self._endpoint._reply_to(body))

    def _refusal(self, route: str) -> Response | None:
        self._endpoint.paths.append(self.path)
        if not self.path.partition("?")[0].endswith(route):
            return fails(404, "Not found")
        key, given = self._endpoint.key, self.headers["Authorization"]
        return fails(401, f"Incorrect key: {given}") if key and given != f"Bearer {key}" else None

    def _send(self, response: Response) -> None:
        self.close_connection = True
        with suppress(OSError):  # the client has left
            self.send_response(response.status)
            for name, value in (response.headers | {"Transfer-Encoding": "chunked"}).items():
                self.send_header(name, value)
            self.end_headers()
            self._write(filter(None, response.parts))
            if response.then == "end":
                self._write([b""])
            elif response.then != "drop":
                self._linger([b": ping\n\n"] * (response.then == "ping"))

    def _write(self, parts: Iterable[bytes]) -> None:
        for part in parts:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part))

    def _linger(self, keep_alive: list[bytes]) -> None:
        while not self._endpoint._closing.is_set():
            if select.select([self.connection], [], [], 0.05)[0]:
                self._endpoint.hung_up.set()
                return
            self._write(keep_alive)
