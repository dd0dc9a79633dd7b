"""This machine's units, journal and resources."""

import os
import platform
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, NotRequired, cast

from pydantic import AfterValidator
from typing_extensions import TypedDict

from yantrik.host.uptime import since_boot
from yantrik.shell.apps.support import usage
from yantrik.shell.apps.support.systemd_tools import journal_text, systemctl
from yantrik.shell.kit import Arguments, Call, Field, Grade, Json, action
from yantrik.shell.paging import ListPage, Offset, Page, fitting, paged
from yantrik.surface.wire import Denied

_PROCESSES = 10
_MIND_LINE_CHARACTERS = 1000
# A private key spans many entries. Read further back than is shown, so that it is recognised.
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
        options = [f"--{name}={value}" for name, value in given.items() if value]
        return ["--user", *options] if self.user else options


class Control(Scoped):
    unit: UnitName
    verb: Literal["start", "stop", "restart", "reload", "enable", "disable", "reset-failed"]

    def vet(self, call: Call) -> None:
        if self.unit.startswith(_OWN_UNITS) and not call.caller.is_person:
            raise Denied(f"{self.unit} is one of Yantrik's own units. Ask the person to do it.")


class Unit(TypedDict):
    unit: str
    load: str
    active: str
    sub: str
    description: NotRequired[str]


class UnitList(ListPage):
    units: list[Unit]


class JournalPage(Page):
    lines: list[str]


class Controlled(TypedDict):
    unit: str
    verb: str
    active: str


def state(call: Call) -> Json:
    """Only values that rarely change, since the revision is a hash of the state."""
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
def units(call: Call, args: UnitListing) -> UnitList:
    """List systemd's units and their states, failed ones first."""
    options = ["--plain", "--full", "--no-legend"]
    if args.state or args.match:
        options.append(f"--state={args.state}" if args.state else "--all")
    table = systemctl(call, "list-units", *options, user=args.user)
    columns = ("unit", "load", "active", "sub", "description")
    rows = [dict(zip(columns, row.split(None, 4), strict=False)) for row in table.splitlines()]
    found = [row for row in rows if "sub" in row and args.match.lower() in row["unit"].lower()]
    found.sort(key=lambda row: (row["active"] != "failed", not row["unit"].endswith(".service")))
    shown, page = paged(call, cast(list[Unit], found), args.offset)
    return {"units": shown, **page}


@action(Grade.SAFE)
def journal(call: Call, args: JournalQuery) -> JournalPage:
    """Read the journal's latest lines, oldest first."""
    text = journal_text(call, args.filters(), args.offset + args.lines + _LEAD_ENTRIES)
    newest_first = call.clean(text).splitlines()[::-1][args.offset :]
    shown = newest_first[: args.lines]
    if not call.caller.is_person:
        shown = list(fitting([_shortened(line) for line in shown]))
    more = len(shown) < len(newest_first)
    next_offset = args.offset + len(shown) if more else None
    return {"lines": shown[::-1], "truncated": more, "next_offset": next_offset}


@action(Grade.SAFE)
def resources(call: Call, args: Arguments) -> usage.Resources:
    """Load, memory, disk space, and the processes that take the most memory."""
    return {
        "cpus": os.cpu_count(),
        "load": [round(load, 2) for load in os.getloadavg()],
        "uptime_seconds": int(since_boot()),
        "memory": usage.memory(),
        "disks": usage.disks([Path("/"), call.home, call.paths.state]),
        "processes": usage.largest_processes(_PROCESSES),
    }


@action(Grade.SENSITIVE)
def control_unit(call: Call, args: Control) -> Controlled:
    """Start, stop, restart, reload, enable or disable a unit, or clear its failure."""
    systemctl(call, args.verb, "--", args.unit, user=args.user)
    query = ("--property=ActiveState", "--value", "--", args.unit)
    shown = systemctl(call, "show", *query, user=args.user)
    return {"unit": args.unit, "verb": args.verb, "active": shown.strip()}


def _shortened(line: str) -> str:
    return line if len(line) <= _MIND_LINE_CHARACTERS else f"{line[:_MIND_LINE_CHARACTERS]}…"
