"""Showing where minds stand: what each has, what waits, and why."""

import click

from yantrik.cli.tables import print_table
from yantrik.host.validation import suggest
from yantrik.policy.rights import FLAGS, NO_CREDENTIALS, RESTORED_TOKEN, spell_name
from yantrik.surface.wire import Json, NotFound
from yantrik.terminal.output import minute, paint, plain, warn

_MEANINGS = {**FLAGS, RESTORED_TOKEN: "connect with the token that it had in the backup"}


def find_mind(shown: Json, untrusted_name: str) -> Json:
    minds: dict[str, Json] = {mind["name"]: mind for mind in shown["minds"]}
    if (name := spell_name(untrusted_name)) not in minds:
        hint = suggest(name, minds) if minds else "Add one with: yantrik mind add NAME"
        raise NotFound(f"No mind is named {name!r}. {hint}")
    return minds[name]


def grants_line(mind: Json) -> str:
    limit = "" if mind["namespaces"] is None else f" (namespaces: {_namespaces(mind)})"
    waiting = f"; waiting: {', '.join(mind['waiting'])}" if mind["waiting"] else ""
    return f"{', '.join(mind['grants']) or 'nothing'}{limit}{waiting}"


def print_minds(minds: list[Json]) -> None:
    rows = [(m["name"], "yes" if m["has_token"] else "none", grants_line(m)) for m in minds]
    if rows:
        print_table(["Mind", "Token", "Grants in effect"], rows)
    else:
        click.echo("There are no minds. Add one with: yantrik mind add NAME --grant FLAG")


def print_notes(shown: Json) -> None:
    if shown["damage"]:
        warn(f"Every mind is denied. {shown['damage']}")
    for warning in shown["warnings"]:
        warn(warning)
    if any(mind["waiting"] for mind in shown["minds"]):
        warn("To let what waits take effect: yantrik grants approve")


def print_waiting(minds: list[Json], *, hint: bool = False, err: bool = False) -> None:
    waiting = [mind for mind in minds if mind["waiting"]]
    for mind in waiting:
        where = plain(f"(its namespaces: {_namespaces(mind['in_file'])})")
        click.echo(f"{paint(mind['name'], bold=True)} would gain {where}:", err=err)
        for gain in mind["waiting"]:
            meaning = paint(_MEANINGS.get(gain, ""), "dim")
            click.echo(f"  {paint(f'+ {gain:<16}', 'green')} {meaning}".rstrip(), err=err)
    if waiting and hint:
        click.echo("This waits for: yantrik grants approve", err=err)


def print_reasons(mind: Json) -> None:
    rows = [
        (flag, "yes" if flag in mind["grants"] else "no", f"{_reason(mind, flag)}: {meaning}")
        for flag, meaning in FLAGS.items()
    ]
    print_table(["Grant", "Has it", "Why, and what it allows"], rows)
    click.echo(plain(f"\nNamespaces: {_namespaces(mind)}. {NO_CREDENTIALS}"))
    if mind["damage"]:
        warn(mind["damage"])
    print_waiting([mind], hint=True)
    if not mind["has_token"]:
        click.echo(f"It has no token, so it cannot connect yet: yantrik mind add {mind['name']}")
    if mind["refusals"]:
        click.echo(paint("\nLast refused", bold=True))
        rows = [(minute(e["at"]), e["action"], e["outcome"]) for e in mind["refusals"]]
        print_table([""] * 3, rows)


def _reason(mind: Json, flag: str) -> str:
    if mind["damage"]:
        return "the file is damaged"
    if mind["in_file"] is None:
        return "no entry in the file"
    if flag in mind["waiting"]:
        return "waits for approval"
    return "granted and approved" if flag in mind["grants"] else "not in its entry"


def _namespaces(mind: Json) -> str:
    shared = "household" in mind["grants"]
    if mind["namespaces"] is None:
        return "all" if shared else "all but household"
    return ", ".join(mind["namespaces"] + (["household"] if shared else [])) or "none"
