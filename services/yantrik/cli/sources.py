"""source add, list, refresh, share and remove."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from yantrik.cli.cards import INCOGNITO
from yantrik.cli.connection import LONG_WAIT, ask, connect, memory, scope_options
from yantrik.cli.source_reading import await_vectors, bring_in, report, short_path, warn_of_problems
from yantrik.cli.tables import print_table, progress
from yantrik.contracts.memory.sources import ShownSource, Sources
from yantrik.host.paths import locate
from yantrik.sources import choosing
from yantrik.surface.wire import Json, NotFound, Refusal
from yantrik.terminal.output import counted, json_option, plain, print_json, print_result, warn

_class_option = click.option("--class", "sensitivity", help="Its least class, such as health.")
_no_wait = click.option("--no-wait", is_flag=True, help="Return once it can be found by words.")


@click.group()
def source() -> None:
    """Search your folders, documents and past conversations as they stand."""


@source.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, resolve_path=True))
@click.option("--agent", help="Add this agent's sessions, past and future, such as claude.")
@click.option("--share/--no-share", default=None, help="Whether agents may see it.  [default: ask]")
@_class_option
@scope_options
@_no_wait
@json_option
def add(
    paths: tuple[str, ...],
    agent: str | None,
    share: bool | None,
    no_wait: bool,
    as_json: bool,
    **args: Any,
) -> None:
    """Add files, folders or zips, and keep them current. They are never changed.

    Agents see a project's sources in that project. Any other is yours alone until you share it.
    """
    if bool(paths) == bool(agent):
        raise click.UsageError("Give a file, a folder or a zip; or --agent NAME.")
    paths = tuple(dict.fromkeys(paths)) or choosing.homes_of(str(agent))
    known = {one["path"] for one in _listed()["sources"]}
    for path in paths:
        choosing.check(locate(), path, agent)
    is_new = not known.issuperset(paths)
    by_default = share is None and is_new and (bool(args["project"]) or _ask_to_share(as_json))
    added = []
    for path in paths:
        shared = by_default if share is None and path not in known else share
        added.append(memory("add_source", path=path, agent=agent, shared=shared, **args))
    report(bring_in([one["id"] for one in added], wait=not no_wait), as_json=as_json)


@source.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the sources, and the files that could not be read."""
    listed = _listed()
    sources = [{**one, "present": Path(one["path"]).exists()} for one in listed["sources"]]
    if as_json:
        print_json({"sources": sources, "incognito": listed["incognito"]})
    elif sources:
        print_table(["Id", "Files", "Passages", "Seen by", "Source"], map(_row, sources))
        for one in listed["sources"]:
            warn_of_problems(one)
    else:
        warn(INCOGNITO if listed["incognito"] else "No sources. Add one: yantrik source add FOLDER")


@source.command()
@click.argument("names", metavar="[ID_OR_PATH]...", nargs=-1)
@_no_wait
@click.option("--background", is_flag=True, help="Have the shell do it, and return at once.")
@json_option
def refresh(names: tuple[str, ...], no_wait: bool, background: bool, as_json: bool) -> None:
    """Read what has changed now. That happens by itself within a minute."""
    ids = [_find(name)["id"] for name in names] or [one["id"] for one in _listed()["sources"]]
    if not background:
        report(bring_in(ids, wait=not no_wait), as_json=as_json)
        return
    if ids:
        ask("shell", "follow_sources")
    print_result({"following": len(ids)}, as_json, f"Following {counted(len(ids), 'source')}.")


@source.command()
@click.argument("name", metavar="ID_OR_PATH")
@click.option("--off", is_flag=True, help="Make it yours alone again.")
@_class_option
@json_option
def share(name: str, off: bool, sensitivity: str | None, as_json: bool) -> None:
    """Let agents see a source, within their grants."""
    result = memory(
        "share_source", source=_find(name)["id"], shared=not off, sensitivity=sensitivity
    )
    with connect("memory") as client, progress() as bar:
        await_vectors(client, bar, [result["id"]], wait=not off)
    print_result(result, as_json, f"{short_path(result['path'])} is seen by {_audience(result)}.")


@source.command()
@click.argument("name", metavar="ID_OR_PATH")
@click.option("--yes", is_flag=True, help="Do not ask.")
@json_option
def remove(name: str, yes: bool, as_json: bool) -> None:
    """Delete a source's passages and what was drawn from them. Its files stay."""
    found = _find(name)
    if _can_ask(as_json) and not yes:
        passages = counted(found["passages"], "passage")
        click.confirm(f"Delete the {passages} of {short_path(found['path'])}?", abort=True)
    result = memory("remove_source", LONG_WAIT, source=found["id"])
    what = [counted(result["passages"], "passage")]
    what += [counted(result["memories"], "drawn memory", "drawn memories")] * bool(
        result["memories"]
    )
    what += [counted(result["fixes"], "fix", "fixes")] * bool(result["fixes"])
    said = f"Removed {short_path(result['path'])}: {', '.join(what)}. Its files are unchanged."
    print_result(result, as_json, said)
    if kept := result["kept"]:
        warn(f"These stay, since you confirmed them: {', '.join(one[:8] for one in kept)}")


def _can_ask(as_json: bool) -> bool:
    return not as_json and sys.stdin.isatty() and sys.stdout.isatty()


def _ask_to_share(as_json: bool) -> bool:
    if not _can_ask(as_json):
        return False
    return click.confirm("May agents see it? Health, money and private parts still need a grant")


def _listed() -> Sources:
    with connect("memory") as client:
        return client.act_typed(Sources, "list_sources")


def _find(name: str) -> ShownSource:
    listed, path = _listed(), os.path.realpath(Path(name).expanduser())
    if listed["incognito"]:
        raise Refusal(INCOGNITO)
    by_id = [one for one in listed["sources"] if len(name) >= 4 and one["id"].startswith(name)]
    if (
        len(found := [one for one in listed["sources"] if one["path"] in (path, name)] or by_id)
        != 1
    ):
        raise NotFound("No one source has that id or path. See them with: yantrik source list")
    return found[0]


def _row(one: Json) -> tuple[str, ...]:
    passages = f"{one['passages']:,}" + f" ({one['waiting']:,} to embed)" * bool(one["waiting"])
    name = short_path(one["path"]) + " (not there now)" * (not one["present"] and not one["agent"])
    return one["id"][:8], f"{one['files']:,}", passages, _audience(one), name


def _audience(one: Json) -> str:
    if not one["shared"]:
        return "you alone"
    where = f" in {Path(one['project']).name}" if one["project"] else ""
    grant = "" if one["sensitivity"] == "ordinary" else f" with the grant for {one['sensitivity']}"
    return plain(f"agents{where}{grant}")
