"""Desktop notifications, by the freedesktop.org protocol. Their buttons are the feedback."""

import html
import os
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
_SERVER = DBusAddress("/org/freedesktop/Notifications", _NAME, _NAME)
_PATIENCE_SECONDS = 3
_OF_A_NOTICE = {"accepted": "Useful", "dismissed": "Not useful", SNOOZE: "In an hour"}
_OF_A_REMINDER = {"dismissed": "Done", SNOOZE: "In an hour"}


class NoDesktopError(YantrikError):
    pass


class Desktop:
    """Raises NoDesktopError whenever the bus or the notification server is not there."""

    def __init__(self) -> None:
        try:
            self._bus = open_dbus_connection(_session_bus(), auth_timeout=_PATIENCE_SECONDS)
        except (OSError, ValueError, RuntimeError) as error:
            raise NoDesktopError("There is no session bus.") from error
        self.showing: dict[int, str] = {}  # the server's id, and the urge's
        self._signals: deque[Any] = deque(maxlen=1000)
        self._bus.filter(MatchRule(type="signal", interface=_NAME), queue=self._signals)
        # By its sender, or any program on the bus could answer for the person.
        wanted = MatchRule(type="signal", interface=_NAME, sender=_NAME)
        self._send(message_bus.AddMatch(wanted))

    def check(self) -> list[str]:
        """What the server can do."""
        return list(self._send(new_method_call(_SERVER, "GetCapabilities"))[0])

    def show(self, urge: Json) -> None:
        body = "\n".join(filter(None, [urge["why"], *urge["details"], urge["todo"]]))
        body = html.escape(body, quote=False) if "body-markup" in self.check() else body
        buttons = _OF_A_REMINDER if is_reminder(urge) else _OF_A_NOTICE
        stays = urge["critical"] or is_reminder(urge)
        hints = {"urgency": ("y", 2 if urge["critical"] else 1)}
        actions = [word for button in buttons.items() for word in button]
        fields = "Yantrik", 0, "", urge["text"], body, actions, hints, 0 if stays else -1
        [number] = self._send(new_method_call(_SERVER, "Notify", "susssasa{sv}i", fields))
        self.showing[number] = urge["id"]

    def withdraw(self, still_open: set[str]) -> None:
        for number in [n for n, urge_id in self.showing.items() if urge_id not in still_open]:
            del self.showing[number]
            self._send(new_method_call(_SERVER, "CloseNotification", "u", (number,)))

    def next_press(self, seconds: float) -> tuple[str, str] | None:
        """An urge's id and the button's key, if one is pressed within this time."""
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
        urge_id = self.showing.pop(number, None)
        return (urge_id, key) if urge_id and key in _OF_A_NOTICE else None

    def close(self) -> None:
        with suppress(OSError):
            self._bus.close()

    def _send(self, message: Any) -> Any:
        try:
            return unwrap_msg(self._bus.send_and_get_reply(message, timeout=_PATIENCE_SECONDS))
        except (DBusErrorResponse, OSError) as error:
            raise NoDesktopError("No notification server answers.") from error


def _session_bus() -> str:
    """A user unit may start before the bus does, and so without its address."""
    return os.environ.get("DBUS_SESSION_BUS_ADDRESS") or f"unix:path=/run/user/{os.getuid()}/bus"
