"""An endpoint is declared once. Its types check requests, shape replies and make the OpenAPI."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from yantrik.gateway.backend import Mind
from yantrik.gateway.replies import decode, respond
from yantrik.host.paths import Paths
from yantrik.surface.actions import parse
from yantrik.surface.wire import Json

PREFIX = "/v1"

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
class Call:
    """What a handler needs of a request, apart from its arguments."""

    paths: Paths
    request: Request

    @property
    def id(self) -> str:
        """The {id} in the path."""
        return str(self.request.path_params["id"])

    async def act(self, action: str, /, **args: Any) -> Json:
        """Run an action of the memory service. Arguments that are None are left out."""
        mind: Mind = self.request.state.mind
        return await mind.act_on("memory", action, args)


Handler = Callable[[Call, Any], Awaitable[Reply]]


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
            return respond(await self.run(Call(paths, request), await self._read(request)))

        return Route(self.path, answer, methods=[self.method], name=self.name)

    async def _read(self, request: Request) -> BaseModel:
        if issubclass(self.arguments, Body):
            return parse(self.arguments, decode(await request.body()), "field")
        given = {name: value for name, value in request.query_params.items() if value}
        return parse(self.arguments, given, "parameter")


def endpoint(method: str, path: str) -> Callable[[Handler], Endpoint]:
    """Declare `async def name(call, args: SomeBody) -> SomeReply`; its docstring describes it."""

    def declare(run: Handler) -> Endpoint:
        types, description = get_type_hints(run), inspect.cleandoc(run.__doc__ or "")
        return Endpoint(
            method, PREFIX + path, run.__name__, description, types["args"], types["return"], run
        )

    return declare
