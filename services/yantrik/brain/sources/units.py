"""The system's failed units, from systemd over D-Bus."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, Properties, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from yantrik.brain.cleaning import short_line
from yantrik.brain.core.records import Kind, Pulse, subject
from yantrik.brain.sources import AbsentError
from yantrik.errors import YantrikError

_BUS = "org.freedesktop.systemd1"
_MANAGER = DBusAddress("/org/freedesktop/systemd1", _BUS, f"{_BUS}.Manager")
_PATIENCE_SECONDS = 10
_MAX_UNITS = 100
_EXITED = 1  # as waitid(2) says that a process ended


def read() -> list[Pulse]:
    with _systemd() as call:
        [failed] = call(new_method_call(_MANAGER, "ListUnitsFiltered", "as", (["failed"],)))
    names = sorted(unit[0] for unit in failed)[:_MAX_UNITS]
    return [Pulse(subject("units", short_line(name), "failed", Kind.FAILED), 1) for name in names]


def status(name: str) -> list[str]:
    """What the unit is, and how it ended."""
    with _systemd() as call:
        [path] = call(new_method_call(_MANAGER, "GetUnit", "s", (name,)))
        [fields] = call(Properties(DBusAddress(path, _BUS, "")).get_all())
    value = {key: variant[1] for key, variant in fields.items()}
    ended = f"failed with {value.get('Result', 'no result')}"
    if value.get("ExecMainStatus"):
        how = "exited with status" if value["ExecMainCode"] == _EXITED else "was killed by signal"
        ended = f"{how} {value['ExecMainStatus']} ({value['Result']})"
    return [short_line(f"{short_line(value['Description'], 100)} {ended}")]


@contextmanager
def _systemd() -> Iterator[Any]:
    if not Path("/run/systemd/system").is_dir():
        raise AbsentError("systemd is not running")
    try:
        with open_dbus_connection("SYSTEM", auth_timeout=_PATIENCE_SECONDS) as bus:
            yield lambda message: unwrap_msg(
                bus.send_and_get_reply(message, timeout=_PATIENCE_SECONDS)
            )
    except DBusErrorResponse as error:
        raise YantrikError(f"systemd refused: {error.name}") from None
    except OSError as error:
        cause = error.strerror or "no answer"
        raise YantrikError(f"Cannot reach systemd over D-Bus: {cause}.") from None
