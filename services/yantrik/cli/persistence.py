"""`yantrik persistence`: where memory is kept, and making a disk for it."""

import os
from pathlib import Path

import click

from yantrik.cli import sudo
from yantrik.cli.tables import print_table
from yantrik.errors import YantrikError
from yantrik.host.paths import locate
from yantrik.host.persistence import describe
from yantrik.privileged.persistence import KEPT_LIST, devices, targets
from yantrik.privileged.persistence.devices import Device, size_text
from yantrik.surface.wire import Denied, Refusal
from yantrik.terminal.output import json_option, paint, print_json
from yantrik.terminal.secret_input import IN_ARGUMENTS, typed


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def persistence(context: click.Context, as_json: bool) -> None:
    """Show where memory is kept, or make a disk that keeps it."""
    if context.invoked_subcommand:
        return
    storage = describe(locate().state)
    disks = [d for d in devices.disks() if d.kind == "disk"] if KEPT_LIST.exists() else []
    found = [device.path for device in devices.persistence_disks(disks)]
    unused = [path for path in found if path != storage.device]
    if as_json:
        print_json(vars(storage) | {"unused": unused})
        return
    click.echo(paint(f"Memory is {storage.summary}.", None if storage.persistent else "yellow"))
    for path in unused:
        click.echo(f"{path} is a persistence disk that is not in use. A restart looks for it.")
    if KEPT_LIST.exists() and not storage.persistent:
        _offer(disks)


@persistence.command(context_settings={"allow_extra_args": True})
@click.argument("device")
@click.option("--plain", is_flag=True, help="Do not encrypt it.")
@click.option(
    "--erase", metavar="NAME", help="Erase it without asking. NAME is the device's, such as sdb."
)
@json_option
@click.pass_context
def create(
    context: click.Context, device: str, plain: bool, erase: str | None, as_json: bool
) -> None:
    """Make an encrypted persistence disk, and move everything onto it.

    DEVICE is a disk or a partition. For the stick that the system started from, it is the free
    space behind the image. If DEVICE is mounted or holds data, you confirm by typing its name.

    The passphrase comes from a prompt or from stdin. A script pipes in the account's password
    first, if it has one.

    \b
      yantrik persistence create /dev/sdb
    """
    if context.args:
        raise Refusal(IN_ARGUMENTS)
    if "YANTRIK_TOKEN" in os.environ:
        raise Denied("Only the person can make a persistence disk. Unset YANTRIK_TOKEN.")
    if not KEPT_LIST.exists():
        raise YantrikError(
            "A persistence disk is for the live image. This system keeps memory in "
            f"{locate().state}: to protect that, encrypt the disk that holds it."
        )
    path = Path(device) if "/" in device else Path("/dev", device)
    if not path.is_block_device():
        raise YantrikError(
            f"{path} is not a disk or a partition. To list them: yantrik persistence"
        )
    given = {"--plain": plain, "--json": as_json, f"--erase={erase}": erase is not None}
    options = [option for option, wanted in given.items() if wanted]
    command = sudo.sudo(
        "yantrik.privileged.persistence", *options, str(path.resolve()), piped=not typed()
    )
    os.execvp(command[0], command)


def _offer(disks: list[Device]) -> None:
    rows = [row for disk in disks if disk.is_storage and disk.size for row in _rows(disk)]
    if not rows:
        click.echo("This machine has no disk to keep it on. Plug one in, and run this again.")
        return
    click.echo()
    print_table(["Device", "Size", "Model", "Holds"], rows)
    click.echo("\nTo keep it on one of these: yantrik persistence create DEVICE")


def _rows(disk: Device) -> list[tuple[str, ...]]:
    def row(device: Device, holds: str) -> tuple[str, ...]:
        return device.path, size_text(device.size), device.model, holds

    if medium := disk.medium():
        free = f"this system, and {size_text(targets.free_space(disk)[1])} of free space"
        behind = [child for child in disk.children if child.start >= medium.end]
        return [row(disk, free), *(row(child, child.content) for child in behind)]
    return [row(device, device.content) for device in disk.family()]
