"""The YantrikDB HTTP API, as a thin adapter over the memory service's actions."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException

from yantrik.gateway.http import knowledge, memories, openapi, service, sessions
from yantrik.gateway.http.endpoints import Endpoint, no_such_route
from yantrik.host.paths import Paths

ENDPOINTS = [
    declared
    for topic in (service, memories, sessions, knowledge)
    for declared in vars(topic).values()
    if isinstance(declared, Endpoint)
]


def make_app(paths: Paths) -> Starlette:
    """To be wrapped in the guard, which finds out whose request it is."""
    routes = [*(endpoint.route(paths) for endpoint in ENDPOINTS), *openapi.routes(ENDPOINTS)]
    app = Starlette(routes=routes, exception_handlers={HTTPException: no_such_route})
    app.router.redirect_slashes = False  # a client that does not follow one would see no error
    return app
