"""An urge in words, for a terminal. It imports little, since the prompt waits for it."""

import os
import sys
from typing import Any

import click

from yantrik.cli.connection import ask
from yantrik.host.zones import local_zone_name
from yantrik.surface.wire import Json
from yantrik.terminal.output import minute, paint, plain, print_json

_ID_CHARACTERS = 6


def ask_brain(action: str, /, **args: Any) -> Json:
    """Run an action of the brain in this shell's time zone."""
    return ask("brain", action, zone=local_zone_name(), **args)


def mark_shown(urges: list[Json], *, present: bool = True) -> None:
    """Tell the brain that these were shown. Call it after printing them, so that none is lost."""
    ask_brain("mark_shown", ids=[urge["id"] for urge in urges], present=present)


def short_id(urge: Json) -> str:
    return str(urge["id"][:_ID_CHARACTERS])


def is_reminder(urge: Json) -> bool:
    return bool(urge["signal"] == "reminder")


def card(urge: Json) -> str:
    label = "Critical: " if urge["critical"] else "Reminder: " if is_reminder(urge) else ""
    colour = "red" if urge["critical"] else "cyan" if label else "yellow"
    notes = [short_id(urge), urge["source"], minute(urge["due"] or urge["at"])[5:]]
    if urge["status"] != "open":
        notes.append(urge["status"])
    head = f"{paint('◆', colour)} {paint(label + urge['text'], bold=True)}"
    lines = [
        f"{head}  {paint(', '.join(notes), 'dim')}",
        plain(urge["why"]),
        *(paint(f"> {detail}", "dim") for detail in urge["details"]),
        plain(urge["todo"]),
    ]
    return "\n  ".join(filter(None, lines))


def cards(urges: list[Json], more: int = 0) -> str:
    """Return the urges' cards, with a hint on how to answer them."""
    which = short_id(urges[0]) if len(urges) == 1 else "ID"
    verbs = "dismiss|snooze" if all(map(is_reminder, urges)) else "accept|dismiss|snooze|why"
    hint = f"{more} more: yantrik brain" if more else f"yantrik brain {verbs} {which}"
    return "\n".join([*map(card, urges), paint(hint, "dim")])


def print_inbox(result: Json, as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    click.echo(cards(result["urges"]) if result["urges"] else "Nothing needs you.")
    if result["incognito"]:
        click.echo("Incognito is on, so only reminders and critical notices show.")
    # A script or an agent that reads the inbox has shown the person nothing.
    if sys.stdout.isatty() and "YANTRIK_TOKEN" not in os.environ:
        mark_shown(result["urges"])
