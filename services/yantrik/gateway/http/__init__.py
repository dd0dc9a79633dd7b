"""The YantrikDB HTTP API, as a thin adapter over the memory service's actions."""

from http import HTTPStatus

from starlette.applications import Starlette

from yantrik.gateway.http import knowledge, memories, openapi, service, sessions
from yantrik.gateway.http.endpoints import PREFIX, Endpoint
from yantrik.gateway.replies import make_site
from yantrik.host.paths import Paths

ENDPOINTS = [
    declared
    for topic in (service, memories, sessions, knowledge)
    for declared in vars(topic).values()
    if isinstance(declared, Endpoint)
]


def make_app(paths: Paths) -> Starlette:
    """Return the API. It must be wrapped in a MindGuard, which identifies the caller."""
    routes = [*(endpoint.route(paths) for endpoint in ENDPOINTS), *openapi.routes(ENDPOINTS)]
    return make_site(routes, _no_route)


def _no_route(status: int) -> str:
    missing = "method" if status == HTTPStatus.METHOD_NOT_ALLOWED else "path"
    return f"No route has that {missing}. GET {PREFIX}/openapi.json lists them."
