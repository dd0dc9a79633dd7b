"""The checks on every request to either port: Host, Origin, token, rate and size."""

import logging
import math
import re
import time
from abc import ABC, abstractmethod
from functools import partial
from http import HTTPStatus

import anyio
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from yantrik.contracts.grants import Identity
from yantrik.errors import Exit, YantrikError
from yantrik.gateway.backend import Mind
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings
from yantrik.surface.dispatch import describe_fault
from yantrik.surface.wire import MAX_REQUEST_BYTES, TOO_LARGE

log = logging.getLogger(__name__)

_OPEN = ("GET", "/v1/health")
# Any port, so that a tunnel may end on another one.
_LOOPBACK = r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?"
_HOST = re.compile(_LOOPBACK, re.IGNORECASE)
_ORIGIN = re.compile(f"https?://{_LOOPBACK}", re.IGNORECASE)
_BEARER = re.compile(r"bearer +([!-~]{1,256}) *", re.IGNORECASE)


class HttpRefusal(Exception):
    def __init__(self, status: HTTPStatus, message: str, headers: dict[str, str] | None = None):
        super().__init__(message)
        self.response = JSONResponse({"error": message}, status, headers)


class RateLimit:
    """A token bucket for each mind, which holds a minute's requests and refills evenly.

    At 60 a minute, a mind may send 60 at once, and after that one a second.
    """

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._buckets: dict[str, tuple[float, float]] = {}

    def spend(self, mind: str) -> None:
        now, per_second = time.monotonic(), self._per_minute / 60
        left, then = self._buckets.get(mind, (self._per_minute, now))
        left = min(left + (now - then) * per_second, self._per_minute)
        if left < 1:
            wait = math.ceil((1 - left) / per_second)
            raise HttpRefusal(
                HTTPStatus.TOO_MANY_REQUESTS,
                f"This mind has used its {self._per_minute:,} requests a minute. Try again in "
                f"{wait} s, or raise the setting gateway.requests_per_minute.",
                {"Retry-After": str(wait)},
            )
        self._buckets[mind] = left - 1, now


class Guard(ABC):
    """ASGI middleware. It leaves the caller's Mind in `request.state.mind`."""

    def __init__(self, app: ASGIApp, paths: Paths, settings: Settings) -> None:
        self._app = app
        self._paths = paths
        self._stall_seconds = settings.surface.stall_seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answered = False

        async def answer(message: Message) -> None:
            nonlocal answered
            answered = True
            await send(message)

        try:
            await self._app(scope, await self._admit(Request(scope, receive)), answer)
        except HttpRefusal as refusal:
            await refusal.response(scope, receive, send)
        except ClientDisconnect:
            return  # nobody is left to tell
        except Exception as error:  # noqa: BLE001 - the server would log its message
            log.error("A request failed: %s", describe_fault(error))
            if not answered:
                fault = {"error": "The gateway hit a fault. Its log has the details."}
                await JSONResponse(fault, HTTPStatus.INTERNAL_SERVER_ERROR)(scope, receive, send)

    @abstractmethod
    def is_open(self, request: Request) -> bool:
        """Whether the request needs no token."""

    @abstractmethod
    async def identify(self, request: Request) -> Mind:
        """Return the caller, or raise HttpRefusal."""

    async def whoami(self, caller: Mind, if_unknown: str | None = None) -> Identity:
        try:
            return await caller.whoami()
        except YantrikError as error:
            if error.exit_code == Exit.DENIED:
                raise unauthorised(if_unknown or str(error)) from None
            # Not 503, which one YantrikDB client takes for success after three tries.
            raise HttpRefusal(HTTPStatus.BAD_GATEWAY, str(error)) from None

    async def _admit(self, request: Request) -> Receive:
        _check_source(request.headers)
        if self.is_open(request):
            return request.receive
        request.state.mind = await self.identify(request)
        return replay(await self._read(request), request.receive)

    async def _read(self, request: Request) -> bytes:
        body = bytearray()
        _check_size(int(request.headers.get("content-length", 0)))
        with anyio.move_on_after(self._stall_seconds):
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body))
            return bytes(body)
        message = f"The request did not arrive in full within {self._stall_seconds:g} s."
        raise HttpRefusal(HTTPStatus.REQUEST_TIMEOUT, message, {"Connection": "close"})


class MindGuard(Guard):
    def __init__(self, app: ASGIApp, paths: Paths, settings: Settings, limit: RateLimit) -> None:
        super().__init__(app, paths, settings)
        self._limit = limit

    def is_open(self, request: Request) -> bool:
        return (request.method, request.scope["path"]) == _OPEN

    async def identify(self, request: Request) -> Mind:
        if (token := bearer_of(request)) is None:
            raise unauthorised(
                "Send the header 'Authorization: Bearer TOKEN'. "
                "Make a token with: yantrik mind add NAME"
            )
        known = await self.whoami(mind := Mind(self._paths, token))
        if known["console"]:
            raise unauthorised("This token is the console's. Make one with: yantrik mind add NAME")
        request.state.spend = partial(self._limit.spend, known["name"])  # a batch spends more
        request.state.spend()
        return mind


def bearer_of(request: Request) -> str | None:
    found = _BEARER.fullmatch(", ".join(request.headers.getlist("authorization")))
    return found[1] if found else None


def _check_source(headers: Headers) -> None:
    """A web page can reach loopback through the browser, but cannot forge Host or Origin."""
    if not _HOST.fullmatch(", ".join(headers.getlist("host"))):
        message = "The Host header names another machine. Use 127.0.0.1 or localhost."
        raise HttpRefusal(HTTPStatus.MISDIRECTED_REQUEST, message)
    if not all(map(_ORIGIN.fullmatch, headers.getlist("origin"))):
        message = "The Origin header names another site. Only pages on this machine may call."
        raise HttpRefusal(HTTPStatus.FORBIDDEN, message)


def _check_size(size: int) -> None:
    if size > MAX_REQUEST_BYTES:
        raise HttpRefusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, TOO_LARGE)


def unauthorised(message: str) -> HttpRefusal:
    return HttpRefusal(HTTPStatus.UNAUTHORIZED, message, {"WWW-Authenticate": "Bearer"})


def replay(body: bytes, receive: Receive) -> Receive:
    """Return a `receive` that gives the body that was already read, and then later messages."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return again
