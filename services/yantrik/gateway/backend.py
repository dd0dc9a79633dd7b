"""Calling the services for one mind, or for the console. Every call carries its token."""

from collections.abc import Callable
from typing import Any, cast

from anyio import CapacityLimiter, to_thread

from yantrik.contracts.grants import Identity
from yantrik.contracts.surface import Description
from yantrik.host.paths import Paths
from yantrik.surface import apps
from yantrik.surface.client import Client, RemoteError, Result, Unavailable
from yantrik.surface.wire import Denied, Json

_TIMEOUT_SECONDS = 120
_APP_TIMEOUT_SECONDS = 900  # the terminal runs commands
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

    async def whoami(self) -> Identity:
        return await _ask(self._client("grants"), lambda c: c.act_typed(Identity, "whoami"))

    async def act_on(self, service: str, action: str, args: Json) -> Json:
        threads = _APP_THREADS if service == "shell" else None
        return await _ask(self._client(service), lambda client: client.act(action, **args), threads)

    async def with_memory(self, work: Callable[[Client], Json]) -> Json:
        """Run work that blocks, and makes several calls, in a thread."""
        return await _ask(self._client("memory"), work)

    async def describe(
        self, service: str, seconds: float = _TIMEOUT_SECONDS, **params: Any
    ) -> Description:
        client = self._client(service, seconds)
        return cast(Description, await _ask(client, lambda c: c.call("app.describe", **params)))

    def sees_app(self, app: str) -> bool:
        return apps.socket_of(self._paths, app).exists()

    async def call_app(self, app: str, method: str, /, **params: Any) -> Json:
        """Call an app's socket. `app` becomes part of a path, so the caller must check it."""
        socket, hint = apps.socket_of(self._paths, app), apps.hint(self._paths)
        client = Client(socket, timeout=_APP_TIMEOUT_SECONDS, token=self._token, hint=hint)
        return await _ask(client, lambda client: client.call(method, **params), _APP_THREADS)

    def _client(self, service: str, seconds: float = _TIMEOUT_SECONDS) -> Client:
        paths = self._paths
        command = "systemctl --user" if service == "shell" else "systemctl"
        hint = f"See: {command} status yantrik-{service}" if paths.system else "Run: yantrik up -d"
        return Client(paths.socket(service), timeout=seconds, token=self._token, hint=hint)


async def memory_is_healthy(paths: Paths) -> bool:
    """Ask without a token, which is safe because rpc.health tells every caller the same."""
    try:
        client = Client(paths.socket("memory"), timeout=_PING_SECONDS)
        return bool((await _ask(client, lambda client: client.call("rpc.health")))["ok"])
    except (Unavailable, RemoteError):
        return False


async def _ask(
    client: Client, question: Callable[[Client], Result], threads: CapacityLimiter | None = None
) -> Result:
    def ask() -> Result:
        with client:
            return question(client)

    return await to_thread.run_sync(ask, abandon_on_cancel=True, limiter=threads)
