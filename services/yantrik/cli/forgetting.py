"""forget and forgotten."""

import os
import sys

import click

from yantrik.cli.cards import triple_line
from yantrik.cli.connection import LONG_WAIT, ask, memory
from yantrik.cli.output import counted, json_option, minute, paint, plain, print_json, warn
from yantrik.cli.purge import tally
from yantrik.cli.tables import print_table
from yantrik.errors import Exit, YantrikError
from yantrik.host.paths import locate
from yantrik.surface.wire import Json

_PREVIEW_CHARACTERS = 160
_PURGE_FOLLOWS = "It leaves the files' bytes within a minute, or now with: yantrik purge"


@click.command()
@click.argument("memory_id", metavar="[ID]", required=False)
@click.option("--topic", help="Forget all that is about this, after a preview.")
@click.option("-y", "--confirm", "--yes", is_flag=True, help="With --topic: do not ask.")
@click.option("--keep", metavar="ID", multiple=True, help="With --topic: spare this match.")
@click.option(
    "--closeness",
    type=click.FloatRange(0.2, 1),
    help="With --topic: how close in meaning counts. Default 0.45; 1 is by words only.",
)
@click.option("--subject", help="Forget the triples with this subject.")
@click.option("--predicate", help="Forget the triples with this predicate.")
@click.option("--object", help="Forget the triples with this object.")
@json_option
def forget(
    memory_id: str | None,
    topic: str | None,
    confirm: bool,
    keep: tuple[str, ...],
    closeness: float | None,
    as_json: bool,
    **parts: str | None,
) -> None:
    """Delete a memory with its revisions, a topic, or some triples."""
    if [memory_id is not None, topic is not None, any(parts.values())].count(True) != 1:
        raise click.UsageError(
            "Give a memory's id, or --topic, or --subject, --predicate or --object."
        )
    if topic is not None:
        args = {"topic": topic, "keep": list(keep), "closeness": closeness}
        _forget_topic(args, confirm=confirm, as_json=as_json)
        return
    if keep or closeness:
        raise click.UsageError("--keep and --closeness go with --topic.")
    if memory_id is not None:
        drop_memory(memory_id, as_json=as_json)
        return
    result = memory("forget_triples", **parts)
    _report(result, counted(result["forgotten"], "triple"), as_json=as_json)
    if not result["forgotten"]:
        sys.exit(Exit.NOT_FOUND)


@click.command()
@click.argument("text", nargs=-1)
@click.option("--lift", metavar="ID", help="Let agents and imports bring that back.")
@json_option
def forgotten(text: tuple[str, ...], lift: str | None, as_json: bool) -> None:
    """List or lift the tombstones that keep forgotten things out.

    They hold no text. Give TEXT to see which of them would stop it.
    """
    if lift is not None:
        result = memory("lift_tombstone", id=lift)
    else:
        result = memory("list_forgotten", text=" ".join(text) or None)
    if as_json:
        print_json(result)
    elif lift is not None:
        click.echo(f"Lifted {result['lifted'][:8]}. Agents and imports may bring that back.")
    elif stones := result["tombstones"]:
        rows = [
            (s["id"][:8], minute(s["at"]), s["who"], s["subject"], s["records"]) for s in stones
        ]
        print_table(["Id", "When", "Who", "Forgot", "Records"], rows)
        click.echo(paint("\nTo lift one: yantrik forgotten --lift ID", "dim"))
    else:
        warn("No tombstone stops that." if text else "Nothing is forgotten.")


def drop_memory(memory_id: str, *, as_json: bool) -> None:
    result = memory("forget_memory", id=memory_id)
    what = counted(result["forgotten"], "memory", "memories and revisions")
    _report(result, what, as_json=as_json)


def _report(result: Json, what: str, *, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        click.echo(f"Forgot {what}. {_PURGE_FOLLOWS * bool(result['forgotten'])}".strip())
    for warning in result.get("warnings", ()):
        warn(warning)


def _forget_topic(args: Json, *, confirm: bool, as_json: bool) -> None:
    if not confirm:
        if as_json:
            print_json(memory("forget_topic", **args))
            return
        seen = preview_topic(args)
        if not sys.stdin.isatty():
            warn("Nothing was forgotten. To go ahead, add --confirm.")
            return
        click.confirm("Forget this topic for good, and keep it out from now on?", abort=True)
        args = args | {"seen": seen}
    drop_topic(args, as_json=as_json)


def preview_topic(args: Json) -> str:
    """Show what would go. Returns its fingerprint, which as `seen` forgets only that."""
    preview = memory("forget_topic", **args)
    _print_preview(preview)
    if also := _brains_part(args["topic"]):
        click.echo(paint(f"\nThe brain would forget {also}.", bold=True))
    return str(preview["fingerprint"])


def drop_topic(args: Json, *, as_json: bool) -> None:
    also = "" if as_json else _brains_part(args["topic"])
    result = memory("forget_topic", LONG_WAIT, confirm=True, **args)
    if as_json:
        print_json(result)
    else:
        gone = _tally(result)
        click.echo(f"Forgot {gone}. The topic is kept out from now on; see: yantrik forgotten")
        click.echo(f"The brain forgot {also}.\n" * bool(also) + _PURGE_FOLLOWS)
    for warning in result["warnings"]:
        warn(warning)


def _print_preview(preview: Json) -> None:
    click.echo(paint(f"This would forget {_tally(preview)}.", bold=True))
    if preview["matches"]:
        print_table(["Id", "Said", "Match", "Text"], map(_row, preview["matches"]))
    if more := preview["total"] - len(preview["matches"]):
        click.echo(f"... and {more:,} more.")
    for triple in preview["matching_triples"]:
        click.echo(triple_line(triple))
    if preview["near"]:
        click.echo(paint("\nThese would stay. To take them in, lower --closeness.", bold=True))
        print_table([""] * 4, map(_row, preview["near"]))


def _brains_part(topic: str) -> str:
    if "YANTRIK_TOKEN" in os.environ or not locate().has_run("brain"):
        return ""
    try:
        return tally(ask("brain", "about_topic", topic=topic)["counts"])
    except YantrikError as error:  # which must not stand in the way of forgetting
        warn(f"Reminders and notices with these words go too, uncounted. {error}")
        return ""


def _row(match: Json) -> tuple[str, ...]:
    text = " ".join(plain(match["text"] or "(not this mind's to recall)").split())
    text = text if len(text) <= _PREVIEW_CHARACTERS else f"{text[:_PREVIEW_CHARACTERS]}…"
    return match["id"][:8], match["at"][:10], match["why"], text


def _tally(result: Json) -> str:
    return " and ".join(
        filter(None, [counted(result["total"], "memory", "memories"), tally(result)])
    )
