"""incognito, classify and audit."""

import re
from datetime import datetime
from typing import Any

import click

from yantrik.cli.connection import ask, memory
from yantrik.cli.tables import print_table
from yantrik.host.paths import locate
from yantrik.host.zones import local_zone_name
from yantrik.surface.client import Unavailable
from yantrik.surface.wire import Json
from yantrik.terminal.output import json_option, print_json, print_result, warn


@click.command()
@click.argument("switch", type=click.Choice(["on", "off"], case_sensitive=False), required=False)
@json_option
def incognito(switch: str | None, as_json: bool) -> None:
    """Stop or resume all reading and recording of memory."""
    result = memory("incognito", on=switch and switch == "on")
    on = "Incognito is on: nothing is read or kept until `yantrik incognito off`."
    print_result(result, as_json, on if result["incognito"] else "Incognito is off.")


@click.command()
@click.argument("memory_id", metavar="ID")
@click.argument("sensitivity", metavar="CLASS")
@json_option
def classify(memory_id: str, sensitivity: str, as_json: bool) -> None:
    """Set a memory's class, and so the grant that recalling it needs.

    CLASS is ordinary, health, finance or private. Join several with +, as in health+private.
    """
    result = memory("set_sensitivity", id=memory_id, sensitivity=sensitivity)
    print_result(result, as_json, f"{result['id'][:8]} is now classed {result['sensitivity']}.")


@click.command()
@click.option("-n", "--limit", type=int, default=50, show_default=True, help="How many entries.")
@click.option("--id", help="Only about this id.")
@click.option("--who", help="Only by this caller.")
@click.option("--all", "allowed", is_flag=True, help="Also each call that a mind was allowed.")
@json_option
def audit(allowed: bool, as_json: bool, **args: Any) -> None:
    """Show every change and refusal and who made it, newest first."""
    entries = memory("audit", **args)["entries"]
    for service, owner, more in (
        ("grants", "arbiter", {"allowed": allowed}),
        ("vault", "vault", {}),
        *((name, name, {}) for name in ("brain", "shell") if locate().has_run(name)),
    ):
        try:
            entries += ask(service, "audit", zone=local_zone_name(), **more, **args)["entries"]
        except Unavailable as error:
            warn(f"The {owner}'s entries are missing. {error}")
    entries.sort(key=lambda entry: datetime.fromisoformat(entry["at"]), reverse=True)
    result = {"entries": entries[: args["limit"]]}
    if as_json:
        print_json(result)
    elif not result["entries"]:
        warn("The audit log has no such entries.")
    else:
        print_table(["When", "Who", "Action", "Id", "Outcome"], map(_row, result["entries"]))


def _row(entry: Json) -> tuple[str, ...]:
    name = entry["id"] or ""
    if re.fullmatch("[0-9a-f]{16}", name):  # an id, and not the name of a mind or a backup
        name = name[:8]
    return entry["at"][:19].replace("T", " "), entry["who"], entry["action"], name, entry["outcome"]
