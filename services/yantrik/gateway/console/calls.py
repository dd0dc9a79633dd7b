"""The routes that the page calls. Each calls a service with only the session's token."""

import asyncio
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from yantrik.errors import Exit, YantrikError
from yantrik.gateway.backend import Mind
from yantrik.gateway.console.guard import NO_SESSION, SESSION_PATH
from yantrik.gateway.guard import bearer_of
from yantrik.gateway.replies import decode, respond
from yantrik.policy import console
from yantrik.surface.actions import Arguments, parse
from yantrik.surface.wire import Denied, Json

_PULSE_SECONDS = 8  # past this a service is shown as not answering


class PulseRequest(Arguments):
    services: list[str] | None = None


def routes() -> list[Route]:
    handlers = {
        SESSION_PATH: _session,
        "/console/pulse": _pulse,
        "/console/act/{service}/{action}": _act,
    }
    return [Route(path, run, methods=["POST"]) for path, run in handlers.items()]


async def _session(request: Request) -> Response:
    """Exchange a one-time link for a session's token."""
    link: Mind = request.state.mind
    try:
        return respond(await link.act_on("grants", "open_console", {"link": bearer_of(request)}))
    except YantrikError as error:
        if error.exit_code != Exit.DENIED:
            raise
        return respond({"error": NO_SESSION}, HTTPStatus.UNAUTHORIZED)


async def _pulse(request: Request) -> Response:
    """Return each service's revision and state, so that the page knows what to fetch again."""
    session: Mind = request.state.mind

    async def describe(service: str) -> Json:
        try:
            found = await session.describe(service, _PULSE_SECONDS)
        except YantrikError as error:
            return {"revision": None, "state": {"health": {"ok": False, "summary": str(error)}}}
        return {"revision": found["revision"], "state": found["state"]}

    wanted = parse(PulseRequest, decode(await request.body())).services or console.ACTIONS
    services = [service for service in console.ACTIONS if service in wanted]
    states = await asyncio.gather(*map(describe, services))
    return respond(dict(zip(services, states, strict=True)))


async def _act(request: Request) -> Response:
    session: Mind = request.state.mind
    service, action = request.path_params["service"], request.path_params["action"]
    if fault := console.fault(service):  # its name becomes part of a path
        raise Denied(fault)
    return respond(await session.act_on(service, action, decode(await request.body())))
