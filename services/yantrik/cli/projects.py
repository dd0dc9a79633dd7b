"""patterns and branch."""

import click

from yantrik.cli.cards import print_card, say_nothing_found
from yantrik.cli.connection import memory
from yantrik.cli.fixes import print_fix
from yantrik.cli.tables import print_table
from yantrik.surface.wire import Json
from yantrik.terminal.output import (
    counted,
    json_option,
    minute,
    paint,
    plain,
    print_json,
    print_result,
)

_project = click.option(
    "--project", type=click.Path(), default=".", help="A path in the project.  [default: .]"
)
_STATES = {"open": "open", "dropped": "tried, not merged"}


@click.command()
@_project
@json_option
def patterns(project: str, as_json: bool) -> None:
    """Show how this project is built, tested and run, by what has really passed."""
    result = memory("patterns", project=project)
    if as_json:
        print_json(result)
        return
    if result["patterns"]:
        print_table(["To", "Passed", "Failed", "Last passed", "Run"], map(_row, result["patterns"]))
    elif not result["fixes"] and not result["withdrawn"]:
        say_nothing_found(result, "No command has passed here yet. To learn them: yantrik connect")
    if result["withdrawn"]:
        said = (
            f"{counted(result['withdrawn'], 'command')} began to fail, and will be back on passing."
        )
        click.echo(paint(f"{said} See: yantrik activity --failed --project .", "dim"))
    if result["fixes"]:
        click.echo(paint("\nFixes that recur", bold=True))
    for fix in result["fixes"]:
        print_fix(fix, "worked")


@click.group()
def branch() -> None:
    """See and settle what was decided on git branches."""


@branch.command("list")
@_project
@json_option
def list_(project: str, as_json: bool) -> None:
    """List the branches that have memories of their own."""
    result = memory("list_branches", project=project)
    if as_json:
        print_json(result)
    elif found := result["branches"]:
        rows = [(_STATES[b["state"]], b["memories"], minute(b["at"]), b["name"]) for b in found]
        print_table(["State", "Memories", "Last", "Branch"], rows)
    else:
        say_nothing_found(result, "No branch of this project has memories of its own.")


@branch.command()
@click.argument("name")
@_project
@json_option
def diff(name: str, project: str, as_json: bool) -> None:
    """Show a branch's memories, and the facts that they would replace."""
    result = memory("diff_branch", project=project, branch=name)
    if as_json:
        print_json(result)
        return
    for one in result["memories"]:
        replaced = [plain(f"would replace: {old['text']}") for old in [one["replaces"]] if old]
        print_card(one["memory"], *replaced)


@branch.command()
@click.argument("name")
@_project
@json_option
def merge(name: str, project: str, as_json: bool) -> None:
    """Promote a branch's memories to the main line. A merge in git does so by itself."""
    result = memory("merge_branch", project=project, branch=name)
    print_result(result, as_json, f"Now on the main line: {_count(result)}.")


@branch.command()
@click.argument("name")
@_project
@json_option
def drop(name: str, project: str, as_json: bool) -> None:
    """Mark a branch's memories as tried, and not merged. Nothing is deleted."""
    result = memory("drop_branch", project=project, branch=name)
    print_result(result, as_json, f"Marked as tried, not merged: {_count(result)}.")


def _count(result: Json) -> str:
    return counted(len(result["ids"]), "memory", "memories")


def _row(one: Json) -> tuple[object, ...]:
    where = f"  (in {one['folder']})" if one["folder"] else ""
    return (
        one["purpose"],
        one["successes"],
        one["failures"],
        minute(one["at"]),
        one["command"] + where,
    )
