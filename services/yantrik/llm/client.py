"""A language model behind an OpenAI-compatible endpoint."""

import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from yantrik.host.settings import LlmSettings
from yantrik.llm import response
from yantrik.llm.address import Address, parse
from yantrik.llm.errors import Cancelled, KeyRefused, ModelError, VaultLocked
from yantrik.llm.events import Malformed
from yantrik.llm.exchange import Exchange
from yantrik.llm.keys import Keys, secret_name
from yantrik.llm.refusals import Refused
from yantrik.llm.relays import relay_of
from yantrik.llm.replies import Reply, ToolCall
from yantrik.surface.wire import Json

__all__ = [
    "Cancelled",
    "KeyRefused",
    "Model",
    "ModelError",
    "Reply",
    "ToolCall",
    "VaultLocked",
    "message",
]

_WAITS = 2

Result = TypeVar("Result")


def message(role: str, content: str) -> Json:
    return {"role": role, "content": content}


@dataclass
class _Attempt:
    """What changes from one try of a request to the next."""

    paths: list[str]
    key: str | None
    cancel: threading.Event
    waits: int = 0
    refetched: bool = False


class Model:
    """It remembers what its server refused, so use one for all the requests of a task."""

    def __init__(self, llm: LlmSettings, keys: Keys) -> None:
        self._llm, self._keys = llm, keys
        self._refused: set[str] = set() if llm.tools else {"tools"}

    @property
    def configured(self) -> bool:
        return bool(self._llm.base_url.strip())

    @property
    def name(self) -> str:
        """A server that has one model takes any name."""
        return self._llm.model.strip() or "default"

    @property
    def host(self) -> str:
        return self._known.host if self._known else ""

    @cached_property
    def relay(self) -> str | None:
        """Where a server on this machine sends the requests. Raises ModelError if it is down.

        It is asked afresh for each task, since a name can be given to another model at any time.
        """
        if not (self._known and self._known.is_local):
            return None
        return relay_of(self._known, self.name, self._llm.timeout_seconds)

    @property
    def destination(self) -> str:
        """The host that gets what is sent."""
        return self.relay or self.host

    @property
    def is_local(self) -> bool:
        return bool(self._known and self._known.is_local and not self.relay)

    @property
    def consenting_names(self) -> set[str]:
        """The entries of llm.share_with that would let memories go to this model."""
        if self.relay or not self._known:
            return {self.destination} - {""}
        return {self.host, self._known.name}

    @property
    def may_see_memories(self) -> bool:
        trusted = {host.strip().lower() for host in self._llm.share_with}
        return self.is_local or bool(trusted & self.consenting_names)

    @property
    def address(self) -> Address:
        if not self.configured:
            raise ModelError("No language model is set up. Choose one with: yantrik setup")
        return parse(self._llm.base_url)

    @property
    def key_name(self) -> str | None:
        """Its key's name in the vault."""
        return secret_name(self._llm.keys, self.address)

    def complete(
        self,
        messages: list[Json],
        *,
        tools: Sequence[Json] = (),
        on_text: Callable[[str], None] | None = None,
        cancel: threading.Event | None = None,
        schema: Json | None = None,
        max_tokens: int | None = None,
    ) -> Reply:
        """`tools` are as the API takes them. `on_text` is called on the caller's thread."""
        body: Json = {"model": self.name, "messages": messages, "stream": True}
        if tools:
            body["tools"] = list(tools)
        if max_tokens:
            body["max_tokens"] = max_tokens
        if schema is not None:
            shape = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
            body |= {"response_format": shape, "temperature": 0}

        def read(exchange: Exchange) -> Reply:
            assembly = response.reply(exchange, self.host, on_text or (lambda text: None))
            return assembly.reply(tools_refused=bool(tools) and "tools" in self._refused)

        return self._ask("/chat/completions", body, read, cancel)

    def ask_about_relay(self) -> bool:
        """For showing the model's standing only: a server that is down is taken to have none.

        Return whether the server answered.
        """
        try:
            self.relay  # noqa: B018
        except ModelError:
            self.relay = None
            return False
        return True

    def offered(self) -> list[str]:
        """The names of the server's models."""
        return self._ask("/models", {}, response.model_names, None)

    @cached_property
    def _known(self) -> Address | None:
        try:
            return self.address
        except ModelError:
            return None

    def _ask(
        self,
        route: str,
        body: Json,
        read: Callable[[Exchange], Result],
        cancel: threading.Event | None,
    ) -> Result:
        key = self._keys.get(name) if (name := self.key_name) else None
        attempt = _Attempt(self.address.paths, key, cancel or threading.Event())
        while True:
            sent = self._acceptable(body)
            try:
                with self._exchange(attempt, route, sent) as exchange:
                    response.accepted(exchange)
                    return read(exchange)
            except Refused as refused:
                if not self._adapt(attempt, refused, sent):
                    told = replace(refused, words=self._keys.scrub(refused.words))
                    raise told.explained(self.host, has_key=bool(key)) from None
            except Malformed:
                raise ModelError(
                    f"{self.host} sent a malformed reply, not what an OpenAI-compatible server "
                    "sends. Try again, or check the address with: yantrik setup"
                ) from None

    def _exchange(self, attempt: _Attempt, route: str, body: Json) -> Exchange:
        content = json.dumps(body).encode() if body else None
        path, seconds = attempt.paths[0] + route, self._llm.timeout_seconds
        return Exchange(self.address, path, content, attempt.key, seconds, attempt.cancel)

    def _acceptable(self, body: Json) -> Json:
        sent = {name: value for name, value in body.items() if name not in self._refused}
        if "max_tokens" in body.keys() & self._refused:
            sent["max_completion_tokens"] = body["max_tokens"]
        return sent | {"messages": self._scrubbed(body["messages"])} if body else sent

    def _scrubbed(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._scrubbed(inner) for name, inner in value.items()}
        if isinstance(value, list | tuple):
            return [self._scrubbed(inner) for inner in value]
        return self._keys.scrub(value) if isinstance(value, str) else value

    def _adapt(self, attempt: _Attempt, refused: Refused, sent: Json) -> bool:
        """Prepare a try that may fare better, if there is one. Each remedy runs out."""
        if refused.status == 401 and (name := self.key_name) and not attempt.refetched:
            stale, attempt.key, attempt.refetched = attempt.key, self._keys.fetch(name), True
            return attempt.key != stale
        if field := refused.field_in(sent):
            self._refused.add(field)
            return True
        if refused.is_wrong_path and len(attempt.paths) > 1:
            del attempt.paths[0]
            return True
        if attempt.waits < _WAITS and (seconds := refused.wait(attempt.waits)) is not None:
            attempt.waits += 1
            attempt.cancel.wait(seconds)
            return True
        return False
