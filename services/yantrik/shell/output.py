"""Cleaning output before a model sees it."""

from typing import Any

from yantrik.host.paths import Paths
from yantrik.llm.formats import map_strings
from yantrik.redaction import redact, strip_controls
from yantrik.shell.turn_markers import strip_turn_markers
from yantrik.surface.vault_redaction import redact_vault_values

_TIMEOUT_SECONDS = 10.0


def clean(text: str, paths: Paths) -> str:
    """Remove terminal escapes, turn markers and secrets. Shorten a text only after this."""
    return str(clean_all(text, paths))


def clean_all(value: Any, paths: Paths) -> Any:
    """Clean every string in a result, keys included, with one call to the vault."""
    texts: dict[str, str] = {}
    map_strings(value, lambda text: texts.setdefault(text, text))
    # Secrets go last, because an escape or a marker inside a secret would hide it.
    bare = [strip_turn_markers(strip_controls(text)) for text in texts]
    redacted = redact_vault_values(bare, paths, _TIMEOUT_SECONDS, "The result is withheld")
    cleaned = {text: redact(new).text for text, new in zip(texts, redacted, strict=True)}
    return map_strings(value, cleaned.__getitem__)
