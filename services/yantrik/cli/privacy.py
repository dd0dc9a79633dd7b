"""incognito and audit."""

from typing import Any

import click

from yantrik.cli.connection import memory
from yantrik.cli.output import json_option, print_json, warn
from yantrik.cli.tables import print_table


@click.command()
@click.argument("switch", type=click.Choice(["on", "off"], case_sensitive=False), required=False)
@json_option
def incognito(switch: str | None, as_json: bool) -> None:
    """Stop or resume all reading and recording of memory."""
    result = memory("incognito", on=switch and switch == "on")
    if as_json:
        print_json(result)
    elif result["incognito"]:
        click.echo("Incognito is on: nothing is read or kept until `yantrik incognito off`.")
    else:
        click.echo("Incognito is off.")


@click.command()
@click.option("-n", "--limit", type=int, default=50, show_default=True, help="How many entries.")
@click.option("--id", help="Only about this id.")
@click.option("--who", help="Only by this caller.")
@json_option
def audit(as_json: bool, **args: Any) -> None:
    """Show every change and who made it, newest first."""
    result = memory("audit", **args)
    if as_json:
        print_json(result)
    elif not result["entries"]:
        warn("The audit log has no such entries.")
    else:
        rows = [
            (
                e["at"][:19].replace("T", " "),
                e["who"],
                e["action"],
                (e["id"] or "")[:8],
                e["outcome"],
            )
            for e in result["entries"]
        ]
        print_table(["When", "Who", "Action", "Id", "Outcome"], rows)
