"""yantrik activity: what the hooks have captured."""

import sys
from pathlib import Path
from typing import Any

import click

from yantrik.cli.cards import print_diff, say_nothing_found
from yantrik.cli.connection import LONG_WAIT, memory, scope_options
from yantrik.cli.tables import print_table
from yantrik.host.projects import worktree_of
from yantrik.surface.wire import Json
from yantrik.terminal.output import (
    counted,
    excerpt,
    json_option,
    minute,
    paint,
    print_json,
    print_result,
    warn,
)

_KINDS = ("prompt", "command", "edit", "commit", "session_end", "stop", "todo", "left")


@click.command()
@click.argument("words", nargs=-1)
@click.option("--kind", type=click.Choice(_KINDS, case_sensitive=False), help="Only this sort.")
@click.option("--writer", help="Only from this mind, such as claude or shell.")
@click.option("--session", help="Only from this session.")
@click.option("--file", type=click.Path(), help="Show this file's versions, with their diffs.")
@click.option("--failed", is_flag=True, help="Only commands that ended in an error.")
@click.option("--since", metavar="TIME", help="Only from then: 2026-03-12, yesterday.")
@click.option("--until", metavar="TIME", help="Only up to then.")
@scope_options
@click.option("-n", "--limit", type=int, default=30, show_default=True, help="How many.")
@click.option("--forget", is_flag=True, help="Delete all that fits, after asking.")
@click.option("-y", "--confirm", "--yes", is_flag=True, help="With --forget: do not ask.")
@json_option
def activity(
    words: tuple[str, ...], limit: int, forget: bool, confirm: bool, as_json: bool, **args: Any
) -> None:
    """List or search captured commands, edits, commits and prompts.

    To record nothing in a project, put a file named .yantrik-off at its top.

    \b
      yantrik activity pip install --project . --since yesterday
    """
    args["query"] = " ".join(words)
    if args["file"]:
        whole = Path(args["file"]).resolve()
        args["project"] = worktree_of(str(whole.parent)) if not args["project"] else args["project"]
        args["file"] = str(whole).removeprefix(f"{args['project']}/")
    if forget:
        _forget(args, confirm=confirm, as_json=as_json)
        return
    result = memory("activity", limit=limit, **args)
    if as_json:
        print_json(result)
    elif not result["events"]:
        empty = "Nothing is captured yet. To hook up a tool: yantrik connect"
        say_nothing_found(result, "No activity fits." if any(args.values()) else empty)
    elif args["file"]:
        for event in result["events"]:
            click.echo(
                paint(
                    "  ".join((*_row(event)[:2], _outcome(event), event["branch"])).rstrip(),
                    bold=True,
                )
            )
            print_diff(event["diff"] or "(no diff was kept)", "  ")
    else:
        print_table(["When", "Who", "Project", "Outcome", "What"], map(_row, result["events"]))
        if more := result["total"] - len(result["events"]):
            click.echo(paint(f"... and {more:,} earlier. To see more: -n", "dim"))


def _forget(args: Json, *, confirm: bool, as_json: bool) -> None:
    result = memory("forget_activity", LONG_WAIT, confirm=confirm, **args)
    events = counted(result["total"], "captured event")
    if not (confirm or as_json) and result["total"]:
        if not sys.stdin.isatty():
            warn(f"This would forget {events}. To go ahead, add --confirm.")
            return
        click.confirm(f"Forget {events} for good?", abort=True)
        result = memory("forget_activity", LONG_WAIT, confirm=True, **args)
    gone = counted(result["forgotten"], "captured event")
    print_result(result, as_json, f"Forgot {gone}. Fixes and memories that came of them stay.")


def _row(event: Json) -> tuple[str, ...]:
    what = excerpt(event["text"])
    if event["kind"] == "commit":
        what = f"{(event['hash'] or '')[:8]} {what}"
    if error := event["error"].partition("\n")[0]:
        what += "" if " exited with status " in error else f"  → {excerpt(error)}"
    return minute(event["at"]), event["writer"], Path(event["project"]).name, _outcome(event), what


def _outcome(event: Json) -> str:
    if event["kind"] in ("edit", "commit"):
        return f"{event['kind']} +{event['added'] or 0} -{event['removed'] or 0}"
    if event["kind"] != "command":
        return str(event["kind"]).replace("_", " ")
    status = {None: "unknown", 0: "ok"}.get(event["status"], f"exit {event['status']}")
    return status if event["seconds"] is None else f"{status}, {event['seconds']:.1f} s"
