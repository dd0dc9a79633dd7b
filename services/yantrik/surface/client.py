"""Calling a service. Standard library only, so that commands start quickly."""

import json
import socket
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from yantrik.errors import Exit, YantrikError
from yantrik.surface.wire import MAX_REQUEST_BYTES, TOO_LARGE, Json, Refusal, address

Result = TypeVar("Result")


class Unavailable(YantrikError):
    """The service is not there, or did not answer."""

    exit_code = Exit.UNAVAILABLE


class RemoteError(YantrikError):
    """The service answered with a JSON-RPC error."""

    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]
        self.exit_code = Exit[error.get("data", {}).get("kind", "failed").upper()]
        self.approval: str | None = error.get("data", {}).get("approval")


class Client:
    """One connection, opened at the first call. `hint` says how to start the service."""

    def __init__(
        self, path: Path, *, timeout: float = 120, token: str | None = None, hint: str = ""
    ) -> None:
        self._path = path
        self._timeout = timeout
        self._token = token
        self._hint = hint
        self._socket: socket.socket | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._socket is not None:
            self._socket.close()
            self._socket = None

    def act(self, action: str, /, **args: Any) -> Json:
        """Run an action and return its result. Arguments that are None are left out."""
        given = {name: value for name, value in args.items() if value is not None}
        result: Json = self.call("app.act", action=action, args=given)["result"]
        return result

    def act_typed(self, result_type: type[Result], action: str, /, **args: Any) -> Result:
        """Like `act`, with the result typed as in `yantrik.contracts`. Nothing is validated."""
        return cast(Result, self.act(action, **args))

    def call(self, method: str, /, **params: Any) -> Json:
        if self._token is not None:  # an empty token must not turn a mind into the person
            params["agent_token"] = self._token
        request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        if len(request) > MAX_REQUEST_BYTES:
            raise Refusal(TOO_LARGE)
        reply = json.loads(self._exchange(request.encode() + b"\n"))
        if "error" in reply:
            raise RemoteError(reply["error"])
        result: Json = reply["result"]
        return result

    def _exchange(self, request: bytes) -> bytes:
        try:
            connection = self._socket or self._connect()
            connection.sendall(request)
            parts = [b""]
            while not parts[-1].endswith(b"\n"):
                parts.append(connection.recv(1 << 16))
                if not parts[-1]:
                    raise ConnectionResetError
        except OSError as error:
            self.close()
            message = f"The {self._path.stem} service {self._cause(error)}. {self._hint}"
            raise Unavailable(message.strip()) from error
        return b"".join(parts)

    def _connect(self) -> socket.socket:
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(self._timeout)
        with address(self._path) as name:
            self._socket.connect(name)
        return self._socket

    def _cause(self, error: OSError) -> str:
        if isinstance(error, FileNotFoundError | ConnectionRefusedError):
            return "is not running"
        if isinstance(error, TimeoutError):
            return f"did not answer within {self._timeout:g} s"
        if isinstance(error, ConnectionError):
            return "stopped before it answered"
        return f"cannot be reached at {self._path}: {error.strerror}"
