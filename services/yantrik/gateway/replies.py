"""JSON in and out, the same for the API and the console."""

import json
from collections.abc import Mapping
from http import HTTPStatus

from pydantic import BaseModel
from starlette.responses import Response

from yantrik.errors import Exit, YantrikError
from yantrik.surface.wire import Json, Refusal

# Never 503: after three of those, one client reports a write as done.
_STATUS = {
    Exit.USAGE: HTTPStatus.BAD_REQUEST,
    Exit.DENIED: HTTPStatus.FORBIDDEN,
    Exit.NOT_FOUND: HTTPStatus.NOT_FOUND,
    Exit.UNAVAILABLE: HTTPStatus.BAD_GATEWAY,
}


def respond(
    reply: BaseModel | Json, status: int = HTTPStatus.OK, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(json.dumps(reply, default=vars), status, headers, "application/json")


def failure(error: YantrikError) -> Response:
    status = _STATUS.get(error.exit_code, HTTPStatus.INTERNAL_SERVER_ERROR)
    return respond({"error": str(error)}, status)


def decode(untrusted: bytes) -> Json:
    """No body at all counts as an empty object."""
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
