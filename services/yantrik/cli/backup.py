"""backup and restore."""

import base64
import sys
from pathlib import Path

import click

from yantrik.cli.connection import LONG_WAIT, memory
from yantrik.cli.output import counted, json_option, minute, print_json, warn
from yantrik.cli.tables import print_table
from yantrik.host.files import refuse_other_file, replacing
from yantrik.surface.wire import Refusal

_PART_BYTES = 512 << 10


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@click.option("--list", "only_list", is_flag=True, help="List the backups, and make none.")
@click.option("--scheduled", is_flag=True, help="Count it among the daily backups.")
@json_option
def backup(file: Path | None, only_list: bool, scheduled: bool, as_json: bool) -> None:
    """Back up the store while it runs; with FILE, copy it there too."""
    if file:
        refuse_other_file(file, b"DUCK", "a backup")
    result = (
        memory("list_backups") if only_list else memory("backup", LONG_WAIT, scheduled=scheduled)
    )
    if file and not only_list:
        _download(result["name"], file)
        result["copy"] = str(file)
    if as_json:
        print_json(result)
    elif not only_list:
        copy = f", and copied it to {file}" if file else ""
        click.echo(f"Made backup {result['name']} ({_size(result['bytes'])}){copy}.")
    elif result["backups"]:
        rows = [(minute(b["at"]), _size(b["bytes"]), b["name"]) for b in result["backups"]]
        print_table(["Made", "Size", "Name"], rows)
    else:
        warn("There are no backups yet. Make one with: yantrik backup")


@click.command()
@click.argument("source", metavar="NAME_OR_FILE")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@json_option
def restore(source: str, yes: bool, as_json: bool) -> None:
    """Go back to a backup: its name, `latest`, or a file.

    The present store is backed up first. What you have forgotten stays forgotten.
    """
    if sys.stdin.isatty() and not yes:
        click.confirm(f"Replace the present memory with {source}?", abort=True, err=True)
    path = Path(source)
    if _is_readable(path):
        _upload(path)
        result = memory("restore", LONG_WAIT)
    else:  # the service's own backups are closed to the person, so a path to one means its name
        result = memory("restore", LONG_WAIT, name=path.name)
    if as_json:
        print_json(result)
        return
    click.echo(f"Restored {source}. To undo this: yantrik restore {result['previous']}")
    if result["left_out"]:
        click.echo(
            f"Left out {counted(result['left_out'], 'forgotten memory', 'forgotten memories')}."
        )


def _download(name: str, file: Path) -> None:
    offset, versions = 0, set()
    with replacing(file) as output:
        while (part := memory("download_backup", name=name, offset=offset))["data"]:
            offset += output.write(base64.b64decode(part["data"]))
            versions.add(part["version"])
        if versions != {part["version"]}:
            raise Refusal("A purge rewrote the backup while it was copied. Run this again.")


def _upload(file: Path) -> None:
    offset = 0
    with file.open("rb") as content:
        while part := content.read(_PART_BYTES):
            data = base64.b64encode(part).decode()
            offset = memory("upload_backup", data=data, offset=offset)["received"]
    if not offset:
        raise Refusal(f"{file} is empty, so it is no backup. Nothing was changed.")


def _is_readable(path: Path) -> bool:
    try:
        return path.is_file()
    except PermissionError:
        return False


def _size(size: int) -> str:
    return f"{size / 1e6:.1f} MB"
