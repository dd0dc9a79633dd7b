"""The part of `yantrik review` for the person's recent decisions, and for undoing them."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from yantrik.cli.cards import INCOGNITO
from yantrik.cli.connection import LONG_WAIT, memory
from yantrik.errors import Exit
from yantrik.host.machine_notes import replace_notes
from yantrik.surface.wire import Json, NotFound, Refusal
from yantrik.terminal.output import paint, plain, print_json, print_result, warn

_LISTED = 200
_LAST = "last"


def with_undo(done: str, result: Json) -> str:
    """Add to a message how to take its decision back."""
    decision = result.get("decision")
    return f"{done}\nTo undo: yantrik review --undo {decision[:8]}" if decision else done


def show(as_json: bool) -> None:
    found = memory("decisions", limit=_LISTED)
    if as_json:
        print_json(found)
        return
    if not found["decisions"]:
        click.echo(INCOGNITO if found["incognito"] else "Nothing has been decided yet.")
    for one in reversed(found["decisions"]):
        head = paint(f"{one['id'][:8]}  {one['at'][:16].replace('T', ' ')}", "dim")
        click.echo(f"{head}  {plain(one['title'])}")
        for item in one["memories"]:
            text = plain(" ".join(item["text"].split()))
            click.echo(f"          {paint(f'was: {text}', 'dim') if item['replaced'] else text}")
        if more := one["total"] - len(one["memories"]):
            click.echo(f"          and {more:,} more")
    if found["total"] > _LISTED:
        warn(f"These are the last {_LISTED} of {found['total']:,}. The console lists them all.")


def undo(given: Sequence[str], as_json: bool) -> None:
    ids = [_last() if one == _LAST else one for one in given]
    if len(ids) == 1 and (earlier := memory("replaced_notes", id=ids[0]))["text"] is not None:
        replace_notes(Path(earlier["file"]), earlier["text"])
    result = memory("undo", LONG_WAIT, ids=ids)
    print_result(result, as_json, f"Undid {', '.join(one[:8] for one in result['undone'])}.")
    for one in result["refused"]:
        warn(f"{one['id'][:8]}: {one['reason']}")
    if result["refused"]:
        sys.exit(Exit.FAILED)


def _last() -> str:
    found = memory("decisions", limit=1)
    if not found["decisions"]:
        raise Refusal(INCOGNITO) if found["incognito"] else NotFound("There is nothing to undo.")
    return str(found["decisions"][0]["id"])
