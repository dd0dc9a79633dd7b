"""relate and triples."""

from typing import Any

import click

from yantrik.cli.cards import say_nothing_found, triple_line
from yantrik.cli.connection import memory, scope_options
from yantrik.cli.remember import report
from yantrik.terminal.output import json_option, print_json, warn


@click.command()
@click.argument("subject")
@click.argument("predicate")
@click.argument("object")
@click.option("--from", "memory_id", metavar="ID", help="The memory that it comes from.")
@click.option("--namespace", help="A namespace, if it comes from no memory.")
@json_option
def relate(as_json: bool, **args: Any) -> None:
    """Keep a triple, such as: heron 'depends on' redis."""
    report(memory("relate_entities", **args), as_json)


@click.command()
@click.option("--subject", help="Only with this subject.")
@click.option("--predicate", help="Only with this predicate.")
@click.option("--object", help="Only with this object.")
@click.option("-n", "--limit", type=int, default=200, show_default=True, help="How many.")
@scope_options
@json_option
def triples(as_json: bool, **args: Any) -> None:
    """List triples."""
    result = memory("list_triples", **args)
    if as_json:
        print_json(result)
        return
    for triple in result["triples"]:
        click.echo(triple_line(triple))
    if left := result["total"] - len(result["triples"]):
        warn(f"{left:,} more: raise --limit")
    elif not result["total"]:
        say_nothing_found(
            result, "No triples to list. Add one with: yantrik relate SUBJECT PREDICATE OBJECT"
        )
