"""The gateway as the surface sees it: no actions of its own, only its addresses and health."""

import errno
import fcntl
import ipaddress
import logging
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from typing import Any

from starlette.types import ASGIApp

from yantrik.errors import YantrikError
from yantrik.gateway import console, http, mcp
from yantrik.gateway.guard import MindGuard, RateLimit
from yantrik.gateway.web import WebServer
from yantrik.host import systemd
from yantrik.host.paths import Paths
from yantrik.host.settings import SettingError, Settings
from yantrik.surface.actions import Action, Arguments, Health
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Json

log = logging.getLogger(__name__)

# In the order in which the socket unit passes them, after gateway.sock.
_PROTOCOLS: dict[str, tuple[str, Callable[[Paths], ASGIApp]]] = {
    "mcp": ("/mcp", mcp.make_app),
    "http": ("/v1", http.make_app),
}


class GatewayApp:
    name = "gateway"
    summary = "MCP and HTTP for the agents on this machine, and the console for the person"
    actions: Mapping[str, Action[Any]] = {}
    revision = "0"

    def __init__(self, paths: Paths, settings: Settings) -> None:
        self._urls: dict[str, str | None] = dict.fromkeys(_PROTOCOLS)
        self._warnings: list[str] = []
        limit = RateLimit(settings.gateway.requests_per_minute)
        with ExitStack() as held:
            if not paths.system:
                held.enter_context(_exclusive_lock(paths))
            sites = {}
            for place, (protocol, (path, make_app)) in enumerate(_PROTOCOLS.items(), 1):
                if listener := systemd.passed_socket(place) or self._bind(protocol, settings):
                    self._urls[protocol] = f"http://{_loopback_address(listener)}{path}"
                    site: ASGIApp = MindGuard(make_app(paths), paths, settings, limit)
                    sites[listener] = (
                        console.beside(site, paths, settings) if protocol == "http" else site
                    )
            self._web = held.enter_context(closing(WebServer(sites)))
            self._held = held.pop_all()

    def run(self, action: Action[Any], caller: Caller, args: Arguments) -> Json:
        return action.run(self, args)

    def state(self, caller: Caller) -> Json:
        return {"urls": self._urls, "health": vars(self.health())}

    def frozen(self) -> AbstractContextManager[object]:
        return nullcontext()

    def health(self) -> Health:
        self._web.check()
        where = (f"at {url}" if url else "is off" for url in self._urls.values())
        summary = ", ".join(f"{d.upper()} {at}" for d, at in zip(_PROTOCOLS, where, strict=True))
        return Health(True, summary, " ".join(self._warnings))

    def close(self) -> None:
        self._held.close()

    def _bind(self, protocol: str, settings: Settings) -> socket.socket | None:
        """Listen on the port, or only warn if that fails: installations may share a host."""
        key = f"{protocol}_port"
        port = getattr(settings.gateway, key)
        try:
            return socket.create_server(("127.0.0.1", port), backlog=socket.SOMAXCONN)
        except OSError as error:
            cause = "is taken" if error.errno == errno.EADDRINUSE else "is not allowed"
            self._warnings.append(
                f"{protocol.upper()} is off, because port {port} {cause}. Choose another in the "
                f"setting gateway.{key} (YANTRIK_GATEWAY__{key.upper()}), and restart."
            )
            log.warning("%s", self._warnings[-1])
            return None


@contextmanager
def _exclusive_lock(paths: Paths) -> Iterator[None]:
    """Lock out a second gateway, which would find the ports taken but replace gateway.sock."""
    paths.run.mkdir(parents=True, exist_ok=True)
    with (paths.run / "gateway.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise YantrikError("A gateway is already running. Stop it with: yantrik down") from None
        yield


def _loopback_address(listener: socket.socket) -> str:
    if listener.family in (socket.AF_INET, socket.AF_INET6):
        host, port = listener.getsockname()[:2]
        if ipaddress.ip_address(host).is_loopback:
            return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    raise SettingError(
        "The gateway serves only on loopback. yantrik-gateway.socket must list gateway.sock, "
        "then 127.0.0.1:PORT for MCP, then 127.0.0.1:PORT for HTTP."
    )
