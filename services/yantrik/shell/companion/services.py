"""Calling the services as the companion: over their sockets and with a token, like any mind."""

from pathlib import Path
from typing import Any

from yantrik.contracts.grants import Identity
from yantrik.errors import YantrikError
from yantrik.host import folders
from yantrik.host.paths import Paths
from yantrik.policy.rights import COMPANION
from yantrik.surface import apps
from yantrik.surface.arbitration import as_caller
from yantrik.surface.callers import Caller
from yantrik.surface.client import Client
from yantrik.surface.wire import Json

_SERVICE_SECONDS = 60
_APP_SECONDS = 3700  # a command may run for long, and ends by its own timeout
_HINT = "See: yantrik status"


class Services:
    """Made for each turn, so that a change of grants applies to the next one."""

    def __init__(self, paths: Paths, zone: str) -> None:
        self._paths = paths
        self.zone = zone
        self.caller = Caller(COMPANION)
        self.trouble: str | None = None  # why the companion has no grants
        self._token = ""  # an empty token has no rights, whereas no token means the person
        try:
            with Client(paths.socket("grants"), timeout=_SERVICE_SECONDS, hint=_HINT) as arbiter:
                self._token = arbiter.act("companion_token")["token"]
            with self._client(paths.socket("grants"), _SERVICE_SECONDS) as arbiter:
                known = arbiter.act_typed(Identity, "whoami")
        except YantrikError as error:
            self.trouble = str(error)
        else:
            self.caller, self.trouble = as_caller(known), known["trouble"]

    def memory(self, action: str, /, **args: Any) -> Json:
        return self.as_companion("memory", action, **args)

    def brain(self, action: str, /, **args: Any) -> Json:
        return self.as_companion("brain", action, **args)

    def app(self, name: str, method: str, /, **params: Any) -> Json:
        with self._client(apps.socket_of(self._paths, name), _APP_SECONDS) as client:
            return client.call(method, **params)

    def open_app(self, name: str) -> str:
        """Open an app, and return what it shows."""
        opened = self.app("shell", "app.act", action="open_app", args={"name": name})
        return str(opened["result"]["text"])

    def as_person(self, service: str, action: str, /, **args: Any) -> Json:
        """Call with the person's rights. No text from the result may reach the model."""
        with Client(self._paths.socket(service), timeout=_SERVICE_SECONDS, hint=_HINT) as client:
            return client.act(action, zone=self.zone, **args)

    def was_incognito(self) -> bool:
        """Read the flag that the memory leaves for hooks, for when it does not answer."""
        return (self._paths.spool / folders.INCOGNITO).exists()

    def as_companion(self, service: str, action: str, /, **args: Any) -> Json:
        with self._client(self._paths.socket(service), _SERVICE_SECONDS) as client:
            return client.act(action, zone=self.zone, **args)

    def _client(self, socket: Path, seconds: float) -> Client:
        return Client(socket, timeout=seconds, token=self._token, hint=_HINT)
