"""The web console: a page, and a thin way for it to the services' actions."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from yantrik.gateway.console import calls, pages
from yantrik.gateway.console.door import ConsoleGuard
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings


def beside(api: ASGIApp, paths: Paths, settings: Settings) -> ASGIApp:
    """Serves `/` and `/console/...`, and leaves every other path to the API."""
    routes = [*calls.routes(), *pages.routes()]
    site = Starlette(routes=routes, exception_handlers={HTTPException: pages.no_such_page})
    site.router.redirect_slashes = False
    console = ConsoleGuard(site, paths, settings)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        mine = scope["path"] == "/" or scope["path"].startswith("/console/")
        await (console if mine else api)(scope, receive, send)

    return serve
