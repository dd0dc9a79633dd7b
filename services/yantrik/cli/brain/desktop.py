"""Desktop notifications, by the freedesktop.org protocol. Their buttons are the feedback."""

import html
import os
import signal as signals
from collections import deque
from contextlib import suppress
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, MatchRule, new_method_call
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from yantrik.cli.brain.notices import is_reminder
from yantrik.errors import YantrikError
from yantrik.surface.wire import Json

SNOOZE = "snooze"

_NAME = "org.freedesktop.Notifications"
_PATH = "/org/freedesktop/Notifications"
_TIMEOUT_SECONDS = 20  # software rendering on a busy machine is slow
_TITLE_CHARACTERS = 48
_STAYING_MILLISECONDS = 7 * 24 * 3600 * 1000  # 0 means for ever, but not to every server
_NOTICE_BUTTONS = {"accepted": "Useful", "dismissed": "Not useful", SNOOZE: "In an hour"}
_REMINDER_BUTTONS = {"dismissed": "Done", SNOOZE: "In an hour"}


class NoDesktopError(YantrikError):
    pass


class Desktop:
    """One notification server. Raises NoDesktopError whenever it or the bus is not there."""

    def __init__(self, *, wake: bool) -> None:
        """With `wake`, the bus may start a server that is installed and not running."""
        try:
            self._bus = open_dbus_connection(_session_bus(), auth_timeout=_TIMEOUT_SECONDS)
        except (OSError, ValueError, RuntimeError) as error:
            raise NoDesktopError("There is no session bus.") from error
        self.showing: dict[int, Json] = {}  # urges, by the server's id
        self._signals: deque[Any] = deque(maxlen=1000)
        try:
            self._connect_to_server(wake)
        except NoDesktopError:
            self._bus.close()
            raise

    def check(self) -> None:
        self._call("GetCapabilities")

    def show(self, urge: Json, replaces: int = 0) -> None:
        # A repeating reminder takes the place of its last time.
        replaces = replaces or next(
            (n for n, u in self.showing.items() if u["id"] == urge["id"]), 0
        )
        title, body = _title_and_body(urge)
        body = html.escape(body, quote=False) if self._takes_markup else body
        buttons = _REMINDER_BUTTONS if is_reminder(urge) else _NOTICE_BUTTONS
        stays = urge["critical"] or is_reminder(urge)
        hints = {"urgency": ("y", 2 if urge["critical"] else 1)}
        actions = [word for button in buttons.items() for word in button]
        lasts = _STAYING_MILLISECONDS if stays else -1
        fields = "Yantrik", replaces, "", title, body, actions, hints, lasts
        # Block signals until the id is recorded, or the notification could never be closed.
        before = signals.pthread_sigmask(signals.SIG_BLOCK, {signals.SIGINT, signals.SIGTERM})
        try:
            [number] = self._call("Notify", "susssasa{sv}i", *fields)
            self.showing.pop(replaces, None)
            self.showing[number] = urge
        finally:
            signals.pthread_sigmask(signals.SIG_SETMASK, before)

    def follow(self, still_open: list[Json]) -> None:
        """Close or update notifications whose urges were answered, hidden, changed or forgotten."""
        current = {urge["id"]: urge for urge in still_open}
        for number, shown in list(self.showing.items()):
            if (urge := current.get(shown["id"])) is None:
                del self.showing[number]
                self._call("CloseNotification", "u", number)
            elif _words(shown) - _words(urge):
                self.show(urge, replaces=number)

    def next_press(self, seconds: float) -> tuple[str, str] | None:
        """Return an urge's id and the button's key, if one is pressed within this time."""
        try:
            signal = self._bus.recv_until_filtered(self._signals, timeout=seconds)
        except TimeoutError:
            return None
        except OSError as error:
            raise NoDesktopError("The session bus has gone.") from error
        member = signal.header.fields[HeaderFields.member]
        if member not in ("ActionInvoked", "NotificationClosed"):
            return None
        number, key = signal.body
        urge = self.showing.pop(number, None)
        return (urge["id"], key) if urge and key in _NOTICE_BUTTONS else None

    def close(self) -> None:
        """Close our notifications: left open, they would have dead buttons and outlast a forget."""
        with suppress(NoDesktopError):
            self.follow([])
        with suppress(OSError):
            self._bus.close()

    def _connect_to_server(self, wake: bool) -> None:
        """Address the server by its unique name, so that no other program can answer for it."""
        if wake:
            self._send(new_method_call(DBusAddress(_PATH, _NAME, _NAME), "GetCapabilities"))
        [owner] = self._send(message_bus.GetNameOwner(_NAME))
        self._server = DBusAddress(_PATH, owner, _NAME)
        self._takes_markup = "body-markup" in self._call("GetCapabilities")[0]
        answers = MatchRule(type="signal", interface=_NAME, sender=owner)
        self._bus.filter(answers, queue=self._signals)
        self._send(message_bus.AddMatch(answers))

    def _call(self, method: str, signature: str | None = None, *body: object) -> Any:
        return self._send(new_method_call(self._server, method, signature, body))

    def _send(self, message: Any) -> Any:
        try:
            return unwrap_msg(self._bus.send_and_get_reply(message, timeout=_TIMEOUT_SECONDS))
        except (DBusErrorResponse, OSError) as error:
            raise NoDesktopError("No notification server answers.") from error


def _title_and_body(urge: Json) -> tuple[str, str]:
    """Split an urge into title and body. Servers cut titles, so a long text goes in the body."""
    lines = [urge["text"], urge["why"], *urge["details"], urge["todo"]]
    if len(urge["text"]) > _TITLE_CHARACTERS:
        kind = "Critical" if urge["critical"] else "Reminder" if is_reminder(urge) else "Notice"
        lines.insert(0, kind)
    return lines[0], "\n".join(filter(None, lines[1:]))


def _words(urge: Json) -> set[str]:
    """Return the urge's texts, except the reason, which changes as a reminder grows late."""
    return {urge["text"], urge["todo"], *urge["details"]}


def _session_bus() -> str:
    """Return the bus address. A user unit may start before the bus has set the variable."""
    return os.environ.get("DBUS_SESSION_BUS_ADDRESS") or f"unix:path=/run/user/{os.getuid()}/bus"
