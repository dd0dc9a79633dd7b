"""yantrik fix: what was tried against an error, and what came of it."""

import sys
from typing import Any

import click

from yantrik.cli.cards import print_diff, say_nothing_found
from yantrik.cli.connection import memory, scope_options
from yantrik.errors import Exit
from yantrik.host.text import decode
from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, json_option, paint, plain, print_json, print_result

_HEADINGS = {
    "worked": ("Worked", "✓", "green"),
    "did_not_work": ("Did not work", "✗", "red"),
    "unverified": ("Unverified", "?", "yellow"),
}
_END_BYTES = 64 << 10  # of each end of a long output

_all_projects = click.option(
    "-a", "--all-projects", is_flag=True, help="Also other projects' fixes, labelled."
)
_limit = click.option("-n", "--limit", type=int, help="How many of each sort.  [default: 10]")


class _FindsByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, *ctx.help_option_names):
            args = ["find", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_FindsByDefault, subcommand_metavar="[ERROR | COMMAND ...]")
def fix() -> None:
    """Look up what worked against an error, and what did not.

    \b
      yantrik fix "No module named 'yaml'"
      make 2>&1 | yantrik fix
    """


@fix.command()
@click.argument("error", nargs=-1)
@_all_projects
@_limit
@scope_options
@json_option
def find(error: tuple[str, ...], as_json: bool, **args: Any) -> None:
    """Look up an error, or the output on standard input. This is the default."""
    if not error and sys.stdin.isatty():
        raise click.UsageError("Give the error, or pipe the output in. Or see: yantrik fix list")
    result = memory("find_fix", error=_error(" ".join(error) or "-"), **_with_project(args))
    _show(result, args, as_json, "Nothing is known about that error.")


@fix.command("list")
@_all_projects
@_limit
@scope_options
@json_option
def list_(as_json: bool, **args: Any) -> None:
    """List this project's latest attempts."""
    _show(memory("list_fixes", **_with_project(args)), args, as_json, "No fix is known here yet.")


@fix.command()
@click.argument("error")
@click.argument("attempt", metavar="FIX")
@click.option("--worked", is_flag=True, help="It was tried, and worked.")
@click.option("--did-not-work", is_flag=True, help="It was tried, and did not work.")
@click.option("--everywhere", is_flag=True, help="For every project, and not just this one.")
@scope_options
@json_option
def add(error: str, attempt: str, everywhere: bool, as_json: bool, **args: Any) -> None:
    """Record a fix, as unverified unless you say otherwise. An ERROR of - is read from stdin.

    \b
      yantrik fix add "No module named 'yaml'" "pip install pyyaml" --worked
    """
    if everywhere and args["project"]:
        raise click.UsageError("Give --everywhere or --project, not both.")
    outcomes = [name for name in ("worked", "did_not_work") if args.pop(name)] or ["unverified"]
    if len(outcomes) > 1:
        raise click.UsageError("Give --worked or --did-not-work, not both.")
    args["outcome"] = outcomes[0]
    result = memory(
        "add_fix",
        error=_error(error),
        fix=attempt,
        **args if everywhere else _with_project(args),
    )
    if not result["id"]:
        print_result(result, as_json, f"Not kept. {result['reason']}")
        sys.exit(Exit.FAILED)
    outcome = _HEADINGS[args["outcome"]][0].lower()
    print_result(result, as_json, f"Recorded as {result['id'][:8]} ({outcome}). {result['reason']}")


@fix.command()
@click.argument("fix_id", metavar="ID")
@click.argument("outcome", metavar="worked|did-not-work")
@json_option
def mark(fix_id: str, outcome: str, as_json: bool) -> None:
    """Say what came of trying a known fix."""
    result = memory("mark_fix", id=fix_id, outcome=outcome)
    heading = _HEADINGS[result["outcome"]][0]
    print_result(result, as_json, f'{result["id"][:8]} is now under "{heading}": {_tally(result)}.')


@fix.command()
@click.argument("fix_id", metavar="ID")
@json_option
def forget(fix_id: str, as_json: bool) -> None:
    """Delete an attempt, and keep it from being learned again."""
    result = memory("forget_fix", id=fix_id)
    print_result(result, as_json, f"Forgot {result['ids'][0][:8]}.")


def _with_project(args: Json) -> Json:
    return args | {"project": args["project"] or "."}


def _error(given: str) -> str:
    if given != "-":
        return given
    source = sys.stdin.buffer
    head, tail = source.read(_END_BYTES) + source.readline(4096), b""
    while part := source.read(_END_BYTES):
        tail = (tail + part)[-_END_BYTES:]
    return decode(head + (tail.partition(b"\n")[2] if len(tail) == _END_BYTES else tail))


def _show(result: Json, args: Json, as_json: bool, if_empty: str) -> None:
    if as_json:
        print_json(result)
        return
    sections = [(key, result[key]) for key in _HEADINGS if result[key]]
    for number, (key, fixes) in enumerate(sections):
        click.echo(("\n" if number else "") + paint(_HEADINGS[key][0], bold=True))
        for one in fixes:
            print_fix(one, key)
    if not sections:
        say_nothing_found(result, if_empty)
    if result["in_other_projects"] and not args["all_projects"]:
        elsewhere = counted(result["in_other_projects"], "attempt")
        click.echo(paint(f"Other projects know of {elsewhere}: add --all-projects.", "dim"))


def print_fix(one: Json, outcome: str) -> None:
    _, sign, colour = _HEADINGS[outcome]
    steps = plain(one.get("fix") or one["tried"]).replace("\n", "\n    ")
    click.echo(f"  {paint(sign, colour)} {steps}")
    print_diff(one.get("patch", ""), "      ")
    click.echo("\n".join(f"    {paint(line, 'dim')}" for line in _notes(one)))


def _notes(one: Json) -> list[str]:
    lead = "for a similar error" if one["match"] == "similar" else "for"
    notes = [
        f"{lead}: {one['error'].splitlines()[0]}" if one["match"] != "same" else "",
        f"from another project: {one['project']}" if one["other_project"] else "",
        f"in commit {one['commit']}" if one["commit"] else "",
        f"{one['id'][:8]} · {one['writer']} · {one['at'][:10]} · {_tally(one)}",
    ]
    return list(filter(None, notes))


def _tally(one: Json) -> str:
    counts = (("worked", one["successes"]), ("failed", one["failures"]))
    known = [f"{word} {count}" for word, count in counts if count]
    return ", ".join([counted(one["attempts"], "attempt"), *known])
