"""uvicorn on a thread of its own, so that the main thread runs the usual daemon loop."""

import asyncio
import socket
import threading
from collections.abc import Mapping

import uvicorn
from starlette.types import ASGIApp

from yantrik.errors import YantrikError

_DRAIN_SECONDS = 5
# Longer than clients keep an idle connection, so that none sends on one just as it is closed.
_IDLE_SECONDS = 120


class WebServer:
    """Serves each app on its listening socket, from now until it is closed."""

    def __init__(self, sites: Mapping[socket.socket, ASGIApp]) -> None:
        self._servers = {listener: _server(app) for listener, app in sites.items()}
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._serving = []
        for listener, server in self._servers.items():
            # Without TCP_NODELAY, which connections inherit, each reply's body waits 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            self._serving.append(
                asyncio.run_coroutine_threadsafe(server.serve([listener]), self._loop)
            )

    def check(self) -> None:
        """Block while the event loop is stuck, and raise once a server has stopped."""
        if not self._thread.is_alive() or any(serving.done() for serving in self._serving):
            raise YantrikError("The gateway's web server has stopped. Restart the gateway.")
        asyncio.run_coroutine_threadsafe(asyncio.sleep(0), self._loop).result()

    def close(self) -> None:
        for server in self._servers.values():
            server.should_exit = True
        for serving in self._serving:
            serving.result(2 * _DRAIN_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()


def _server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    return uvicorn.Server(config)
