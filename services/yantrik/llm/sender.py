"""Sending a request until it succeeds, or no other try could."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from yantrik.host.settings import LlmSettings
from yantrik.llm import response
from yantrik.llm.address import Address
from yantrik.llm.errors import Malformed, ModelError
from yantrik.llm.formats import map_strings
from yantrik.llm.keys import Keys, secret_name
from yantrik.llm.local.server import LocalServer
from yantrik.llm.quirks import Quirks
from yantrik.llm.refusals import Refused
from yantrik.llm.request import Request
from yantrik.surface.wire import Json

_MAX_WAITS = 2

Result = TypeVar("Result")


@dataclass
class _Attempt:
    """What changes from one try of a request to the next."""

    paths: list[str]
    key_name: str | None
    key: str | None
    cancel: threading.Event
    waits: int = 0
    refetched: bool = False


class Sender:
    def __init__(self, llm: LlmSettings, keys: Keys, local: LocalServer | None) -> None:
        self._llm, self._keys, self._local = llm, keys, local
        self.quirks = Quirks(takes_tools=llm.tools)

    def ask(
        self,
        address: Address,
        route: str,
        body: Json,
        read: Callable[[Request], Result],
        cancel: threading.Event | None,
    ) -> Result:
        name = secret_name(self._llm.keys, address)
        key = self._keys.get(name) if name else None
        attempt = _Attempt(address.paths, name, key, cancel or threading.Event())
        if not address.is_engine:
            return self._try(address, route, body, read, attempt)
        if self._local is None:
            raise ModelError("Only the shell service can run the local model.")
        with self._local.serving(self._llm, attempt.cancel) as socket:
            return self._try(replace(address, socket=socket), route, body, read, attempt)

    def _try(
        self,
        address: Address,
        route: str,
        body: Json,
        read: Callable[[Request], Result],
        attempt: _Attempt,
    ) -> Result:
        while True:
            sent = self.quirks.acceptable(body)
            if body:
                sent["messages"] = map_strings(sent["messages"], self._keys.redact)
            path, timeout = attempt.paths[0] + route, self._llm.timeout_seconds
            try:
                with Request(address, path, timeout, sent, attempt.key, attempt.cancel) as request:
                    response.check_status(request)
                    return read(request)
            except Refused as refused:
                if not self._adapt(attempt, refused, sent):
                    redacted = replace(refused, message=self._keys.redact(refused.message))
                    raise redacted.explained(address.host, has_key=bool(attempt.key)) from None
            except Malformed:
                raise ModelError(
                    f"{address.host} sent a malformed reply, not what an OpenAI-compatible server "
                    "sends. Try again, or check the address with: yantrik setup"
                ) from None

    def _adapt(self, attempt: _Attempt, refused: Refused, sent: Json) -> bool:
        """Change the attempt so that a retry may succeed. Return False if nothing would help."""
        if refused.status == 401 and attempt.key_name and not attempt.refetched:
            stale, attempt.refetched = attempt.key, True
            attempt.key = self._keys.get(attempt.key_name, again=True)
            return attempt.key != stale
        if self.quirks.learn(refused, sent):
            return True
        if refused.is_wrong_path and len(attempt.paths) > 1:
            del attempt.paths[0]
            return True
        if attempt.waits < _MAX_WAITS and (seconds := refused.wait(attempt.waits)) is not None:
            attempt.waits += 1
            attempt.cancel.wait(seconds)
            return True
        return False
