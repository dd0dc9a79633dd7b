"""The machine's disks and partitions, as lsblk sees them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from yantrik.host.persistence import LIVE_MEDIUM, RAM_DEVICES
from yantrik.privileged.persistence import LABEL, tools

SECTOR = 512  # the unit of lsblk's START, whatever the disk's own
_COLUMNS = "NAME,TYPE,SIZE,START,RO,MODEL,FSTYPE,LABEL,PARTLABEL,PARTTYPE,MOUNTPOINTS"
_EFI_TYPES = ("0xef", "c12a7328-f81f-11d2-ba4b-00a0c93ec93b")


@dataclass(frozen=True)
class Device:
    path: str
    kind: str  # disk, part, loop, rom, crypt, lvm and so on
    size: int
    start: int
    read_only: bool
    model: str
    content: str  # such as: ext4 "photos"
    is_persistence: bool
    is_efi: bool
    mounts: tuple[str, ...]
    children: tuple["Device", ...]

    @property
    def name(self) -> str:
        return Path(self.path).name

    @property
    def end(self) -> int:
        return self.start + self.size

    @property
    def is_storage(self) -> bool:
        return self.kind in ("disk", "part", "loop") and not self.path.startswith(RAM_DEVICES)

    def family(self) -> Iterator["Device"]:
        yield self
        for child in self.children:
            yield from child.family()

    def medium(self) -> "Device | None":
        """Return the part of this device that the live system runs from, if any."""
        return next((d for d in self.family() if str(LIVE_MEDIUM) in d.mounts), None)


def disks() -> list[Device]:
    listed = tools.run("lsblk", "--json", "--bytes", "--paths", f"--output={_COLUMNS}")
    return [_device(row) for row in json.loads(listed)["blockdevices"]]


def persistence_disks(found: list[Device]) -> list[Device]:
    """Return the persistence disks that a boot would use."""
    return [d for disk in found for d in disk.family() if d.is_persistence and d.is_storage]


def size_text(size: int) -> str:
    return f"{size / (1 << 30):.1f} GiB" if size >= 1 << 30 else f"{size >> 20} MiB"


def _device(row: dict[str, Any]) -> Device:
    label = f' "{row["label"]}"' if row["label"] else ""
    return Device(
        path=row["name"],
        kind=row["type"],
        size=row["size"] or 0,
        start=int(row["start"] or 0) * SECTOR,
        read_only=row["ro"],
        model=(row["model"] or "").strip(),
        content=(row["fstype"] or "") + label,
        is_persistence=LABEL in (row["label"], row["partlabel"]),
        is_efi=row["parttype"] in _EFI_TYPES,
        mounts=tuple(filter(None, row["mountpoints"])),
        children=tuple(map(_device, row.get("children", ()))),
    )
