"""An endpoint is declared once. Its types check requests, shape replies and make the OpenAPI."""

import inspect
import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from yantrik.errors import Exit, YantrikError
from yantrik.gateway.backend import Mind
from yantrik.host.paths import Paths
from yantrik.surface.actions import parse
from yantrik.surface.wire import Json, Refusal

PREFIX = "/v1"

# Never 503: after three of those, one client reports a write as done.
_STATUS = {
    Exit.USAGE: HTTPStatus.BAD_REQUEST,
    Exit.DENIED: HTTPStatus.FORBIDDEN,
    Exit.NOT_FOUND: HTTPStatus.NOT_FOUND,
    Exit.UNAVAILABLE: HTTPStatus.BAD_GATEWAY,
}

Label = Annotated[str, Field(max_length=256)]
Rid = Annotated[str, Field(min_length=1, max_length=64, description="A memory's id")]
Ignored = Annotated[Any, Field(description="Accepted and ignored")]


class Body(BaseModel):
    """A request's JSON. Clients send fields that only YantrikDB knows, so those are ignored."""

    model_config = ConfigDict(extra="ignore", frozen=True, strict=True, allow_inf_nan=False)


class Query(BaseModel):
    """A request's query string."""

    model_config = ConfigDict(extra="ignore", frozen=True)


class Reply(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Failure(Reply):
    error: str = Field(description="The cause, and the fix")


@dataclass(frozen=True)
class Visit:
    """One request, beside its arguments."""

    paths: Paths
    request: Request

    @property
    def id(self) -> str:
        """The {id} in the path."""
        return str(self.request.path_params["id"])

    async def act(self, action: str, /, **args: Any) -> Json:
        mind: Mind = self.request.state.mind
        return await mind.act(action, **args)


Handler = Callable[[Visit, Any], Awaitable[Reply]]


@dataclass(frozen=True)
class Endpoint:
    method: str
    path: str
    name: str
    description: str
    arguments: type[Body | Query]
    reply: type[Reply]
    run: Handler

    def route(self, paths: Paths) -> Route:
        async def answer(request: Request) -> Response:
            try:
                args = await self._read(request)
                return respond(await self.run(Visit(paths, request), args))
            except YantrikError as error:
                status = _STATUS.get(error.exit_code, HTTPStatus.INTERNAL_SERVER_ERROR)
                return respond(Failure(error=str(error)), status)

        return Route(self.path, answer, methods=[self.method], name=self.name)

    async def _read(self, request: Request) -> BaseModel:
        if issubclass(self.arguments, Body):
            return parse(self.arguments, _decode(await request.body()), "field")
        given = {name: value for name, value in request.query_params.items() if value}
        return parse(self.arguments, given, "parameter")


def endpoint(method: str, path: str) -> Callable[[Handler], Endpoint]:
    """Declare `async def name(visit, args: SomeBody) -> SomeReply`; its docstring describes it."""

    def declare(run: Handler) -> Endpoint:
        types, description = get_type_hints(run), inspect.cleandoc(run.__doc__ or "")
        return Endpoint(
            method, PREFIX + path, run.__name__, description, types["args"], types["return"], run
        )

    return declare


def respond(
    reply: Reply | Json, status: int = HTTPStatus.OK, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(json.dumps(reply, default=vars), status, headers, "application/json")


async def no_such_route(request: Request, error: Exception) -> Response:
    """The router's own 404 and 405, in the one shape of error that every client shows."""
    assert isinstance(error, HTTPException)
    missing = "method" if error.status_code == HTTPStatus.METHOD_NOT_ALLOWED else "path"
    message = f"No route has that {missing}. GET {PREFIX}/openapi.json lists them."
    return respond(Failure(error=message), error.status_code, error.headers)


def _decode(untrusted: bytes) -> Json:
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
