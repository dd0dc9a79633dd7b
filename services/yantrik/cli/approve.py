"""approve: the person's answer to what minds have asked for."""

import json
import sys
import termios

import click

from yantrik.cli.connection import ask
from yantrik.surface.client import RemoteError
from yantrik.surface.wire import Json
from yantrik.terminal.output import json_option, paint, print_json, warn

_GRADE_COLOURS = {"sensitive": "yellow", "dangerous": "red"}


@click.command()
@click.argument("request_id", metavar="[ID]", required=False)
@click.option("--decline", is_flag=True, help="Refuse request ID, or take back its approval.")
@click.option("--list", "only_list", is_flag=True, help="Show what is waiting, and ask nothing.")
@click.option("-y", "--yes", is_flag=True, help="With ID: do not ask first.")
@json_option
def approve(
    request_id: str | None, decline: bool, only_list: bool, yes: bool, as_json: bool
) -> None:
    """Let an agent make one sensitive or dangerous call.

    In a terminal it shows each waiting call and asks. In a script, give the ID.
    """
    if request_id is None and (decline or yes):
        raise click.UsageError("Give the request's ID. See them with: yantrik approve --list")
    asks = sys.stdin.isatty() and not (only_list or yes or decline or as_json)
    waiting = ask("shell", "approvals")["approvals"]
    named = [request for request in waiting if request["id"] == request_id]
    if request_id is None and as_json:
        print_json({"approvals": waiting})
    elif request_id is None or only_list or (named and asks):
        go_through(waiting if request_id is None else named, asks=asks)
    elif as_json:
        print_json(ask("shell", "decline" if decline else "approve", id=request_id))
    else:
        click.echo(card(ask("shell", "decline" if decline else "approve", id=request_id)))
        click.echo("Declined." if decline else "Approved, for this one call.")


def go_through(waiting: list[Json], *, asks: bool) -> None:
    if not waiting:
        click.echo("Nothing waits for approval.")
    for request in waiting:
        if asks:
            ask_about(request)
        else:
            click.echo(card(request))


def ask_about(request: Json) -> None:
    click.echo(card(request), err=True)
    termios.tcflush(sys.stdin, termios.TCIFLUSH)  # a key that was typed ahead must not answer
    allowed = click.confirm(f"Allow it, once? ({request['seconds_left']} s left)", err=True)
    try:
        ask("shell", "approve" if allowed else "decline", id=request["id"])
    except RemoteError as error:  # it expired, or was answered elsewhere
        warn(str(error))


def card(request: Json) -> str:
    grade = paint(request["grade"], _GRADE_COLOURS.get(request["grade"]))
    what = paint(f"{request['app']}.{request['action']}", bold=True)
    head = f"{paint(request['mind'], bold=True)} asks for {what} ({grade}, {request['id']})"
    given = {name: value for name, value in request["args"].items() if value is not None}
    # The longest go first, so that none can push the others off the screen.
    shown = sorted((f"  {name}: {_exact(value)}" for name, value in given.items()), key=len)
    return "\n".join([head, *reversed(shown)])


def _exact(value: object) -> str:
    """Escape unprintable characters, so that the person sees exactly what they approve."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
