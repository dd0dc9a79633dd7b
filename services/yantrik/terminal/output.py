"""Printing for people and for programs, and the one handler of expected errors."""

import io
import json
import os
import re
import sys
from typing import Any

import click

from yantrik.errors import Exit, YantrikError, cause_and_fix

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def run(command: click.Command) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a terminal may not have every character
    try:
        command.main()
    except YantrikError as error:
        complain(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        complain(f"{error.filename}: {cause_and_fix(error)}" if error.filename else f"{error}.")
        sys.exit(Exit.FAILED)


def print_json(result: Any) -> None:
    click.echo(json.dumps(result, indent=2))


def print_result(result: Any, as_json: bool, message: str) -> None:
    """Print the result for --json, and otherwise the message."""
    click.echo(json.dumps(result, indent=2) if as_json else plain(message))


def excerpt(text: str, limit: int = 200) -> str:
    """Return the text on one line, cut to `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else f"{line[:limit]}…"


def plain(text: object) -> str:
    """Replace control characters, so that the text cannot drive the terminal."""
    return _UNPRINTABLE.sub("\ufffd", str(text))


def paint(text: object, colour: str | None = None, *, bold: bool = False) -> str:
    """Colour the text. click.echo removes the colours when it is not writing to a terminal."""
    if os.environ.get("NO_COLOR") or not (colour or bold):
        return plain(text)
    if colour == "dim":
        return click.style(plain(text), dim=True)
    return click.style(plain(text), fg=colour, bold=bold or None)


def warn(message: str) -> None:
    click.echo(paint(message, "yellow"), err=True)


def complain(message: str) -> None:
    click.echo(f"{paint('Error:', 'red', bold=True)} {plain(message)}", err=True)


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def minute(iso: str | None) -> str:
    return iso[:16].replace("T", " ") if iso else ""
