"""The console's guard. The token travels in a header, which no other page can send."""

from http import HTTPStatus

from starlette.requests import Request
from starlette.types import Message, Receive, Scope, Send

from yantrik.gateway.backend import Mind
from yantrik.gateway.guard import Guard, HttpRefusal, bearer_of, unauthorised

SESSION_PATH = "/console/session"
NO_SESSION = "This link or session is used up or over. For a new link run: yantrik console"

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    # With no policy allowed, the browser refuses to turn any string into markup or script.
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"cache-control", b"no-store"),  # no purge reaches a browser's cache
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]


class ConsoleGuard(Guard):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message["headers"], *_HEADERS]}
            await send(message)

        await super().__call__(scope, receive, send_with_headers)

    def is_open(self, request: Request) -> bool:
        """The page's own files hold no data."""
        return request.method in ("GET", "HEAD")

    async def identify(self, request: Request) -> Mind:
        own = f"http://{request.headers['host']}".lower()
        if any(origin.lower() != own for origin in request.headers.getlist("origin")):
            raise HttpRefusal(HTTPStatus.FORBIDDEN, "Only the console's own page may call this.")
        if (token := bearer_of(request)) is None:
            raise unauthorised(NO_SESSION)
        caller = Mind(self._paths, token)
        if request.scope["path"] == SESSION_PATH:  # the arbiter checks a link when it is spent
            return caller
        if not (await self.whoami(caller, NO_SESSION))["console"]:
            message = "The console is for the person, and this token is a mind's."
            raise HttpRefusal(HTTPStatus.FORBIDDEN, message)
        return caller
