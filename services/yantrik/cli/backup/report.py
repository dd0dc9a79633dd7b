"""Telling the person what a restore did, and what is left for them to do."""

import shlex

import click

from yantrik.archive.own_files import SETTINGS
from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, plain, warn


def print_restored(result: Json, source: str) -> None:
    again = f"yantrik restore {shlex.quote(source)} --only"
    if "restored" in result:
        _memory(result, source)
    for name, file in result.get("files", {}).items():
        _file(name, file, again)
    if vault := result.get("vault"):
        _vault(vault, again)
    if brain := result.get("brain"):
        forgotten = f" Left out {brain['left_out']:,} as forgotten." if brain["left_out"] else ""
        added = counted(brain["reminders"], "reminder")
        click.echo(f"Added {added}, and what the brain had learned.{forgotten}")
    if minds := result.get("minds"):
        _minds(minds)


def _memory(result: Json, source: str) -> None:
    for name in result["skipped"]:
        warn(f"Passed over {name}, which is damaged.")
    name = result["restored"] if source == "latest" else source
    click.echo(plain(f"Restored {name}. To undo this: yantrik restore {result['previous']}"))
    if count := result["replaced"]:
        warn(f"{counted(count, 'memory', 'memories')} that it lacks went into that undo backup.")
    if count := result["left_out"]:
        click.echo(f"Left out {counted(count, 'forgotten memory', 'forgotten memories')}.")


def _file(name: str, file: Json, again: str) -> None:
    if model := file.get("needs_model"):
        warn(f"{name} needs a model. Run: yantrik models add {model}, then: {again} files")
    elif file["outcome"] == "kept":
        warn(f"Kept your {name}, which differs. For the backup's: {again} files --replace")
    elif file["outcome"] == "merged":
        click.echo(f"Added the backup's lines to your {name}.")
    elif file["outcome"] == "restored":
        restart = " It applies when the services next start." if name == SETTINGS else ""
        click.echo(plain(f"Restored {name}.{restart}{_aside(file)}"))
    else:
        click.echo(f"Your {name} already has all that the backup's has.")


def _vault(vault: Json, again: str) -> None:
    if vault["outcome"] == "kept":
        warn(f"Kept the vault here, which differs. For the backup's: {again} vault --replace")
    elif vault["outcome"] == "restored":
        click.echo(plain(f"Restored the vault, locked under its own passphrase.{_aside(vault)}"))
    else:
        click.echo("The vault here is already the same as the backup's.")


def _minds(minds: Json) -> None:
    for name, outcome in minds["outcomes"].items():
        if outcome == "revoked":
            click.echo(f"Left out the mind {name}, whose token was taken away.")
        elif outcome == "kept":
            click.echo(f"The mind {name} keeps the token and grants that it has here.")
    if minds["waiting"]:
        warn(f"Tokens and grants of {', '.join(minds['waiting'])} wait for: yantrik grants approve")


def _aside(part: Json) -> str:
    return f" The one that was here is now {part['set_aside']}" if part["set_aside"] else ""
