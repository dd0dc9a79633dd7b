"""yantrik mind: add, list and remove agents, and renew their tokens."""

import os
from pathlib import Path

import click

from yantrik.cli import sandbox, sandbox_home, sudo
from yantrik.cli.connection import ask
from yantrik.cli.mind_status import grants_line, print_minds, print_notes
from yantrik.errors import YantrikError
from yantrik.policy import editor, rights
from yantrik.policy.rights import FLAGS, HOUSEHOLD, Rights
from yantrik.surface.wire import Denied, Json, Refusal
from yantrik.terminal.output import json_option, paint, plain, print_json, print_result, warn

_UNSANDBOXED = (
    "A mind that runs as you can act as you: its token only bounds what it gets through MCP, "
    "HTTP and the sockets."
)
_FLAG_HELP = "\b\nFlags:\n" + "\n".join(f"  {flag:<16} {use}" for flag, use in FLAGS.items())


@click.group()
@click.pass_context
def mind(ctx: click.Context) -> None:
    """Add, list, remove and run the agents that share the memory."""
    if ctx.invoked_subcommand != "prepare-home":  # which a mind runs, on its own home
        insist_on_person()


mind.add_command(sandbox.run)
mind.add_command(sandbox_home.prepare_home, "prepare-home")


def _name(ctx: click.Context, param: click.Parameter, untrusted: str) -> str:
    if fault := rights.name_fault(name := rights.spell_name(untrusted)):
        raise click.BadParameter(fault)
    return name


@mind.command(epilog=_FLAG_HELP)
@click.argument("name", callback=_name)
@click.argument("more", metavar="", nargs=-1)  # so that `--grant A B` works as it reads
@click.option(
    "-g", "--grant", "given", metavar="FLAG", multiple=True, help="What it may do. May be repeated."
)
@click.option(
    "--namespace", "spaces", multiple=True, help="Keep it to this namespace. May be repeated."
)
@json_option
def add(
    name: str, more: tuple[str, ...], given: tuple[str, ...], spaces: tuple[str, ...], as_json: bool
) -> None:
    """Add a mind with these grants, and print its token once.

    \b
      yantrik mind add helper --grant recall_ordinary --grant remember
    """
    if more and not given:
        raise click.UsageError("Give one name, and put --grant before the flags.")
    flags = [rights.spell_flag(f) for part in (*given, *more) for f in part.split(",") if f.strip()]
    if fault := next(filter(None, map(rights.flag_fault, flags)), None):
        raise Refusal(fault)
    if not all(name.strip() and name.isprintable() for name in spaces):
        raise Refusal("A namespace needs a name, of printable characters.")
    if HOUSEHOLD in map(rights.spell_namespace, spaces) and HOUSEHOLD not in flags:
        raise Refusal("The household namespace is opened by a flag: add --grant household.")
    if editor.is_added(shown := sound_grants(), name):
        raise Refusal(
            f"{name} is already added. Change its grants with `yantrik grants edit`, or get a "
            f"new token with `yantrik mind rotate {name}`."
        )
    added = add_mind(shown, name, Rights(frozenset(flags), spaces or None))
    if not as_json:
        click.echo(plain(f"Added {name}, which has: {grants_line(added)}."))
    _print_token(added, as_json)


@mind.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the minds and their grants."""
    shown = ask("grants", "show_grants")
    remedy = (
        "Without systemd there is no sandbox, so grants are advisory."
        if shown["advisory"]
        else "For the kernel to back its grants, start it with: yantrik mind run NAME -- COMMAND"
    )
    if as_json:
        print_json(shown | {"note": f"{_UNSANDBOXED} {remedy}"})
        return
    print_minds(shown["minds"])
    click.echo(paint(f"\n{click.wrap_text(f'{_UNSANDBOXED} {remedy}')}", "dim"))
    print_notes(shown)


@mind.command()
@click.argument("name", callback=_name)
@json_option
def remove(name: str, as_json: bool) -> None:
    """Take away a mind's token and grants. Its memories stay."""
    said = f"Removed {name}. To see what it wrote: yantrik list --writer {name}"
    print_result(remove_mind(name), as_json, said)


@mind.command()
@click.argument("name", callback=_name)
@json_option
def rotate(name: str, as_json: bool) -> None:
    """Give a mind a new token. The old one stops working at once."""
    _print_token(rotate_token(name), as_json)


def insist_on_person() -> None:
    if "YANTRIK_TOKEN" in os.environ:
        raise Denied("only the person manages minds. This shell has a mind's YANTRIK_TOKEN.")


def sound_grants() -> Json:
    """Return the result of show_grants. Raise if the grants file is damaged."""
    shown = ask("grants", "show_grants")
    if shown["damage"]:
        raise YantrikError(f"Mend the grants file first. {shown['damage']}")
    return shown


def add_mind(shown: Json, name: str, given: Rights) -> Json:
    """Add a mind. Its entry is written first: the service approves only what the file says."""
    sudo.insist_on_password()
    with editor.entry_for(Path(shown["file"]), name, given):
        return sudo.as_root("add_mind", name=name, grants=sorted(given.flags))


def remove_mind(name: str) -> Json:
    shown, result = ask("grants", "show_grants"), ask("grants", "remove_mind", name=name)
    if shown["damage"]:
        warn(f"Its entry stays in the file, where it grants nothing. {shown['damage']}")
        return result
    try:
        editor.set_entry(Path(shown["file"]), name, None)
    except (YantrikError, OSError) as error:
        warn(f"Its entry stays in the file, where it grants nothing. {error}")
    return result


def rotate_token(name: str) -> Json:
    return sudo.as_root("rotate_token", name=name)


def _print_token(result: Json, as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    click.echo(f"Its token is shown only this once:\n\n  {paint(result['token'], bold=True)}\n")
    click.echo("Give it to the agent as a bearer token, or as YANTRIK_TOKEN for `yantrik mcp`.")
