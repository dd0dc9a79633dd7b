"""Opening an app."""

import json
from itertools import starmap

from pydantic import Field

from yantrik.host.validation import suggest
from yantrik.policy.rights import ACT
from yantrik.shell import launchers
from yantrik.shell.parts import Call, Parts
from yantrik.shell.windows import Screen, Window
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.wire import Json, NotFound, Refusal

_SHOWN = 20
_OF_A_WINDOW = {
    Window.OPENED: "Its window is open.",
    Window.RAISED: "Its window was open, and is now in front.",
    Window.STARTING: "Its window is starting.",
}


class OneApp(Arguments):
    name: str = Field(max_length=100, description="Such as notes")


@action(Grade.STANDARD, ACT)
def open_app(call: Call, args: OneApp) -> Json:
    """Bring an app to the front, and give what it shows. On a desktop, its window opens."""
    parts, name = call.parts, args.name.strip().lower()
    app, entries = parts.shelf.apps.get(name), launchers.entries()
    if app is None and name not in entries:
        raise NotFound(f"No app is called {name!r}. {suggest(name, parts.shelf.apps | entries)}")
    state = app.state(call.caller) if app else {}
    window = None
    if name in entries and (screen := Screen(parts.paths)).is_there():
        window = screen.show(launcher := launchers.read(entries[name]))
        summary = launcher.summary
    elif app is None:
        raise Refusal(f"{name} is a window, and no desktop is open. Start the desktop first.")
    _to_front(parts, name)
    parts.audit.record(call.caller.name, "shell.open_app", name, "done")
    lines = [f"{name}: {app.summary if app else summary}", *starmap(_line, state.items())]
    if window:
        lines.append(_OF_A_WINDOW[window])
    elif app:
        lines.append(f"Actions: {', '.join(app.actions)}. See them with: yos describe {name}")
    return {"name": name, "state": state, "window": window, "text": "\n".join(lines)}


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
