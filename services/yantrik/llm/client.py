"""A language model behind an OpenAI-compatible endpoint."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from yantrik.host.settings import LlmSettings
from yantrik.llm import ollama, response
from yantrik.llm.address import Address, parse
from yantrik.llm.errors import ModelError
from yantrik.llm.keys import Keys, secret_name
from yantrik.llm.local.server import LocalServer
from yantrik.llm.quirks import EFFORT
from yantrik.llm.relays import relay_of
from yantrik.llm.replies import Reply
from yantrik.llm.request import Request
from yantrik.llm.sender import Sender
from yantrik.surface.wire import Json

_THINKING_TOKENS = 8000
_ONLY_THOUGHT = "The model thought until it ran out of room. Choose one that can answer directly."


class Model:
    """Use one instance for all of a task's requests: it remembers what its server refused."""

    def __init__(self, llm: LlmSettings, keys: Keys, local: LocalServer | None = None) -> None:
        self._llm, self._keys = llm, keys
        self._sender = Sender(llm, keys, local)
        self._thinks = False  # so a request with few tokens must ask it not to
        self._context: int | None = None  # in tokens, if the server is Ollama and has said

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
    def is_offered_tools(self) -> bool:
        return self._llm.tools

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
            return response.read_reply(request, self.host, on_text or (lambda text: None))

        def ask(changes: Json) -> Reply:
            return self._sender.ask(self.address, "/chat/completions", body | changes, read, cancel)

        if max_tokens:
            reply = self._within(max_tokens, ask, is_shown=on_text is not None)
        else:
            reply = ask({})
            self._thinks |= any(reply.reasoning.values())
        if reply.fingerprint == ollama.FINGERPRINT and self._context is None:
            key = self._keys.get(name) if (name := self.key_name) else None
            self._context = ollama.context_of(self.address, self.name, key) or 0
        return replace(
            reply,
            tools_refused=bool(tools) and "tools" in self._sender.quirks.refused,
            notices=reply.notices + self.notices_for(ollama.tokens_in(body)),
        )

    def notices_for(self, prompt_tokens: int) -> list[str]:
        """Warn if the server, as far as its replies have shown, would cut such a prompt."""
        if self._context and prompt_tokens > self._context:
            return [ollama.too_small(self._context, prompt_tokens)]
        return []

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
        return self._sender.ask(self.address, "/models", {}, response.model_names, None)

    @cached_property
    def _valid_address(self) -> Address | None:
        try:
            return self.address
        except ModelError:
            return None

    def _within(self, max_tokens: int, ask: Callable[[Json], Reply], *, is_shown: bool) -> Reply:
        """Thinking counts against max_tokens. If it used them up, turn it off, or else add room."""
        tries: list[Json] = [{}, {EFFORT: "none"}, {"max_tokens": max_tokens + _THINKING_TOKENS}]
        for changes in tries[self._thinks :]:
            reply = ask(changes)
            has_thought = not reply.text.strip() or (any(reply.reasoning.values()) and not is_shown)
            if not (reply.cut_off and has_thought):
                return reply
            self._thinks = True
        return replace(reply, notices=[_ONLY_THOUGHT])
