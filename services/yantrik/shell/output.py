"""Making an app's output fit to show to a model."""

from collections.abc import Callable
from typing import Any

from yantrik.host.paths import Paths
from yantrik.redaction import redact, strip_controls
from yantrik.shell.turn_markers import strip_scaffolding
from yantrik.surface.vault_redaction import redact_vault_values

_PATIENCE_SECONDS = 10.0


def clean(text: str, paths: Paths) -> str:
    """Without terminal escapes, prompt scaffolding or secrets. Cut a text only after this."""
    return _cleaned([text], paths)[0]


def clean_all(value: Any, paths: Paths) -> Any:
    """The same for every string in a result, keys included."""
    texts: dict[str, str] = {}
    _reworded(value, lambda text: texts.setdefault(text, text))
    cleaned = dict(zip(texts, _cleaned(list(texts), paths), strict=True))
    return _reworded(value, cleaned.__getitem__)


def _cleaned(texts: list[str], paths: Paths) -> list[str]:
    """Secrets go last: an escape or a mark inside one would hide it."""
    bare = [strip_scaffolding(strip_controls(text)) for text in texts]
    concealed = redact_vault_values(bare, paths, _PATIENCE_SECONDS, "The result is withheld")
    return [redact(text).text for text in concealed]


def _reworded(value: Any, reword: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {_reworded(key, reword): _reworded(item, reword) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_reworded(item, reword) for item in value]
    return reword(value) if isinstance(value, str) else value
