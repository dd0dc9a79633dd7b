"""remember and correct."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from yantrik.cli.connection import memory, scope_options
from yantrik.errors import Exit, YantrikError
from yantrik.host.projects import file_hash
from yantrik.host.text import decode
from yantrik.surface.wire import MAX_REQUEST_BYTES, Json
from yantrik.terminal.output import json_option, paint, plain, print_json

_KINDS = "user, note, decision, insight, preference, identity or file_edit"


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--kind", help=f"{_KINDS}.")
@click.option("--type", help="semantic, episodic or procedural.")
@click.option("--domain", help="A subject area, such as work.")
@click.option("--class", "sensitivity", help="health, finance or private, if not obvious.")
@click.option("--importance", type=click.FloatRange(0, 1), help="From 0 to 1.")
@click.option("--at", metavar="TIME", help="When it was said, if not now.")
@scope_options
@click.option("--session", help="The conversation that it belongs to.")
@click.option("--ref", help="Your own reference, shown with the memory.")
@click.option("--supersedes", metavar="ID", help="The memory that it replaces.")
@click.option(
    "--file",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="A file that it describes. Recall then says whether the file has changed.",
)
@click.option("--force", is_flag=True, help="Store it whatever the filter or blocklist says.")
@json_option
def remember(text: tuple[str, ...], file: Path | None, as_json: bool, **args: Any) -> None:
    """Keep a fact. Give - to read it from standard input."""
    if file:
        args |= {"file": str(file), "file_hash": file_hash(str(file))}
        if args["file_hash"] is None:
            raise YantrikError(f"{file} must be an ordinary file of at most 64 MiB.")
    can_force = not args["force"] and "YANTRIK_TOKEN" not in os.environ  # only the person may
    report(memory("remember", text=_read(text), **args), as_json, can_force=can_force)


@click.command()
@click.argument("memory_id", metavar="ID")
@click.argument("text", nargs=-1, required=True)
@click.option("--at", metavar="TIME", help="When the new text became true, if not now.")
@click.option("--typo", is_flag=True, help="The fact is the same: keep its date and triples.")
@json_option
def correct(
    memory_id: str, text: tuple[str, ...], at: str | None, typo: bool, as_json: bool
) -> None:
    """Replace a memory's text, keeping the old one as history."""
    report(memory("correct", id=memory_id, text=_read(text), at=at, typo=typo), as_json)


def report(result: Json, as_json: bool, *, can_force: bool = False) -> None:
    """Say what became of a write. Only a rejection is a failure."""
    short_id, outcome = (result["id"] or "")[:8], result["outcome"]
    heading, colour = {
        "stored": (f"Remembered as {short_id}", "green"),
        "duplicate": (f"Already remembered as {short_id}", "green"),
        "session_only": ("Kept for this session only", "yellow"),
        "rejected": ("Not kept", "red"),
    }[outcome]
    if as_json:
        print_json(result)
    else:
        click.echo(f"{paint(heading, colour)}. {plain(result['reason'])}")
        if can_force and not short_id and "Incognito" not in result["reason"]:
            click.echo("To store it anyway, add --force.")
    if outcome == "rejected":
        sys.exit(Exit.FAILED)


def _read(words: tuple[str, ...]) -> str:
    if words != ("-",):
        return " ".join(words)
    # Enough to be refused for its size, and no more, however much is piped in.
    return decode(sys.stdin.buffer.read(MAX_REQUEST_BYTES // 7))
