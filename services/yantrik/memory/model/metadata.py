"""A writer's own fields on a memory: limited and redacted like its text, and kept as JSON."""

import json
from collections.abc import Callable
from typing import Any

from yantrik.hooks.private_marks import without_private
from yantrik.redaction import Secret, redact, strip_controls
from yantrik.surface.wire import Json, Refusal

MAX_BYTES = 4 << 10
MAX_DEPTH = 8


def pack(untrusted: Json | None) -> str | None:
    """Check a writer's metadata against the limits, redact it, and return it as a JSON string."""
    if not untrusted:
        return None
    _check_depth(untrusted, MAX_DEPTH)
    if len(_dump(untrusted).encode(errors="replace")) > MAX_BYTES:
        raise Refusal("Bad argument 'metadata': it is larger than 4 KiB. Keep the rest in a file.")
    return redacted(map_texts(_dump(untrusted), without_private))


def unpack(packed: str | None) -> Json | None:
    return json.loads(packed) if packed else None


def redacted(packed: str, taken: list[Secret] | None = None) -> str:
    """Return the JSON with its secrets redacted. The secrets are added to `taken`."""
    return _dump(_redact(json.loads(packed), "", taken))


def map_texts(packed: str, change: Callable[[str], str]) -> str:
    """Apply `change` to each key, string and number, so that the result is still valid JSON."""

    def walk(value: Any) -> Any:
        if isinstance(value, dict):
            return {change(name): walk(inner) for name, inner in value.items()}
        if isinstance(value, list):
            return list(map(walk, value))
        if value is None or isinstance(value, bool):
            return value
        return value if (changed := change(str(value))) == str(value) else changed

    return _dump(walk(json.loads(packed)))


def strings(packed: str | None) -> list[str]:
    """Return each distinct key, string and number in the JSON, as text."""
    found: dict[str, str] = {}
    map_texts(packed or "{}", lambda text: found.setdefault(text, text))
    return list(found)


def _dump(fields: Json) -> str:
    try:
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    except ValueError:
        raise Refusal(
            "Bad argument 'metadata': a number in it is too large. Give it as text."
        ) from None


def _check_depth(value: Any, levels_left: int) -> None:
    if isinstance(value, dict | list):
        if not levels_left:
            raise Refusal(
                f"Bad argument 'metadata': it is nested over {MAX_DEPTH} deep. Flatten it."
            )
        for inner in value.values() if isinstance(value, dict) else value:
            _check_depth(inner, levels_left - 1)


def _redact(value: Any, key: str, taken: list[Secret] | None = None) -> Any:
    if isinstance(value, dict):
        return {_redact(name, ""): _redact(inner, name, taken) for name, inner in value.items()}
    if isinstance(value, list):
        return [_redact(inner, key, taken) for inner in value]
    if value is None or isinstance(value, bool):
        return value
    # Redact "key: value", since only the key shows that the value of "password" is a secret.
    label = f"{redact(strip_controls(key)).text}: " if key else ""
    text = strip_controls(str(value))
    safe = redact(label + text, taken).text.removeprefix(label)
    return value if safe == str(value) else safe
