"""JSON in and out, the same for the API and the console."""

import json
from collections.abc import Callable, Mapping, Sequence
from http import HTTPStatus

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from yantrik.errors import Exit, YantrikError
from yantrik.surface.wire import Json, Refusal

# Never 503: after three of those, one YantrikDB client reports a write as done.
_STATUS = {
    Exit.USAGE: HTTPStatus.BAD_REQUEST,
    Exit.DENIED: HTTPStatus.FORBIDDEN,
    Exit.NOT_FOUND: HTTPStatus.NOT_FOUND,
    Exit.UNAVAILABLE: HTTPStatus.BAD_GATEWAY,
}


def respond(
    reply: object, status: int = HTTPStatus.OK, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(json.dumps(reply, default=vars), status, headers, "application/json")


def make_site(routes: Sequence[Route], no_route: Callable[[int], str]) -> Starlette:
    """Serve the routes, with every error as JSON. `no_route` words the router's 404 or 405."""

    async def failure(request: Request, error: Exception) -> Response:
        if isinstance(error, HTTPException):
            return respond({"error": no_route(error.status_code)}, error.status_code, error.headers)
        assert isinstance(error, YantrikError)
        status = _STATUS.get(error.exit_code, HTTPStatus.INTERNAL_SERVER_ERROR)
        return respond({"error": str(error)}, status)

    site = Starlette(
        routes=routes, exception_handlers={HTTPException: failure, YantrikError: failure}
    )
    site.router.redirect_slashes = False  # a client that does not follow one would see no error
    return site


def decode(untrusted: bytes) -> Json:
    """Parse a request's body as a JSON object. An empty body counts as an empty object."""
    try:
        body = json.loads(untrusted) if untrusted.strip() else {}
    except RecursionError:
        raise Refusal("The body is nested too deeply. Send one flat JSON object.") from None
    except ValueError as error:
        raise Refusal(f"The body is not valid JSON: {error}. Send one UTF-8 object.") from None
    if not isinstance(body, dict):
        raise Refusal("The body is not a JSON object. Send one, in braces.")
    # JavaScript cuts text in UTF-16 units, which can leave half an emoji at the end.
    return {
        name: value.encode(errors="ignore").decode() if isinstance(value, str) else value
        for name, value in body.items()
    }
