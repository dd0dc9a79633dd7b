"""This machine's units, journal and resources."""

import os
import platform
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator

from yantrik.shell.apps.support import gauges
from yantrik.shell.apps.support.systemd_tools import journal_text, systemctl
from yantrik.shell.kit import Arguments, Call, Field, Grade, Json, action
from yantrik.shell.paging import Offset, fitting, list_page
from yantrik.surface.wire import Denied

_PROCESSES = 10
_MIND_LINE_CHARACTERS = 1000
# A private key takes many entries. Reading further back than is shown finds its first line.
_LEAD_ENTRIES = 120
_OWN_UNITS = ("yantrik", "mind-")


def _one_unit(name: str) -> str:
    if not name.isascii() or name[0] == "-" or not all(c.isalnum() or c in ":_.@\\-" for c in name):
        raise ValueError("give one unit's name, such as ssh.service, and no pattern or path")
    return name


UnitName = Annotated[
    str,
    Field(min_length=1, max_length=255, description="Such as ssh.service"),
    AfterValidator(_one_unit),
]
Priority = Literal["emerg", "alert", "crit", "err", "warning", "notice", "info", "debug"]


class Scoped(Arguments):
    user: bool = Field(False, description="The person's own units, in place of the system's")


class UnitListing(Scoped):
    match: str = Field("", max_length=255, description="Only units whose name holds this")
    state: Literal["active", "inactive", "failed"] | None = None
    offset: Offset = 0


class JournalQuery(Scoped):
    unit: UnitName | None = None
    priority: Priority | None = Field(None, description="This, and all that is more urgent")
    since: str | None = Field(
        None, pattern=r"^[\w :.+/-]{1,60}$", description="Such as today, -2h or 2026-03-12 09:00"
    )
    lines: int = Field(50, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=10_000, description="How many of the newest lines to skip")

    def filters(self) -> list[str]:
        given = {"unit": self.unit, "priority": self.priority, "since": self.since}
        return ["--user"] * self.user + [f"--{k}={value}" for k, value in given.items() if value]


class Control(Scoped):
    unit: UnitName
    verb: Literal["start", "stop", "restart", "reload", "enable", "disable", "reset-failed"]

    def vet(self, call: Call) -> None:
        if self.unit.startswith(_OWN_UNITS) and not call.caller.is_person:
            raise Denied(f"{self.unit} is one of Yantrik's own units. Ask the person to do it.")


def state(call: Call) -> Json:
    """Only what holds still, since the revision follows it."""
    system = "Linux"
    with suppress(OSError):
        system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return {
        "host": os.uname().nodename,
        "os": system,
        "kernel": os.uname().release,
        "cpus": os.cpu_count(),
        "systemd": Path("/run/systemd/system").is_dir(),
    }


@action(Grade.SAFE)
def units(call: Call, args: UnitListing) -> Json:
    """systemd's units and how they stand, failed ones first."""
    which = [f"--state={args.state}"] if args.state else ["--all"] * bool(args.match)
    table = systemctl(
        call, "list-units", "--plain", "--full", "--no-legend", *which, user=args.user
    )
    columns = ("unit", "load", "active", "sub", "description")
    rows = [dict(zip(columns, row.split(None, 4), strict=False)) for row in table.splitlines()]
    found = [row for row in rows if "sub" in row and args.match.lower() in row["unit"].lower()]
    found.sort(key=lambda row: (row["active"] != "failed", not row["unit"].endswith(".service")))
    return list_page(call, "units", found, args.offset)


@action(Grade.SAFE)
def journal(call: Call, args: JournalQuery) -> Json:
    """The journal's latest lines, oldest first."""
    text = journal_text(call, args.filters(), args.offset + args.lines + _LEAD_ENTRIES)
    newest_first = call.clean(text).splitlines()[::-1][args.offset :]
    shown = newest_first[: args.lines]
    if not call.caller.is_person:
        shown = list(fitting([_shortened(line) for line in shown]))
    more = len(shown) < len(newest_first)
    next_offset = args.offset + len(shown) if more else None
    return {"lines": shown[::-1], "truncated": more, "next_offset": next_offset}


@action(Grade.SAFE)
def resources(call: Call, args: Arguments) -> Json:
    """Load, memory, disk space, and the processes that take the most memory."""
    return {
        "cpus": os.cpu_count(),
        "load": [round(load, 2) for load in os.getloadavg()],
        "uptime_seconds": gauges.uptime_seconds(),
        "memory": gauges.memory(),
        "disks": gauges.disks([Path("/"), call.home, call.paths.state]),
        "processes": gauges.largest_processes(_PROCESSES),
    }


@action(Grade.SENSITIVE)
def control_unit(call: Call, args: Control) -> Json:
    """Start, stop, restart, reload, enable or disable a unit, or clear its failure."""
    systemctl(call, args.verb, "--", args.unit, user=args.user)
    shown = systemctl(
        call, "show", "--property=ActiveState", "--value", "--", args.unit, user=args.user
    )
    return {"unit": args.unit, "verb": args.verb, "active": shown.strip()}


def _shortened(line: str) -> str:
    return line if len(line) <= _MIND_LINE_CHARACTERS else f"{line[:_MIND_LINE_CHARACTERS]}…"
