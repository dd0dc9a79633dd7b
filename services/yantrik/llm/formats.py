"""Building the JSON that a model's API takes, and reading the JSON that it gives."""

import json
from collections.abc import Callable
from typing import Any

from yantrik.surface.wire import Json

_MAX_ANSWER_CHARACTERS = 100_000


def message(role: str, content: str) -> Json:
    return {"role": role, "content": content}


def function_tool(name: str, description: str, parameters: Json) -> Json:
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def object_schema(**properties: Json) -> Json:
    """Return the schema of an object that has exactly these properties."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """Apply `change` to every string in a JSON value, keys included."""
    if isinstance(value, dict):
        return {map_strings(key, change): map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def parse_object(text: str) -> Json | None:
    try:
        found = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) else None


def json_in(text: str) -> Json | None:
    """Return the JSON object in a model's answer, or None if it is broken or there are several."""
    if len(text) > _MAX_ANSWER_CHARACTERS or (start := text.find("{")) < 0:
        return None
    try:
        found: Json
        found, end = json.JSONDecoder(strict=False).raw_decode(text, start)
        json.dumps(found, ensure_ascii=False, allow_nan=False).encode()  # refuses lone surrogates
    except (ValueError, RecursionError):
        return None
    return None if "{" in text[end:] else found
