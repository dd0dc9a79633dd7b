"""Taking values out of an agent's JSON, where any field may be missing or of another type."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from yantrik.surface.wire import Json

# Each argument of an edit as edits.of_call reads it, and as other agents spell it.
_SPELLINGS = {
    "file_path": ("filePath",),
    "content": ("file_text",),
    "old_string": ("oldString", "old_str"),
    "new_string": ("newString", "new_str"),
}
_USUAL = {other: usual for usual, others in _SPELLINGS.items() for other in others}


def field(holder: Any, *route: str) -> Any:
    for name in route:
        holder = holder.get(name) if isinstance(holder, dict) else None
    return holder


def text(value: Any) -> str:
    """Return a string, or the text among a list of parts. A model's thoughts are left out."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(text, value)))
    if isinstance(value, dict):
        return "" if value.get("thought") else text(value.get("text"))
    return value if isinstance(value, str) else ""


def record(value: Any) -> Json:
    """Return an object, which may have come as a string of JSON. Anything else is empty."""
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return {}
    return value if isinstance(value, dict) else {}


def number(line: str, lead: str = "") -> int | None:
    """Return N if the line is the lead followed by N."""
    digits = line.strip().removeprefix(lead)
    return int(digits) if line.startswith(lead) and digits.isdecimal() else None


def respelled(given: Json) -> Json:
    """Return an edit's arguments under the names that edits.of_call reads."""
    usual = {_USUAL.get(name, name): value for name, value in given.items()}
    if isinstance(parts := usual.get("edits"), list):
        usual["edits"] = [respelled(record(part)) for part in parts]
    return usual
