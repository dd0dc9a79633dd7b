"""Ollama drops the start of a prompt that is longer than its context, and does not say so."""

import json
from contextlib import suppress

from yantrik.llm import response
from yantrik.llm.address import Address
from yantrik.llm.errors import ModelError
from yantrik.llm.refusals import Refused
from yantrik.llm.request import Request
from yantrik.surface.wire import Json

FINGERPRINT = "fp_ollama"  # in each of its replies
_IMPLIED = ("registry.ollama.ai/", "library/")
_BYTES_PER_TOKEN = 4
_TIMEOUT_SECONDS = 5


def is_entry_of(model: str, entry: Json) -> bool:
    return _normal(model) in (_normal(str(entry.get(key))) for key in ("name", "model"))


def context_of(address: Address, model: str, key: str | None) -> int | None:
    """Return how many tokens the model was loaded with room for, if the server says."""
    path = f"{address.path.removesuffix('/v1')}/api/ps"
    with (
        suppress(Refused, ModelError),
        Request(address, path, _TIMEOUT_SECONDS, key=key) as request,
    ):
        response.check_status(request)
        loaded = response.read_object(request).get("models")
        for entry in loaded if isinstance(loaded, list) else ():
            if isinstance(entry, dict) and is_entry_of(model, entry):
                tokens = entry.get("context_length")
                return tokens if isinstance(tokens, int) else None
    return None


def tokens_in(body: Json) -> int:
    """Estimate the size of a request's prompt."""
    prompt = json.dumps([body["messages"], body.get("tools")], ensure_ascii=False)
    return len(prompt.encode(errors="replace")) // _BYTES_PER_TOKEN


def too_small(context: int, needed: int) -> str:
    enough = max(16384, 1 << needed.bit_length())
    return (
        f"Ollama gives this model {context} tokens of context, and cuts a longer prompt. "
        f"About {round(needed, -2)} are needed. Restart Ollama with "
        f"OLLAMA_CONTEXT_LENGTH={enough}, or lower the setting llm.context_characters."
    )


def _normal(name: str) -> str:
    """Normalise a model's name as Ollama does: without case, the default registry or :latest."""
    name = name.lower().removesuffix(":latest")
    for prefix in _IMPLIED:
        name = name.removeprefix(prefix)
    return name
