"""Showing an app's state or result to the person as text."""

import json

from yantrik.surface.wire import Json

_SHOWN = 20


def as_lines(fields: Json) -> list[str]:
    return [_line(key, value) for key, value in fields.items()]


def _line(key: str, value: object) -> str:
    label = key.replace("_", " ")
    if not isinstance(value, list):
        return f"  {label}: {_as_text(value)}"
    items = [_as_text(item) for item in value[:_SHOWN]]
    if len(value) > _SHOWN:
        items.append(f"and {len(value) - _SHOWN} more")
    return f"  {label}:" + ("".join(f"\n    {item}" for item in items) or " none")


def _named(key: str, value: object) -> str:
    """A number says nothing without its name."""
    name = f"{key.replace('_', ' ')} " if isinstance(value, int | float) else ""
    return name + _as_text(value)


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return "  ".join(_named(key, item) for key, item in value.items())
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
