"""Opening an app."""

import json

from pydantic import Field

from yantrik.host.validation import suggest
from yantrik.policy.rights import ACT
from yantrik.shell.parts import Call, Parts
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.wire import Json, NotFound

_SHOWN = 20


class OneApp(Arguments):
    name: str = Field(max_length=100, description="Such as notes")


@action(Grade.STANDARD, ACT)
def open_app(call: Call, args: OneApp) -> Json:
    """Bring an app to the front, and give what it shows."""
    parts, name = call.parts, args.name.strip().lower()
    if (app := parts.shelf.apps.get(name)) is None:
        raise NotFound(f"No app is called {name!r}. {suggest(name, parts.shelf.apps)}")
    state = app.state(call.caller)
    _to_front(parts, name)
    parts.audit.record(call.caller.name, "shell.open_app", name, "done")
    lines = [f"{name}: {app.summary}", *(_line(key, value) for key, value in state.items())]
    lines.append(f"Actions: {', '.join(app.actions)}. See them with: yos describe {name}")
    return {"name": name, "state": state, "text": "\n".join(lines)}


def _to_front(parts: Parts, name: str) -> None:
    parts.opened[:] = [*(other for other in parts.opened if other != name), name]


def _line(key: str, value: object) -> str:
    label = key.replace("_", " ")
    if not isinstance(value, list):
        return f"  {label}: {_words(value)}"
    rest = [f"and {len(value) - _SHOWN} more"] * (len(value) > _SHOWN)
    items = [*map(_words, value[:_SHOWN]), *rest]
    return f"  {label}:" + ("".join(f"\n    {item}" for item in items) or " none")


def _words(value: object) -> str:
    if isinstance(value, dict):
        return "  ".join(map(_words, value.values()))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
