"""The web console: its page, and the routes by which the page calls the services."""

from starlette.types import ASGIApp, Receive, Scope, Send

from yantrik.gateway.console import calls, pages
from yantrik.gateway.console.guard import ConsoleGuard
from yantrik.gateway.replies import make_site
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings

_NO_PAGE = "The console has no such page. Open it with: yantrik console"


def beside(api: ASGIApp, paths: Paths, settings: Settings) -> ASGIApp:
    """Serve `/` and `/console/...`, and leave every other path to the API."""
    site = make_site([*calls.routes(), *pages.routes()], lambda status: _NO_PAGE)
    console = ConsoleGuard(site, paths, settings)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        is_console = scope["path"] == "/" or scope["path"].startswith("/console/")
        await (console if is_console else api)(scope, receive, send)

    return serve
