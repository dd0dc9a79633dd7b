"""Showing memories, a few lines each."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

import click

from yantrik.contracts.memory.records import cited
from yantrik.host.projects import grounding
from yantrik.surface.wire import Json
from yantrik.terminal.output import paint, plain, warn

INCOGNITO = "Incognito is on, so nothing is read. To end it: yantrik incognito off"

_ALARMING = {"disputed", "stale", "drifted", "superseded", "provisional", "tried, not merged"}
_DIFF_COLOURS = {"+": "green", "-": "red"}
_PREVIEW_CHARACTERS = 600


def mark(trust: float) -> str:
    return "◆" if trust >= 0.8 else "◇" if trust >= 0.5 else "·"


def check_files(memories: Iterable[Json]) -> None:
    """Flag each memory as grounded or drifted. A system service cannot see the person's files."""
    for memory in memories:
        if memory["file"] and not {"grounded", "drifted"}.intersection(memory["flags"]):
            memory["flags"].append(grounding(memory["file"], memory["file_hash"]))


def print_card(memory: Json, *details: str) -> None:
    text = memory["text"]
    if len(text) > _PREVIEW_CHARACTERS and memory["kind"] != "passage":
        text = f"{text[:_PREVIEW_CHARACTERS]}… (the rest: yantrik show {memory['id'][:8]})"
    click.echo(f"{mark(memory['trust'])} {paint(_indented(text), bold=True)}")
    said, happened = memory["at"][:10], memory["event_start"][:10]
    day = said if said == happened else f"{said} (about {happened})"
    facts = paint("  ".join([memory["id"][:8], day, *_origin(memory)]), "dim")
    flags = [paint(flag, "yellow" if flag in _ALARMING else "green") for flag in memory["flags"]]
    if memory["sensitivity"] != "ordinary":
        flags.insert(0, paint(memory["sensitivity"], "cyan"))
    click.echo("  " + "  ".join([facts, *flags]))
    for detail in details:
        click.echo(f"  {paint(_indented(detail), 'dim')}")


def _origin(memory: Json) -> list[str]:
    if not isinstance(place := memory["source"], dict):
        return [memory["kind"], memory["writer"]]
    speaker = {"user": ["you said"], "assistant": ["the assistant said"]}.get(place.get("role", ""))
    return [*(speaker or ()), plain(at_home(cited(place)))]


def at_home(path: str) -> str:
    """Shorten a path in the home folder with ~."""
    home = f"{Path.home()}/"
    return f"~/{path.removeprefix(home)}" if path.startswith(home) else path


def print_diff(diff: str, indent: str) -> None:
    for line in plain(diff).splitlines():
        colour = "dim" if line.startswith("--- ") else _DIFF_COLOURS.get(line[:1], "dim")
        click.echo(indent + paint(line, colour))


def triple_line(triple: Json) -> str:
    source = f"  (from {triple['memory_id'][:8]})" if triple["memory_id"] else ""
    return plain(f"{triple['subject']} → {triple['predicate']} → {triple['object']}{source}")


def say_nothing_found(result: Json, otherwise: str) -> None:
    warn(INCOGNITO if result["incognito"] else otherwise)


def _indented(text: str) -> str:
    lines = text.splitlines()
    if sys.stdout.isatty():
        width = max(shutil.get_terminal_size().columns - 3, 20)
        lines = [part for line in lines for part in textwrap.wrap(line, width) or [""]]
    return "\n  ".join(lines)
