"""backup and restore."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from yantrik.archive import layout
from yantrik.cli import grants
from yantrik.cli.backup import restore as restoring
from yantrik.cli.backup import writer
from yantrik.cli.backup.report import print_restored
from yantrik.cli.connection import LONG_WAIT, memory
from yantrik.cli.tables import print_table
from yantrik.host.outputs import private_output
from yantrik.surface import secret_limits
from yantrik.surface.wire import Json, Refusal
from yantrik.terminal import secret_input
from yantrik.terminal.output import json_option, minute, plain, print_json, warn


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--encrypt", is_flag=True, help="Seal FILE under a passphrase, typed or piped in.")
@click.option(
    "--without",
    type=click.Choice(writer.OPTIONAL),
    multiple=True,
    help="Leave a part out of FILE. May be repeated.",
)
@click.option("--list", "only_list", is_flag=True, help="List the backups, and make none.")
@click.option("--scheduled", is_flag=True, help="Count it among the daily backups.")
@json_option
def backup(
    file: Path | None,
    encrypt: bool,
    without: tuple[str, ...],
    only_list: bool,
    scheduled: bool,
    as_json: bool,
) -> None:
    """Back up the store while it runs; with FILE, write everything there too.

    FILE holds the memories, tombstones, witness log, vault, reminders, minds, grants and your
    settings. Only you can read it. Encrypt one that leaves this machine.
    """
    if (encrypt or without) and (only_list or not file):
        raise click.UsageError("--encrypt and --without are for a file: yantrik backup FILE")
    if only_list:
        _list(as_json)
        return
    if file:
        result = _write_file(file, without, encrypt=encrypt, scheduled=scheduled)
    else:
        result = memory("backup", LONG_WAIT, scheduled=scheduled)
    # FILE may be /dev/stdout, and a word after the backup would spoil it.
    with redirect_stdout(sys.stderr if file and file.is_fifo() else sys.stdout):
        if as_json:
            print_json(result)
        else:
            _print_made(result)


@click.command()
@click.argument("source", metavar="NAME_OR_FILE")
@click.option(
    "--only",
    type=click.Choice(restoring.PARTS),
    multiple=True,
    help="Restore just this part of a file. May be repeated.",
)
@click.option(
    "--replace", is_flag=True, help="Take the file's vault and settings, and set yours aside."
)
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@json_option
def restore(source: str, only: tuple[str, ...], replace: bool, yes: bool, as_json: bool) -> None:
    """Go back to a backup: its name, `latest`, or a file.

    The present store is backed up first. What you have forgotten stays forgotten. A file's minds
    and grants wait for `yantrik grants approve`.
    """
    path, only = Path(source), only or restoring.PARTS
    is_archive = _is_readable(path) and layout.is_archive(path)
    if "memory" not in only and not is_archive:
        raise Refusal(f"{source} is no file from `yantrik backup FILE`, which --only needs.")
    archive = layout.Archive(path, _passphrase_of(path)) if is_archive else None
    asking = sys.stdin.isatty() and not yes
    if asking and "memory" in only:
        click.confirm(f"Replace the present memory with {source}?", abort=True, err=True)
    result = restoring.restore(archive, only, replace=replace) if archive else _restore_store(path)
    if as_json:
        print_json(result)
        return
    if not any(result.values()):
        raise Refusal(f"{source} does not hold that part. Nothing was changed.")
    print_restored(result, source)
    waiting = result.get("minds", {}).get("waiting")
    if waiting and asking and click.confirm("Look at them now?", default=True, err=True):
        click.get_current_context().invoke(grants.approve)


def _print_made(result: Json) -> None:
    click.echo(f"Made backup {result['name']} ({_size(result['bytes'])}).")
    if file := result.get("copy"):
        how = "encrypted" if result["encrypted"] else "not encrypted"
        click.echo(plain(f"Wrote {file} ({how}), which holds: {', '.join(result['holds'])}."))


def _list(as_json: bool) -> None:
    result = memory("list_backups")
    if as_json:
        print_json(result)
    elif result["backups"]:
        rows = [(minute(b["at"]), _size(b["bytes"]), b["name"]) for b in result["backups"]]
        print_table(["Made", "Size", "Name"], rows)
    else:
        warn("There are no backups yet. Make one with: yantrik backup")


def _write_file(file: Path, without: tuple[str, ...], *, encrypt: bool, scheduled: bool) -> Json:
    with private_output(file, "a backup", writer.is_backup) as output:
        passphrase = secret_input.chosen_passphrase("a passphrase") if encrypt else None
        result = writer.write(output, without, passphrase, scheduled)
    return result | {"copy": str(file), "encrypted": encrypt}


def _passphrase_of(file: Path) -> str | None:
    if not layout.is_encrypted(file):
        return None
    if secret_input.typed():
        return secret_limits.checked_passphrase(secret_input.hidden("The backup's passphrase: "))
    [piped] = secret_input.piped_passphrases("the passphrase of this encrypted backup")
    return secret_limits.checked_passphrase(piped)


def _restore_store(path: Path) -> Json:
    """Restore a bare copy of a store, or one of the service's own backups."""
    if not _is_readable(path):  # the person cannot read the service's backups, so use the name
        return memory("restore", LONG_WAIT, name=path.name)
    with path.open("rb") as file:
        if not restoring.upload("memory", layout.parts(file)):
            raise Refusal(f"{path} is empty, so it is no backup. Nothing was changed.")
    return memory("restore", LONG_WAIT)


def _is_readable(path: Path) -> bool:
    try:
        return path.is_file()
    except PermissionError:
        return False


def _size(size: int) -> str:
    return f"{size / 1e6:.1f} MB"
