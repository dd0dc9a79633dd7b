"""forget and forgotten."""

import sys
from collections.abc import Callable

import click

from yantrik.cli import plans
from yantrik.cli.connection import memory
from yantrik.cli.purge import short_text, tally
from yantrik.cli.tables import print_table
from yantrik.errors import Exit
from yantrik.surface.wire import Json
from yantrik.terminal.output import (
    counted,
    json_option,
    minute,
    paint,
    print_json,
    print_result,
    warn,
)

_PURGE_FOLLOWS = "It leaves the files' bytes within a minute, or now with: yantrik purge"
_MOST_OFFERED = 10


@click.command()
@click.argument("memory_id", metavar="[ID]", required=False)
@click.option("--topic", help="Forget all that is about this, after a preview.")
@click.option("-y", "--confirm", "--yes", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="Only show what would go, and what would stay.")
@click.option("--keep", metavar="ID", multiple=True, help="Spare this match or copy.")
@click.option("--also", metavar="ID", multiple=True, help="Forget this memory too.")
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
    dry_run: bool,
    keep: tuple[str, ...],
    also: tuple[str, ...],
    closeness: float | None,
    as_json: bool,
    **parts: str | None,
) -> None:
    """Delete a memory with its revisions and copies, a topic, or some triples."""
    if [memory_id is not None, topic is not None, any(parts.values())].count(True) != 1:
        raise click.UsageError(
            "Give a memory's id, or --topic, or --subject, --predicate or --object."
        )
    if closeness and topic is None:
        raise click.UsageError("--closeness goes with --topic.")
    if any(parts.values()):
        if keep or also or dry_run:
            raise click.UsageError("--keep, --also and --dry-run go with an id or --topic.")
        _forget_triples(parts, as_json=as_json)
        return
    args: Json = {"id": memory_id} if topic is None else {"topic": topic, "closeness": closeness}
    args |= {"keep": list(keep), "also": list(also)}
    at_terminal = sys.stdin.isatty() and (topic is not None or sys.stdout.isatty()) and not as_json
    if at_terminal and not (confirm or dry_run):
        forget_after_asking(args, _confirm_or_abort, only_if_more=topic is None)
    elif not dry_run and (confirm or topic is None):
        forget_now(args, as_json=as_json)
    elif as_json:
        print_json(plans.preview(args))
    else:
        plans.show(plans.preview(args))
        warn("Nothing was forgotten." + ("" if dry_run else " To go ahead, add --confirm."))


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
    elif found := result["tombstones"]:
        rows = [(t["id"][:8], minute(t["at"]), t["who"], t["subject"], t["records"]) for t in found]
        print_table(["Id", "When", "Who", "Forgot", "Records"], rows)
        click.echo(paint("\nTo lift one: yantrik forgotten --lift ID", "dim"))
    else:
        warn("No tombstone stops that." if text else "Nothing is forgotten.")


def forget_after_asking(
    args: Json, agrees: Callable[[str], bool], *, only_if_more: bool = False
) -> None:
    """Show the plan and ask. With `only_if_more`, skip both if only the memory's revisions go."""
    plan = plans.preview(args)
    if _touches_more(plan) or not only_if_more:
        plans.show(plan)
        if also := _offer(plan):
            args = args | {"also": [*args.get("also", ()), *also]}
            plans.show(plan := plans.preview(args))
        about_topic = "Forget this topic for good, and keep it out from now on?"
        if not agrees(about_topic if "topic" in args else "Forget it for good?"):
            return
    forget_now(args | {"seen": plan["fingerprint"]}, as_json=False)


def forget_now(args: Json, *, as_json: bool) -> None:
    """Forget the `id` or `topic` in `args` without asking, and print what went."""
    result = plans.carry_out(args)
    if as_json:
        print_json(result)
        for warning in result["warnings"]:
            warn(warning)
        return
    if "topic" in args:
        kept_out = "The topic is kept out from now on; see: yantrik forgotten"
        click.echo(f"Forgot {plans.extent(result)}. {kept_out}")
    else:
        memories = result["forgotten"] - result["passages"]
        parts = [counted(memories, "memory", "memories and revisions")] * bool(memories)
        what = " and ".join(parts + plans.passages(result)) or "nothing"
        copies = f", with {counted(result['copies'], 'copy', 'copies')} filed elsewhere"
        click.echo(f"Forgot {what}{copies if result['copies'] else ''}.")
        if more := plans.others(result):
            click.echo(f"With that went {more}.")
    if result["brain"]:
        click.echo(f"The brain forgot {tally(result['brain'])}.")
    click.echo(_PURGE_FOLLOWS)
    plans.show_what_stays(result)


def _touches_more(plan: Json) -> bool:
    own = all(match["why"].split()[0] in ("chosen", "revision") for match in plan["matches"])
    return not own or any(plan[part] for part in ("others", "reminders", "returns", "stays"))


def _offer(plan: Json) -> list[str]:
    """Ask about each memory that would come back, or stay although it holds the text."""
    offered = [*plan["returns"], *(stay for stay in plan["stays"] if stay["kind"] == "memory")]
    questions = {one["id"]: f'Also forget "{short_text(one["text"])}"?' for one in offered}
    asking = sys.stdin.isatty() and len(questions) <= _MOST_OFFERED
    return [name for name, question in questions.items() if asking and click.confirm(question)]


def _confirm_or_abort(question: str) -> bool:
    return click.confirm(question, abort=True)


def _forget_triples(parts: Json, *, as_json: bool) -> None:
    result = memory("forget_triples", **parts)
    follows = f" {_PURGE_FOLLOWS}" if result["forgotten"] else ""
    print_result(result, as_json, f"Forgot {counted(result['forgotten'], 'triple')}.{follows}")
    if not result["forgotten"]:
        sys.exit(Exit.NOT_FOUND)
