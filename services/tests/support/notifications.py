"""A real session bus of a test's own, and a scripted notification server on it."""

import subprocess
import threading
from contextlib import contextmanager, suppress
from itertools import count
from typing import NamedTuple

from jeepney import DBusAddress, HeaderFields, MessageType, new_method_return, new_signal
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

NAME = "org.freedesktop.Notifications"
_HERE = DBusAddress("/org/freedesktop/Notifications", interface=NAME)
# With no service folders, so that it starts none of the host's programs.
_CONFIG = """<busconfig><type>session</type><listen>unix:dir={folder}</listen>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy></busconfig>"""


@contextmanager
def session_bus(folder):
    """Run a session bus, and yield its address."""
    (config := folder / "bus.conf").write_text(_CONFIG.format(folder=folder))
    command = ["dbus-daemon", f"--config-file={config}", "--nofork", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        try:
            yield daemon.stdout.readline().strip()
        finally:
            daemon.terminate()


class Notification(NamedTuple):
    number: int
    summary: str
    body: str
    buttons: dict[str, str]  # the key of each label
    sender: str


class Server:
    def __init__(self, address, capabilities=("actions", "body", "body-markup")):
        self._bus = open_dbus_connection(address)
        self._capabilities, self._numbers, self._shown = list(capabilities), count(1), {}
        self._stop = threading.Event()
        self._bus.send_and_get_reply(message_bus.RequestName(NAME))
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def showing(self, words=""):
        return [n for n in list(self._shown.values()) if words in n.summary + n.body]

    def press(self, notification, label):
        del self._shown[notification.number]
        self._bus.send(pressing(notification, label))

    def hide(self, notification):
        del self._shown[notification.number]
        self._bus.send(new_signal(_HERE, "NotificationClosed", "uu", (notification.number, 2)))

    def close(self):
        self._stop.set()
        self._thread.join()
        self._bus.close()

    def _serve(self):
        while not self._stop.is_set():
            with suppress(TimeoutError):
                call = self._bus.receive(timeout=0.05)
                if call.header.message_type is MessageType.method_call:
                    self._bus.send(new_method_return(call, *self._answer(call)))

    def _answer(self, call):
        fields = call.header.fields
        if fields[HeaderFields.member] == "GetCapabilities":
            return "as", (self._capabilities,)
        if fields[HeaderFields.member] == "CloseNotification":
            self._shown.pop(call.body[0], None)
            return ()
        _, replaces, _, summary, body, actions, *_ = call.body
        number = replaces or next(self._numbers)
        buttons = dict(zip(actions[1::2], actions[::2], strict=True))
        sender = fields[HeaderFields.sender]
        self._shown[number] = Notification(number, summary, body, buttons, sender)
        return "u", (number,)


def pressing(notification, label):
    body = notification.number, notification.buttons[label]
    signal = new_signal(_HERE, "ActionInvoked", "us", body)
    signal.header.fields[HeaderFields.destination] = notification.sender
    return signal
