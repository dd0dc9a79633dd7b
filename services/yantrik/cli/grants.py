"""yantrik grants: see, edit, check and approve what each agent may do."""

import os
import sys
from pathlib import Path

import click

from yantrik.cli import sudo
from yantrik.cli.connection import ask
from yantrik.cli.mind_status import (
    find_mind,
    print_minds,
    print_notes,
    print_reasons,
    print_waiting,
)
from yantrik.errors import Exit, YantrikError
from yantrik.host.files import write_whole
from yantrik.host.paths import locate
from yantrik.policy import editor, reader
from yantrik.policy.rights import Rights
from yantrik.surface.client import Unavailable
from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, json_option, paint, plain, print_json, warn


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def grants(ctx: click.Context, as_json: bool) -> None:
    """See and change what each agent may do.

    They are kept in ~/.config/yantrik/memory-grants.json. Taking a grant out applies at once.
    Putting one in waits for `yantrik grants approve`.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(show, as_json=as_json)


@grants.command()
@json_option
def show(as_json: bool) -> None:
    """Show the grants in effect, and those that wait for approval."""
    shown = ask("grants", "show_grants")
    if as_json:
        print_json(shown)
        return
    print_minds(shown["minds"])
    click.echo(paint(f"\nThe file is {shown['file']}", "dim"))
    print_notes(shown)


@grants.command()
@click.argument("name", metavar="MIND")
@json_option
def explain(name: str, as_json: bool) -> None:
    """Say why a mind has or lacks each grant."""
    shown = ask("grants", "show_grants")
    mind = find_mind(shown, name) | {"damage": shown["damage"]}
    mind["refusals"] = ask("grants", "audit", who=mind["name"], limit=5)["entries"]
    if as_json:
        print_json(mind)
    else:
        print_reasons(mind)


@grants.command()
@click.argument("file", required=False, type=click.Path(exists=True, path_type=Path))
@json_option
def check(file: Path | None, as_json: bool) -> None:
    """Look for faults in the grants file, or in a draft of it."""
    try:
        found = _check_here(file) if file else ask("grants", "show_grants")
    except Unavailable as error:
        warn(f"{error}\nUntil it answers, every mind is refused.")
        found = _check_here(locate().own_config / reader.NAME)
    if as_json:
        print_json({"ok": not found["damage"], **found})
    else:
        for warning in found["warnings"]:
            click.echo(f"{paint('Warning:', 'yellow')} {plain(warning)}")
        if found["damage"]:
            click.echo(f"{paint('Damaged:', 'red', bold=True)} {plain(found['damage'])}")
            if not file:
                click.echo(f"Every mind is denied until {plain(found['file'])} is mended.")
        elif Path(found["file"]).exists():
            listed = sum(mind["in_file"] is not None for mind in found["minds"])
            click.echo(f"{plain(found['file'])} is sound, and lists {counted(listed, 'mind')}.")
            print_waiting(found["minds"], hint=True)
        else:
            click.echo("There is no grants file yet. Start one with: yantrik grants edit")
    if found["damage"]:
        sys.exit(Exit.FAILED)


@grants.command()
@click.option("-y", "--yes", is_flag=True, help="Do not ask first. A password is still needed.")
@json_option
def approve(yes: bool, as_json: bool) -> None:
    """Show what the file newly grants, and let it take effect."""
    approved = _approve(ask("grants", "show_grants"), asking=not yes, quiet=as_json)
    if as_json:
        print_json({"approved": approved})


@grants.command()
@json_option
def edit(as_json: bool) -> None:
    """Edit the grants file in $EDITOR. A damaged version is never saved."""
    shown = ask("grants", "show_grants")
    path = Path(shown["file"])
    before = _text_of(path)
    approved = {mind["name"]: Rights.from_json(mind["approved"]) for mind in shown["minds"]}
    text = _edit_until_sound(before or editor.fresh_text(approved), path)
    with editor.locked(path):
        if _text_of(path) != before:
            raise YantrikError(f"{path} has changed meanwhile. {_keep_draft(text, path)}")
        if text != before:
            editor.save(path, text)
    shown = ask("grants", "show_grants")
    if as_json:
        print_json(shown)
        return
    click.echo("Nothing was changed." if text == before else f"Saved {plain(path)}.")
    if sys.stdin.isatty() and any(mind["waiting"] for mind in shown["minds"]):
        _approve(shown, asking=True, quiet=False)
        return
    for warning in shown["warnings"]:
        warn(warning)
    print_waiting(shown["minds"], hint=True)


def _approve(shown: Json, *, asking: bool, quiet: bool) -> Json:
    if shown["damage"]:
        raise YantrikError(f"Mend the grants file first. {shown['damage']}")
    if not any(mind["waiting"] for mind in shown["minds"]):
        click.echo("Nothing waits for approval.", err=quiet)
        return {}
    print_waiting(shown["minds"], err=quiet)
    for warning in shown["warnings"]:
        warn(warning)
    password_follows = (
        not shown["advisory"] and os.getuid() != 0
    )  # the password prompt is confirmation enough
    if asking and sys.stdin.isatty() and not password_follows:
        click.confirm("Approve?", abort=True, err=True)
    sudo.insist_on_password()
    approved: Json = sudo.as_root("approve", seen=shown["fingerprint"])["approved"]
    click.echo("Approved.", err=quiet)
    return approved


def _check_here(file: Path) -> Json:
    try:
        policy, damage = reader.parse(reader.read_text(file)), None
    except reader.DamageError as error:
        policy, damage = reader.Policy({}), str(error).replace(reader.NAME, file.name, 1)
    warnings = [warning.replace(reader.NAME, file.name, 1) for warning in policy.warnings]
    minds = [{"name": n, "in_file": r.as_json(), "waiting": []} for n, r in policy.minds.items()]
    return {"file": str(file), "damage": damage, "warnings": warnings, "minds": minds}


def _text_of(path: Path) -> str:
    """Return the file's text, or "" if it is missing or blank. Raise if it cannot be read."""
    try:
        text = reader.read_text(path.resolve())
    except reader.BlankError:
        return ""
    if path.is_symlink():
        raise YantrikError(f"{path} is a symlink. Replace it with the file itself.")
    return text if text.strip() else ""


def _edit_until_sound(text: str, path: Path) -> str:
    while True:
        text = click.edit(text, extension=".json", require_save=False) or ""
        try:
            reader.parse(text)
        except reader.DamageError as error:
            if not (sys.stdin.isatty() and click.confirm(f"{plain(error)}\nEdit again?", True)):
                raise YantrikError(
                    f"{error} Nothing was saved. {_keep_draft(text, path)}"
                ) from None
        else:
            return text


def _keep_draft(text: str, path: Path) -> str:
    draft = path.with_suffix(".draft.json")
    draft.parent.mkdir(parents=True, exist_ok=True)
    write_whole(draft, text.encode())
    return f"Your version is in {draft}"
