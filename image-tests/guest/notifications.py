"""A notification server: notifications.py COMMAND BUTTON.

It runs COMMAND, prints the first notification's summary and body, and presses BUTTON on it.
"""

import json
import subprocess
import sys

from jeepney import DBusAddress, HeaderFields, new_method_return, new_signal
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

NAME = "org.freedesktop.Notifications"
HERE = DBusAddress("/org/freedesktop/Notifications", interface=NAME)

command, button = sys.argv[1:]
with open_dbus_connection() as bus:
    bus.send_and_get_reply(message_bus.RequestName(NAME))
    subprocess.run(command, shell=True, check=True, stdout=subprocess.DEVNULL)
    while (call := bus.receive()).header.fields.get(HeaderFields.member) != "Notify":
        if call.header.fields.get(HeaderFields.member) == "GetCapabilities":
            bus.send(new_method_return(call, "as", (["actions", "body", "body-markup"],)))
    bus.send(new_method_return(call, "u", (7,)))
    summary, body, actions = call.body[3:6]
    bus.send(new_signal(HERE, "ActionInvoked", "us", (7, actions[actions.index(button) - 1])))
    bus.send_and_get_reply(message_bus.GetId())
print(json.dumps([summary, body]))
