"""consolidate: have the model merge related memories, see what it did, and undo it."""

from contextlib import suppress

import click

from yantrik.cli.connection import ask, connect, memory
from yantrik.cli.model_choice import overrides
from yantrik.errors import YantrikError
from yantrik.host.zones import local_zone_name
from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, excerpt, json_option, minute, paint, print_json, warn

_MEANINGS = {"held": "waits for your review", "not applied": "not applied"}


@click.command()
@click.option(
    "--limit",
    type=click.IntRange(1, 500),
    default=20,
    show_default=True,
    help="How many pairs to judge.",
)
@click.option("--dry-run", is_flag=True, help="Show the verdicts, and change nothing.")
@click.option("--log", "show_log", is_flag=True, help="List the earlier steps, newest first.")
@click.option("--undo", metavar="ID", help="Take back one step.")
@click.option("--scheduled", is_flag=True, help="For timers: skip an unfit model; print no memory.")
@json_option
def consolidate(
    limit: int, dry_run: bool, show_log: bool, undo: str | None, scheduled: bool, as_json: bool
) -> None:
    """Have the language model merge and update related memories.

    It judges each pair as update, merge or distinct. Recall then leaves out the side that lost.
    A confirmed memory changes only if you agree, in `yantrik review`; and so do your own words,
    if the other side is an agent's.
    """
    if sum((dry_run, show_log, undo is not None, scheduled)) > 1:
        raise click.UsageError("Give only one of --dry-run, --log, --undo and --scheduled.")
    if undo is not None:
        result, report = memory("undo_consolidation", id=undo), _report_undoing
    elif show_log:
        result, report = memory("consolidations", limit=limit), _report_log
    else:
        wanted = {"limit": limit, "dry_run": dry_run, "scheduled": scheduled}
        result, report = _run(wanted, quiet=as_json or scheduled), _report_pass
    print_json(result) if as_json else report(result)


def _run(wanted: Json, *, quiet: bool) -> Json:
    choice = {"llm": overrides(), "zone": local_zone_name()}
    turn, seen = ask("shell", "consolidate", wait=False, **wanted, **choice)["turn"], 0
    try:
        with connect("shell") as shell:
            while True:
                news = shell.act("follow", turn=turn, after=seen, seconds=5)
                seen += len(news["events"])
                for step in [] if quiet else news["events"]:
                    _print_step(step, step["text"] if step["verdict"] == "merge" else None)
                if news["done"]:
                    return {name: news["result"][name] for name in ("steps", "more", "skipped")}
    except KeyboardInterrupt:
        with suppress(YantrikError):  # it has ended by itself
            ask("shell", "stop", turn=turn)
        raise


def _report_pass(result: Json) -> None:
    outcomes = [step["outcome"] for step in result["steps"]]
    if result["skipped"] or not outcomes:
        click.echo(paint(result["skipped"] or "No related memories wait for a verdict."))
        return
    counts = ", ".join(f"{outcomes.count(name)} {name}" for name in dict.fromkeys(outcomes))
    click.echo(f"Judged {counted(len(outcomes), 'pair')}: {counts}.")
    for applies, hint in (
        ("applied" in outcomes, "To take a step back: yantrik consolidate --undo ID"),
        ("held" in outcomes, "Settle the held ones with: yantrik review"),
        (set(outcomes) == {"unusable"}, "A larger model would do better: yantrik setup"),
        (result["more"], "More pairs may wait. Run it again, or raise --limit."),
    ):
        if applies:
            click.echo(hint)


def _report_log(result: Json) -> None:
    if not result["steps"]:
        warn("Nothing has been consolidated yet.")
    for step in result["steps"]:
        _print_step(step, step["merged"] and step["merged"]["text"])


def _report_undoing(result: Json) -> None:
    restored = counted(len(result["restored"]), "memory is", "memories are")
    click.echo(f"Undid {result['id'][:8]}. {restored} current again.")


def _print_step(step: Json, merged: str | None) -> None:
    if step["outcome"] == "unusable":
        head = [paint("unchanged", "yellow"), step["reason"]]
    else:
        meaning = "undone" if step.get("undone") else _MEANINGS.get(step["outcome"], "")
        verdict = paint(step["verdict"], bold=True)
        head = [(step["id"] or "")[:8], minute(step.get("at")), verdict, meaning]
    click.echo("  ".join(filter(None, head)))
    _print_side("older", step["a"]["text"], step["a"]["writer"])
    _print_side("newer", step["b"]["text"], step["b"]["writer"])
    if merged:
        _print_side("into", merged)
    click.echo()


def _print_side(label: str, text: str, writer: str = "person") -> None:
    origin = "" if writer == "person" else paint(f"  from {writer}", "dim")
    click.echo(f"  {paint(label.ljust(5), 'dim')}  {paint(excerpt(text))}{origin}")
