"""Looking into the brain, and feeding it."""

import math
from collections.abc import Iterator

import click

from yantrik.cli.brain.answers import only_open, quiet_line
from yantrik.cli.brain.charts import print_levels
from yantrik.cli.brain.notices import ask_brain, card, print_inbox
from yantrik.cli.tables import print_table
from yantrik.errors import YantrikError
from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, json_option, minute, plain, print_json


@click.command()
@click.argument("urge_id", metavar="[ID]", required=False)
@json_option
def why(urge_id: str | None, as_json: bool) -> None:
    """Show why a notice came, and all that the probes found."""
    result = ask_brain("why_urge", id=urge_id or only_open())
    if as_json:
        print_json(result)
        return
    click.echo(card(result | {"details": []}))
    if "entity" in result:
        click.echo()
        print_table([""] * 2, list(_reasons(result, result["entity"])))


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show the threshold, the drives and how each source stands."""
    result = ask_brain("brain_status")
    if as_json:
        print_json(result)
        return
    print_levels(result)
    if "sources" in result:
        click.echo()
        print_table(["Source", "State", "Threshold", ""], list(map(_source_row, result["sources"])))
        click.echo(f"\n{quiet_line(result['quiet_hours'])}")
        if result["incognito"]:
            click.echo("Incognito is on, so only the disks and the battery are read.")
        if until := result["snoozed_until"]:
            click.echo(f"Ordinary notices are snoozed until {minute(until)}.")


@click.command()
@json_option
def entities(as_json: bool) -> None:
    """List what the brain watches, and what it has learned of each."""
    result = ask_brain("entities")
    if as_json:
        print_json(result)
    elif result["entities"]:
        rows = [
            (e["source"], e["entity"], e["metric"], _number(e["value"]), "; ".join(_learned(e)))
            for e in result["entities"]
        ]
        print_table(["Source", "Entity", "Metric", "Now", "Learned"], rows)
    else:
        click.echo("Incognito is on." if result["incognito"] else "It watches nothing yet.")


@click.command(context_settings={"ignore_unknown_options": True})  # so that -5 is a value
@click.argument("source")
@click.argument("entity")
@click.argument("metric")
@click.argument("value", type=float)
@click.option("--at", metavar="TIME", help="When it was measured.")
@json_option
def observe(value: float, as_json: bool, **args: str | None) -> None:
    """Give the brain a measurement of your own.

    \b
      yantrik brain observe backups nas minutes 12
    """
    if not math.isfinite(value):
        raise click.UsageError("VALUE must be a finite number.")
    result = ask_brain("observe", value=value, **args)
    if as_json:
        print_json(result)
    if result["outcome"] == "rejected":
        raise YantrikError(result["reason"])


@click.command()
@json_option
def tick(as_json: bool) -> None:
    """Run one tick now, and show what is open."""
    print_inbox(ask_brain("tick"), as_json)


def _reasons(urge: Json, entity: Json) -> Iterator[tuple[str, str]]:
    yield "Raised", minute(urge["at"])
    yield "Signal", urge["signal"].replace("_", " ")
    score = f"{urge['score']:.2f} (strength {urge['strength']:.2f} × weight {urge['weight']:.2f})"
    bar = "critical, so no threshold applied" if urge["critical"] else f"{urge['threshold']:.2f}"
    yield from (("Score", score), ("Threshold", bar))
    yield from (("Learned", fact) for fact in _learned(entity))
    for probe, tried in entity["probes"].items():
        outcome = "failed" if tried["failed"] else "nothing" if tried["misses"] else "found it"
        found = entity["findings"].get(probe) or [outcome]
        yield from (("" if n else f"Probe: {probe}", line) for n, line in enumerate(found))


def _learned(entity: Json) -> Iterator[str]:
    if baseline := entity["baseline"]:
        yield f"usually {_number(baseline['usual'])} ± {_number(baseline['spread'])}"
    elif entity["samples"]:
        yield f"{counted(entity['samples'], 'sample')}, too few for a baseline"
    if period := entity["every_seconds"]:
        every = f"{period / 3600:.3g} h" if period >= 7200 else f"{period // 60} min"
        yield f"comes every {every}"
    for other in entity["occurs_with"]:
        yield f"came with {other['entity']} {other['times']} times"


def _source_row(source: Json) -> tuple[str, ...]:
    note = source["detail"]
    if source["muted"]:
        note = f"muted until {minute(source['muted_until'])}" if source["muted_until"] else "muted"
    elif source["silent"]:
        note = "silent, since its notices were not wanted"
    return source["name"], source["state"], f"{source['threshold']:.2f}", plain(note)


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
