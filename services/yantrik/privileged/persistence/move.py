"""Moving the running system's folders onto a new disk, laid out as live-boot expects them."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from yantrik.errors import YantrikError
from yantrik.host import persistence
from yantrik.host.files import closing_descriptor
from yantrik.host.paths import SYSTEM_STATE
from yantrik.privileged.persistence import KEPT_LIST, tools

_IMAGE = Path("/run/live/rootfs/filesystem.squashfs")


class Kept(NamedTuple):
    folder: Path
    union: bool  # the disk holds only what differs from the image

    def under(self, top: Path) -> Path:
        return top / self.folder.relative_to("/")


def kept() -> list[Kept]:
    rows = (line.split() for line in KEPT_LIST.read_text().splitlines())
    return [Kept(Path(row[0]), "union" in row) for row in rows if row and row[0].startswith("/")]


def bytes_to_move() -> int:
    folders = [item.folder for item in kept() if item.folder.exists()]
    # 1: a file went while it was being counted.
    sizes = tools.run("du", "-sxc", "--block-size=1", *folders, fine=(0, 1))
    return int(sizes.splitlines()[-1].split()[0])


def refuse_while_minds_run() -> None:
    if tools.run("systemctl", "list-units", "--state=active", "--no-legend", "mind-*.service"):
        raise YantrikError("A mind is running, and its home has to move. End it, and try again.")


def move_to(top: Path) -> None:
    """Move the kept folders to the disk. After a failure nothing has moved, and no boot uses it."""
    was_in_ram = not persistence.describe(SYSTEM_STATE).persistent
    # The descriptor still leads to the old state once a mount hides it.
    with _services_stopped(), closing_descriptor(os.open(SYSTEM_STATE, os.O_DIRECTORY)) as old:
        with ExitStack() as undo:
            for item in kept():
                item.folder.mkdir(parents=True, exist_ok=True)
                (_move_changes if item.union else _move_whole)(item, item.under(top))
                undo.callback(tools.run, "umount", "--lazy", item.folder)
            # Last, since it is what makes a boot use the disk.
            tools.run("sync", "--file-system", top)
            shutil.copyfile(KEPT_LIST, top / KEPT_LIST.name)
            tools.run("sync", "--file-system", top)
            undo.pop_all()
        if was_in_ram:
            _empty(old)  # or it would be a copy that no purge reaches


def _move_whole(item: Kept, place: Path) -> None:
    _copy(item.folder, place)
    tools.run("mount", "--bind", place, item.folder)


def _move_changes(item: Kept, place: Path) -> None:
    shipped, changes, work = item.under(_IMAGE), place / "rw", place / "work"
    _copy(item.folder, changes)
    for copy in list(changes.rglob("*")):
        original = shipped / copy.relative_to(changes)
        if copy.is_file() and original.is_file() and filecmp.cmp(copy, original, shallow=False):
            copy.unlink()
    work.mkdir()
    options = f"noatime,lowerdir={shipped},upperdir={changes},workdir={work},redirect_dir=on"
    tools.run("mount", "--types=overlay", f"--options={options}", "overlay", item.folder)


def _copy(folder: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    tools.run("cp", "--archive", "--one-file-system", "--no-target-directory", folder, place)


@contextmanager
def _services_stopped() -> Iterator[None]:
    """Stop the services and their sockets, so that nothing is written during the move."""
    try:
        tools.run("systemctl", "stop", "yantrik.target", "yantrik-*")
        yield
    finally:
        tools.run("systemctl", "start", "yantrik.target")


def _empty(folder: int) -> None:
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            shutil.rmtree(entry.name, dir_fd=folder)
        else:
            os.unlink(entry.name, dir_fd=folder)
