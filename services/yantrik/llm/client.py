"""A language model behind an OpenAI-compatible endpoint."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from yantrik.host.settings import LlmSettings
from yantrik.llm import response
from yantrik.llm.address import Address, parse
from yantrik.llm.errors import Malformed, ModelError
from yantrik.llm.formats import map_strings
from yantrik.llm.keys import Keys, secret_name
from yantrik.llm.refusals import Refused
from yantrik.llm.relays import relay_of
from yantrik.llm.replies import Reply
from yantrik.llm.request import Request
from yantrik.surface.wire import Json

_MAX_WAITS = 2

Result = TypeVar("Result")


@dataclass
class _Attempt:
    """What changes from one try of a request to the next."""

    paths: list[str]
    key: str | None
    cancel: threading.Event
    waits: int = 0
    refetched: bool = False


class Model:
    """Use one instance for all of a task's requests: it remembers what its server refused."""

    def __init__(self, llm: LlmSettings, keys: Keys) -> None:
        self._llm, self._keys = llm, keys
        self._refused: set[str] = set() if llm.tools else {"tools"}

    @property
    def configured(self) -> bool:
        return bool(self._llm.base_url.strip())

    @property
    def name(self) -> str:
        """The configured name, or "default": a server with one model accepts any name."""
        return self._llm.model.strip() or "default"

    @property
    def is_small(self) -> bool:
        """Whether it should call tools by way of constrained.py."""
        return self._llm.small

    @property
    def host(self) -> str:
        return self._valid_address.host if self._valid_address else ""

    @cached_property
    def relay(self) -> str | None:
        """The host to which a local server forwards requests. Raises ModelError if it is down.

        The server is asked afresh for each task, since a name can be given to another model.
        """
        if not (self._valid_address and self._valid_address.is_local):
            return None
        return relay_of(self._valid_address, self.name, self._llm.timeout_seconds)

    @property
    def destination(self) -> str:
        """The host that finally receives the requests."""
        return self.relay or self.host

    @property
    def is_local(self) -> bool:
        return bool(self._valid_address and self._valid_address.is_local and not self.relay)

    @property
    def consenting_names(self) -> set[str]:
        """The entries of llm.share_with that would let memories go to this model."""
        if self.relay or not self._valid_address:
            return {self.destination} - {""}
        return {self.host, self._valid_address.name}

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
        """The name of the model's key in the vault."""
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
        """Ask for one reply. `on_text` gets each piece of text, on the caller's thread."""
        body: Json = {"model": self.name, "messages": messages, "stream": True}
        if tools:
            body["tools"] = list(tools)
        if max_tokens:
            body["max_tokens"] = max_tokens
        if schema is not None:
            shape = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
            body |= {"response_format": shape, "temperature": 0}

        def read(request: Request) -> Reply:
            reply = response.read_reply(request, self.host, on_text or (lambda text: None))
            return replace(reply, tools_refused=bool(tools) and "tools" in self._refused)

        return self._ask("/chat/completions", body, read, cancel)

    def ask_about_relay(self) -> bool:
        """Return whether the server answered. If it is down, `relay` is None from now on.

        Use this only to display the model's location, never before sending memories.
        """
        try:
            self.relay  # noqa: B018
        except ModelError:
            self.relay = None
            return False
        return True

    def offered(self) -> list[str]:
        """Return the names of the server's models."""
        return self._ask("/models", {}, response.model_names, None)

    @cached_property
    def _valid_address(self) -> Address | None:
        try:
            return self.address
        except ModelError:
            return None

    def _ask(
        self,
        route: str,
        body: Json,
        read: Callable[[Request], Result],
        cancel: threading.Event | None,
    ) -> Result:
        key = self._keys.get(name) if (name := self.key_name) else None
        attempt = _Attempt(self.address.paths, key, cancel or threading.Event())
        while True:
            sent = self._acceptable(body)
            path, timeout = attempt.paths[0] + route, self._llm.timeout_seconds
            try:
                with Request(
                    self.address, path, timeout, sent, attempt.key, attempt.cancel
                ) as request:
                    response.check_status(request)
                    return read(request)
            except Refused as refused:
                if not self._adapt(attempt, refused, sent):
                    redacted = replace(refused, message=self._keys.redact(refused.message))
                    raise redacted.explained(self.host, has_key=bool(key)) from None
            except Malformed:
                raise ModelError(
                    f"{self.host} sent a malformed reply, not what an OpenAI-compatible server "
                    "sends. Try again, or check the address with: yantrik setup"
                ) from None

    def _acceptable(self, body: Json) -> Json:
        """Return the body without the fields that this server refused, and without keys."""
        sent = {name: value for name, value in body.items() if name not in self._refused}
        if "max_tokens" in body.keys() & self._refused:
            sent["max_completion_tokens"] = body["max_tokens"]
        if body:
            sent["messages"] = map_strings(body["messages"], self._keys.redact)
        return sent

    def _adapt(self, attempt: _Attempt, refused: Refused, sent: Json) -> bool:
        """Change the attempt so that a retry may succeed. Return False if nothing would help."""
        if refused.status == 401 and (name := self.key_name) and not attempt.refetched:
            stale, attempt.key, attempt.refetched = (
                attempt.key,
                self._keys.get(name, again=True),
                True,
            )
            return attempt.key != stale
        if field := refused.field_in(sent):
            self._refused.add(field)
            return True
        if refused.is_wrong_path and len(attempt.paths) > 1:
            del attempt.paths[0]
            return True
        if attempt.waits < _MAX_WAITS and (seconds := refused.wait(attempt.waits)) is not None:
            attempt.waits += 1
            attempt.cancel.wait(seconds)
            return True
        return False
