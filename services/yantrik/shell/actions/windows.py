"""Opening an app."""

from pydantic import Field

from yantrik.contracts.shell import OpenedApp
from yantrik.host.validation import suggest
from yantrik.policy.rights import ACT
from yantrik.shell.listing import as_lines
from yantrik.shell.parts import Call
from yantrik.shell.windows import Screen, Window, desktop_entries, read_launcher
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.wire import NotFound, Refusal

_WINDOW_NOTICES = {
    Window.OPENED: "Its window is open.",
    Window.RAISED: "Its window was open, and is now in front.",
    Window.STARTING: "Its window is starting.",
}


class OneApp(Arguments):
    name: str = Field(max_length=100, description="Such as notes")


@action(Grade.STANDARD, ACT)
def open_app(call: Call, args: OneApp) -> OpenedApp:
    """Bring an app to the front, and give what it shows. On a desktop, its window opens."""
    parts, name = call.parts, args.name.strip().lower()
    app, entries = parts.registry.apps.get(name), desktop_entries()
    if app is None and name not in entries:
        raise NotFound(f"No app is called {name!r}. {suggest(name, parts.registry.apps | entries)}")
    state = app.state(call.caller) if app else {}
    window = None
    if name in entries and (screen := Screen(parts.paths)).is_there():
        window = screen.show(launcher := read_launcher(entries[name]))
        summary = launcher.summary
    elif app is None:
        raise Refusal(f"{name} is a window, and no desktop is open. Start the desktop first.")
    parts.opened[:] = [*(other for other in parts.opened if other != name), name]
    parts.audit.record(call.caller.name, "shell.open_app", name, "done")
    lines = [f"{name}: {app.summary if app else summary}", *as_lines(state)]
    if window:
        lines.append(_WINDOW_NOTICES[window])
    elif app:
        lines.append(f"Actions: {', '.join(app.actions)}. See them with: yos describe {name}")
    return {"name": name, "state": state, "window": window, "text": "\n".join(lines)}
