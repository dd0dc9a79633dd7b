"""list, show and history."""

import json
from datetime import date, timedelta
from itertools import groupby
from typing import Any

import click

from yantrik.cli.cards import check_files, mark, print_card, say_nothing_found, triple_line
from yantrik.cli.connection import memory, scope_options, time_options
from yantrik.cli.tables import print_table
from yantrik.contracts.memory.records import cited
from yantrik.surface.wire import Json
from yantrik.terminal.output import excerpt, json_option, minute, paint, plain, print_json


@click.command("list")
@click.option("-n", "--limit", type=int, default=20, show_default=True, help="How many.")
@click.option("--offset", type=int, default=0, help="Skip this many.")
@click.option("--kind", help="Only this kind.")
@click.option("--domain", help="Only this domain.")
@click.option("--writer", help="Only what this writer wrote.")
@click.option("--class", "sensitivity", help="Only this class, such as health or private.")
@time_options
@scope_options
@json_option
def list_(as_json: bool, **args: Any) -> None:
    """List memories by day, newest first."""
    result = memory("list_memories", **args)
    check_files(result["memories"])
    if as_json:
        print_json(result)
        return
    for day, memories in groupby(result["memories"], key=lambda item: str(item["at"][:10])):
        click.echo(paint(_day_name(day), bold=True))
        print_table([""] * 3, map(_row, memories))
    shown = args["offset"] + len(result["memories"])
    if not result["memories"]:
        say_nothing_found(result, 'No memories to list. Add one with: yantrik remember "..."')
    elif shown < result["total"]:
        click.echo(paint(f"{result['total'] - shown:,} more: add --offset {shown}", "dim"))


@click.command()
@click.argument("memory_id", metavar="ID")
@json_option
def show(memory_id: str, as_json: bool) -> None:
    """Show one memory in full."""
    result = memory("get_memory", id=memory_id)
    check_files([result])
    if as_json:
        print_json(result)
    else:
        print_whole(result)


@click.command()
@click.argument("memory_id", metavar="ID")
@json_option
def history(memory_id: str, as_json: bool) -> None:
    """Show a memory's revisions, oldest first."""
    result = memory("history", id=memory_id)
    if as_json:
        print_json(result)
    else:
        print_revisions(result["revisions"])


def print_whole(item: Json) -> None:
    click.echo(f"{paint(item['text'], bold=True)}\n")
    happened = f"{minute(item['event_start'])} to {minute(item['event_end'])}"
    fields = {
        "id": item["id"],
        "trust": f"{mark(item['trust'])} {item['trust']:.2f}",
        "flags": ", ".join(item["flags"]),
        "disputed by": ", ".join(item["disputed_by"]),
        "kind": f"{item['kind']} ({item['type']}, importance {item['importance']:g})",
        "class": item["sensitivity"],
        **{name: item[name] for name in ("writer", "domain", "namespace", "project")},
        **{name: item[name] for name in ("session", "ref", "file", "subtype")},
        "source": cited(item["source"]) if isinstance(item["source"], dict) else item["source"],
        "drawn from": item["drawn_from"],
        "metadata": item["metadata"] and json.dumps(item["metadata"], ensure_ascii=False),
        "said": minute(item["at"]),
        "said again": minute(item["restated_at"]),
        "happened": item["event_start"] != item["event_end"] and happened,
        "recorded": minute(item["recorded_at"]),
        "true until": minute(item["valid_until"]),
        "superseded by": item["superseded_by"],
        "confirmed": minute(item["confirmed_at"]),
        "used": item["uses"] and f"{item['uses']}×, last on {minute(item['used_at'])}",
        "triples": "\n".join(map(triple_line, item["triples"])),
    }
    print_table(["", ""], [field for field in fields.items() if field[1]])


def print_revisions(revisions: list[Json]) -> None:
    for item in revisions:
        span = f"true from {minute(item['at'])}, and current"
        if item["superseded_at"]:
            span = f"true from {minute(item['at'])} to {minute(item['valid_until'])}"
        replaced = f", replaced {minute(item['superseded_at'])}" if item["superseded_at"] else ""
        print_card(item, span, f"recorded {minute(item['recorded_at'])}{replaced}")


def _day_name(day: str) -> str:
    today = date.today()  # noqa: DTZ011 - this shell's own day is the one meant
    return {str(today): "Today", str(today - timedelta(days=1)): "Yesterday"}.get(day, day)


def _row(item: Json) -> list[str]:
    text = excerpt(plain(item["text"]))
    flags = f"  [{', '.join(item['flags'])}]" if item["flags"] else ""
    return [f"{mark(item['trust'])} {item['id'][:8]}", item["at"][11:16], text + flags]
