"""Taking values out of JSON that nobody has checked. A value of the wrong type counts as absent."""

import json
import re
from datetime import UTC, datetime
from decimal import Decimal

Record = dict[str, object]

_SURROGATE = re.compile("[\ud800-\udfff]")
_TEXT_PARTS = ("", "text", "input_text", "output_text")
_LAST_SECOND = 1e11  # in the year 5138. A larger number counts milliseconds.


def record(value: object, *keys: str) -> Record:
    """Return the object that the keys lead to."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def records(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def parsed(value: object) -> Record:
    """Return an object that may have been stored as JSON text."""
    try:
        return record(json.loads(value) if isinstance(value, str | bytes) else value)
    except (ValueError, RecursionError):
        return {}


def string(value: object) -> str:
    """Return a string that can be encoded: programs that shorten a text may cut an emoji in two."""
    if not isinstance(value, str):
        return ""
    return value if value.isascii() else _SURROGATE.sub("\ufffd", value)


def label(value: object) -> str:
    """Return an id, which may be a number."""
    return str(value) if type(value) in (int, float) else string(value)


def integer(value: object) -> int | None:
    return value if type(value) is int else None


def texts(content: object) -> list[str]:
    """Return the texts in a message's content, which is a string, a part or a list of either."""
    parts = content if isinstance(content, list) else [content]
    found = (string(record(part).get("text") if _is_text(part) else part) for part in parts)
    return [text for text in found if text]


def joined(content: object) -> str:
    return "\n".join(texts(content))


def _is_text(part: object) -> bool:
    if not isinstance(part, dict) or part.get("thought"):
        return False
    return string(part.get("type")).lower() in _TEXT_PARTS


def moment(value: object) -> float | None:
    """Read ISO 8601, which is in UTC unless it says otherwise, or a count since the epoch."""
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        return None
    try:
        if isinstance(value, str) and not re.fullmatch(r"\d{9,}(?:\.\d+)?", value):
            date = datetime.fromisoformat(value.strip())
            value = date.replace(tzinfo=date.tzinfo or UTC).timestamp()
        count = float(value)
    except (ValueError, OverflowError):
        return None
    seconds = count / 1000 if count > _LAST_SECOND else count
    return seconds if 0 < seconds <= _LAST_SECOND else None
