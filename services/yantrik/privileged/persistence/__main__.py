"""Root's half of `yantrik persistence create`. Every question comes before the first write."""

import os
import signal
import sys

import click

from yantrik.errors import YantrikError
from yantrik.host import dumps
from yantrik.privileged.persistence import devices, filesystem, move, targets
from yantrik.privileged.persistence.devices import size_text
from yantrik.privileged.persistence.targets import MIB, Target
from yantrik.surface.wire import Json, Refusal
from yantrik.terminal import output, secret_input

_SPARE_BYTES = 256 * MIB  # for the headers, and for a purge's fresh copy of a young store
_MAX_PASSPHRASE = 512  # what cryptsetup's own prompt takes


@click.command()
@click.argument("path")
@click.option("--plain", is_flag=True)
@click.option("--erase")
@output.json_option
def create(path: str, plain: bool, erase: str | None, as_json: bool) -> None:
    os.umask(0o022)
    dumps.forbid()
    target = _checked(path)
    _confirm(target, erase)
    passphrase = None if plain else _passphrase()
    if _checked(path) != target:  # a question can wait for hours
        raise YantrikError(f"{path} changed meanwhile, so nothing was done. Try again.")
    filesystem.release(target)
    for signum in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(signum, signal.SIG_IGN)  # the tools inherit this, so none stops half-way
    result = _make(target, passphrase)
    if as_json:
        output.print_json(result)
    else:
        _report(result)


def _checked(path: str) -> Target:
    target = targets.choose(path, devices.disks())
    if target.size < (needed := move.bytes_to_move() + _SPARE_BYTES):
        raise YantrikError(
            f"There is too little room: {size_text(needed)} is needed, and {target.title} has "
            f"{size_text(target.size)}. Choose a larger disk."
        )
    move.refuse_while_minds_run()
    return target


def _confirm(target: Target, answer: str | None) -> None:
    device = target.device
    if answer is None and target.losses:
        lost = "".join(f"\n  {loss}" for loss in target.losses)
        warning = f"This erases all that {target.title} holds:{lost}"
        if not secret_input.typed():
            raise Refusal(f"{warning}\nNothing was changed. To go ahead, add --erase {device.name}")
        output.warn(warning)
        click.echo(f"To go ahead, type its name ({device.name}): ", nl=False, err=True)
        answer = sys.stdin.readline().strip()
    if answer is not None and answer not in (device.name, device.path):
        raise Refusal(f"That is not the name of {device.path}, so nothing was changed.")


def _passphrase() -> str:
    if secret_input.typed():
        _say("Choose the passphrase that each boot will ask for. A lost one cannot be reset.")
    passphrase = secret_input.chosen_passphrase("the disk's passphrase")
    if not passphrase.isascii() or len(passphrase) > _MAX_PASSPHRASE:
        raise Refusal(
            "The boot's prompt has a US keyboard, so the passphrase must be ASCII, and at most "
            f"{_MAX_PASSPHRASE} characters. Nothing was changed."
        )
    return passphrase


def _make(target: Target, passphrase: str | None) -> Json:
    _say(f"{'Encrypting' if passphrase else 'Formatting'} {target.title}...")
    try:
        device = filesystem.clear(target)
        inner = filesystem.encrypt(device, passphrase) if passphrase else device
        top = filesystem.make_file_system(inner)
        _say("Moving your memory and home folder there. The services pause meanwhile...")
        move.move_to(top)
    except (YantrikError, OSError) as error:
        raise YantrikError(
            f"{error}\nThe disk was not finished. No memory was lost; to see where it is kept: "
            "yantrik persistence"
        ) from None
    found = devices.persistence_disks(devices.disks())
    return {
        "device": device,
        "bytes": target.size,
        "encrypted": passphrase is not None,
        "kept": [str(item.folder) for item in move.kept()],
        "other_persistence": [disk.path for disk in found if disk.path != device],
    }


def _report(result: Json) -> None:
    kind = "encrypted" if result["encrypted"] else "not encrypted"
    where = f"{result['device']} ({size_text(result['bytes'])}, {kind})"
    click.echo(output.paint(f"Memory is now kept on {where}.", "green"))
    click.echo("Your memories, minds, vault, password, settings and home folder moved there.")
    if result["encrypted"]:
        click.echo("Each boot will ask for the passphrase.")
    output.warn("Open shells are still in the old home folder, in RAM. In each, run: cd")
    for other in result["other_persistence"]:
        output.warn(
            f"{other} is a persistence disk too, and a boot would mix the two. "
            "Unplug or erase it before the next one."
        )


def _say(message: str) -> None:
    click.echo(message, err=True)


output.run(create)
