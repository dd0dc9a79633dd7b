"""Making an app's output fit to show to a model."""

from typing import Any

from yantrik.host.paths import Paths
from yantrik.redaction import redact, strip_controls


def clean(text: str, paths: Paths) -> str:
    return redact(strip_controls(text)).text


def clean_all(value: Any, paths: Paths) -> Any:
    """The same for every string in a result."""
    if isinstance(value, dict):
        return {key: clean_all(item, paths) for key, item in value.items()}
    if isinstance(value, list):
        return [clean_all(item, paths) for item in value]
    return clean(value, paths) if isinstance(value, str) else value
