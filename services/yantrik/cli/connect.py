"""connect, disconnect: hook coding tools up to the memory, and undo that."""

import sys
from collections.abc import Iterable, Iterator

import click

from yantrik.cli import minds, tool_minds, tool_sessions, tool_states
from yantrik.cli.tables import print_table
from yantrik.cli.tool_reports import Report, print_reports
from yantrik.connect import ledger, saved_files
from yantrik.connect.minds import MindChange
from yantrik.connect.minds import connect as connect_tool
from yantrik.connect.tools import TOOLS
from yantrik.host import settings
from yantrik.host.paths import locate
from yantrik.surface.wire import Json
from yantrik.terminal.output import json_option, print_json, warn

_TOOL = click.Choice(list(TOOLS), case_sensitive=False)
_NAMES = f"\b\nTools: {', '.join(TOOLS)}."
_dry_run = click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")


@click.command(epilog=_NAMES)
@click.argument("names", metavar="[TOOL]...", nargs=-1, type=_TOOL)
@click.option("--new-token", is_flag=True, help="Replace the token of a mind that exists.")
@click.option(
    "--sessions/--no-sessions", default=None, help="Bring in its sessions.  [default: ask]"
)
@_dry_run
@json_option
def connect(
    names: tuple[str, ...], new_token: bool, sessions: bool | None, dry_run: bool, as_json: bool
) -> None:
    """Hook a coding agent, git or your shell up to the memory.

    Adds a mind of the tool's name, and the tool's hooks and MCP entry. With no name, it lists
    the tools that are on this machine.
    """
    minds.insist_on_person()
    if not (names := names or _offer(as_json)):
        return
    # Whatever can be refused is refused before anything changes.
    planned, reports = {}, []
    for name in dict.fromkeys(names):
        plan = TOOLS[name].connecting(held := ledger.read(name))
        changes = plan.preview(held)
        planned[name] = tool_minds.on_connecting(name, new_token=new_token, dry_run=dry_run)
        plugin = _plugin(name, "TOKEN")
        reports.append(Report(name, TOOLS[name].title, planned[name], changes, plan.notes, plugin))
    done = (_connect(name, mind) for name, mind in planned.items())
    _print_finished(reports if dry_run else done, dry_run, as_json)
    for name in () if dry_run else planned:
        tool_sessions.offer(name, sessions, quiet=as_json)


@click.command(epilog=_NAMES)
@click.argument("names", metavar="TOOL...", nargs=-1, type=_TOOL, required=True)
@_dry_run
@json_option
def disconnect(names: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Take out what `connect` added. What the tool wrote stays."""
    minds.insist_on_person()
    reports = []
    for name in dict.fromkeys(names):
        plan = TOOLS[name].disconnecting(held := ledger.read(name))
        changes = plan.preview(held)
        mind = "keep" if plan.shares_mind else tool_minds.on_disconnecting(name, held)
        reports.append(Report(name, TOOLS[name].title, mind, changes, plan.notes))
    done = (_disconnect(report.name, report.mind) for report in reports)
    _print_finished(reports if dry_run else done, dry_run, as_json)


def _connect(name: str, mind: MindChange) -> Report:
    changes, notes = connect_tool(name, TOOLS[name], mind, lambda: tool_minds.new_token(name, mind))
    state = "connected" if changes or mind != "keep" else "already connected"
    plugin = _plugin(name, saved_files.saved_token(name))
    return Report(name, f"{TOOLS[name].title}: {state}", mind, changes, notes, plugin)


def _disconnect(name: str, mind: MindChange) -> Report:
    with ledger.changing(name) as held:
        plan = TOOLS[name].disconnecting(held)
        changes = plan.apply(held)
        if not plan.shares_mind:
            tool_minds.withdraw(name, mind, held)
            tool_sessions.withdraw(name)
            held.files.clear()  # those that have moved or gone
    if not changes and mind == "none":
        return Report(name, f"{TOOLS[name].title}: was not connected", mind, [], [])
    return Report(name, f"{TOOLS[name].title}: disconnected", mind, changes, plan.notes)


def _print_finished(reports: Iterable[Report], dry_run: bool, as_json: bool) -> None:
    """Print the reports of the finished tools, even if a later tool fails."""
    told = []
    try:
        for report in reports:
            told.append(report)
    finally:
        if told:
            print_reports(told, dry_run=dry_run, as_json=as_json)


def _plugin(name: str, token: str) -> Json | None:
    if name != "openclaw":
        return None
    paths = locate()
    port = settings.load(paths, own_file=not paths.system).gateway.http_port
    return {"baseUrl": f"http://127.0.0.1:{port}", "apiKey": token}


def _offer(as_json: bool) -> tuple[str, ...]:
    """List the tools, and return those that the person picks."""
    tools = list(_survey())
    if as_json:
        print_json({"tools": tools})
        return ()
    rows = [(t["name"], _yes(t["found"]), _yes(t["connected"]), t["title"]) for t in tools]
    print_table(["Tool", "Found", "Connected", ""], rows)
    for tool in tools:
        if tool["problem"]:
            warn(tool["problem"])
    if not (waiting := [tool["name"] for tool in tools if tool["found"] and not tool["connected"]]):
        return ()
    if sys.stdin.isatty() and sys.stdout.isatty():
        click.echo()
        return tuple(name for name in waiting if click.confirm(f"Connect {name}?"))
    click.echo("\nTo connect them:" + "".join(f"\n  yantrik connect {name}" for name in waiting))
    return ()


def _survey() -> Iterator[Json]:
    for name, tool in TOOLS.items():
        state = tool_states.state_of(name)
        known = {"name": name, "title": tool.title, "found": tool.found()}
        yield known | {"connected": state.works and tool.hooked(), "problem": state.problem}


def _yes(answer: bool) -> str:
    return "yes" if answer else "no"
