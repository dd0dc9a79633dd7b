"""The services as one mind, or the console, reaches them. Every call carries its token."""

from collections.abc import Callable
from typing import Any

from anyio import CapacityLimiter, to_thread

from yantrik.host.paths import Paths
from yantrik.surface import apps
from yantrik.surface.client import Client, RemoteError, Unavailable
from yantrik.surface.wire import Denied, Json

_PATIENCE_SECONDS = 120
_APP_PATIENCE_SECONDS = 900  # the terminal runs commands
_PING_SECONDS = 3
# Calls that wait for the person or for a command must leave threads for the memory.
_APP_THREADS = CapacityLimiter(32)


class Mind:
    """Calls raise RemoteError, Unavailable, or Refusal for a request that is too large."""

    def __init__(self, paths: Paths, token: str) -> None:
        # A service would judge a call with no token by this process's uid, maybe the person's.
        if not token:
            raise Denied("the gateway forwards no call without a token.")
        self._paths = paths
        self._token = token

    async def whoami(self) -> Json:
        return await self.act_on("grants", "whoami", {})

    async def act(self, action: str, /, **args: Any) -> Json:
        """Run an action of the memory service. Arguments that are None are left out."""
        return await self.act_on("memory", action, args)

    async def act_on(self, service: str, action: str, args: Json) -> Json:
        threads = _APP_THREADS if service == "shell" else None
        return await _ask(self._client(service), lambda client: client.act(action, **args), threads)

    async def describe(self, service: str = "memory", seconds: float = _PATIENCE_SECONDS) -> Json:
        return await _ask(
            self._client(service, seconds), lambda client: client.call("app.describe")
        )

    def sees_app(self, app: str) -> bool:
        return apps.socket_of(self._paths, app).exists()

    async def call_app(self, app: str, method: str, /, **params: Any) -> Json:
        """`app` becomes part of a path, so it must have been checked."""
        socket, hint = apps.socket_of(self._paths, app), apps.hint(self._paths)
        client = Client(socket, timeout=_APP_PATIENCE_SECONDS, token=self._token, hint=hint)
        return await _ask(client, lambda client: client.call(method, **params), _APP_THREADS)

    def _client(self, service: str, seconds: float = _PATIENCE_SECONDS) -> Client:
        paths = self._paths
        hint = f"See: systemctl status yantrik-{service}" if paths.system else "Run: yantrik up -d"
        hint = hint.replace("systemctl", "systemctl --user") if service == "shell" else hint
        return Client(paths.socket(service), timeout=seconds, token=self._token, hint=hint)


async def memory_is_well(paths: Paths) -> bool:
    """rpc.health tells nothing about memories, and is the same for every caller."""
    try:
        client = Client(paths.socket("memory"), timeout=_PING_SECONDS)
        return bool((await _ask(client, lambda client: client.call("rpc.health")))["ok"])
    except (Unavailable, RemoteError):
        return False


async def _ask(
    client: Client, question: Callable[[Client], Json], threads: CapacityLimiter | None = None
) -> Json:
    def ask() -> Json:
        with client:
            return question(client)

    return await to_thread.run_sync(ask, abandon_on_cancel=True, limiter=threads)
