"""The system's units that have failed, or that keep failing and being restarted."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from yantrik.brain.core.records import MINUTE, Kind, Now, Pulse, subject
from yantrik.brain.redaction import short_line
from yantrik.brain.sources import AbsentError, journal
from yantrik.errors import YantrikError

_BUS = "org.freedesktop.systemd1"
_MANAGER = DBusAddress("/org/freedesktop/systemd1", _BUS, f"{_BUS}.Manager")
_TIMEOUT_SECONDS = 10
_MAX_UNITS = 100
_LOOP_RESTARTS, _LOOP_SECONDS = 3, 10 * MINUTE
_EXITED = 1  # as waitid(2) says that a process ended


def read(now: Now, since: float, *, with_journal: bool) -> list[Pulse]:
    with _systemd() as call:
        [failed] = call(new_method_call(_MANAGER, "ListUnitsFiltered", "as", (["failed"],)))
    found = dict.fromkeys(sorted(unit[0] for unit in failed), 1)
    with suppress(AbsentError):  # the journal's own status reports that
        found = (_crash_loops(now, since) if with_journal else {}) | found
    return [
        Pulse(subject("units", short_line(name), "failed", Kind.FAILED), times)
        for name, times in islice(found.items(), _MAX_UNITS)
    ]


def _crash_loops(now: Now, since: float) -> dict[str, int]:
    """Count the restarts of units that restart too slowly for systemd to call them failed."""
    restarts = journal.restarts(max(since, now.wall - _LOOP_SECONDS))
    return {
        name: len(times)
        for name, times in restarts.items()
        if len(times) >= _LOOP_RESTARTS
        if now.wall - times[0] <= max(2 * (times[0] - times[1]), MINUTE)  # and has not stopped
    }


def status(name: str) -> list[str]:
    """Say what the unit is, and how it ended."""
    with _systemd() as call:
        [path] = call(new_method_call(_MANAGER, "GetUnit", "s", (name,)))
        properties = DBusAddress(path, _BUS, "org.freedesktop.DBus.Properties")
        [fields] = call(new_method_call(properties, "GetAll", "s", ("",)))  # of every interface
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
        with open_dbus_connection("SYSTEM", auth_timeout=_TIMEOUT_SECONDS) as bus:
            yield lambda message: unwrap_msg(
                bus.send_and_get_reply(message, timeout=_TIMEOUT_SECONDS)
            )
    except DBusErrorResponse as error:
        raise YantrikError(f"systemd refused: {error.name}") from None
    except OSError as error:
        cause = error.strerror or "no answer"
        raise YantrikError(f"Cannot reach systemd over D-Bus: {cause}.") from None
