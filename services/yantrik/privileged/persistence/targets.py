"""Deciding what may be written to, and what that would destroy. Nothing here writes."""

import os
from dataclasses import dataclass
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.privileged.persistence import tools
from yantrik.privileged.persistence.devices import Device, size_text

MIB = 1 << 20
# Past the largest image, so that a newer one written to the stick stops short of the data.
STICK_START = 1024 * MIB
_MBR_ENTRIES = 4
_MBR_REACH = (1 << 41) - MIB
_SYSTEM_FOLDERS = ("/boot", "/etc", "/home", "/run/live", "/usr", "/var")


@dataclass(frozen=True)
class Target:
    device: Device
    size: int
    losses: list[str]  # what it holds now
    start: int | None = None  # set for a new partition in the boot stick's free space

    @property
    def title(self) -> str:
        where = self.device.path
        return where if self.start is None else f"the free space of {where}"


def choose(path: str, disks: list[Device]) -> Target:
    """Return the target at this path. Refuse one that no confirmation could make safe."""
    for disk in disks:
        for device in disk.family():
            if device.path == os.path.realpath(path):
                return _target(device, disk)
    raise YantrikError(f"{path} is not a disk or a partition. To list them: yantrik persistence")


def free_space(stick: Device) -> tuple[int, int]:
    """Return the start and size of what lies behind the last partition."""
    used = max((child.end for child in stick.children), default=stick.size)
    start = max(STICK_START, -(-used // MIB) * MIB)
    return start, max(min(stick.size, _MBR_REACH) // MIB * MIB - start, 0)


def _target(device: Device, disk: Device) -> Target:
    if device.read_only or device.kind == "rom":
        raise YantrikError(f"{device.path} is read-only. Choose another disk.")
    if not device.is_storage:
        raise YantrikError(f"A boot would not find {device.path}. Choose a disk or a partition.")
    if medium := disk.medium():
        if device is disk:
            return _behind_the_image(disk)
        # The image's EFI partition lies inside the image's own.
        if device.start < medium.end or device.is_efi:
            raise YantrikError(
                f"The system starts from {device.path}. For the free space behind it, give "
                f"{disk.path}."
            )
    for member in device.family():
        _refuse_if_needed(member)
    return Target(device, device.size, [loss for d in device.family() for loss in _losses(d)])


def _refuse_if_needed(device: Device) -> None:
    for mount in device.mounts:
        if mount in ("/", "[SWAP]") or any(map(Path(mount).is_relative_to, _SYSTEM_FOLDERS)):
            raise YantrikError(
                f"The running system needs {device.path}, for {mount}. Choose another disk. To "
                'replace a persistence disk, start from the boot menu\'s "in RAM only".'
            )
    if not device.is_storage:
        raise YantrikError(
            f"{device.path} is open on that disk. Close it first, with cryptsetup, vgchange or "
            "mdadm."
        )


def _behind_the_image(stick: Device) -> Target:
    found = _probe(stick.path)
    is_hybrid = (found.get("TYPE"), found.get("PTTYPE")) == ("iso9660", "dos")
    if not is_hybrid or stick.medium() is stick:
        raise YantrikError(
            f"The system runs from {stick.path}, which is not a plain copy of the ISO as dd makes "
            "one. Give a spare partition of it, or another disk."
        )
    for child in stick.children:
        if child.is_persistence:
            raise YantrikError(
                f"{stick.path} already has the persistence partition {child.path}. To erase it "
                "and start afresh, give that."
            )
    start, size = free_space(stick)
    if not size or len(stick.children) >= _MBR_ENTRIES:
        raise YantrikError(
            f"{stick.path} has no room for a partition behind its first {size_text(start)}. Give "
            "a spare partition of it, or another disk."
        )
    # Writing an image drops the partition's entry, and leaves its data.
    earlier = _content(_probe(stick.path, start))
    return Target(stick, size, [f"an earlier partition: {earlier}"] if earlier else [], start)


def _losses(device: Device) -> list[str]:
    content = _content(_probe(device.path)) or _unknown_data(device)
    mounted = f", mounted on {', '.join(device.mounts)}" if device.mounts else ""
    return [f"{device.path}, {size_text(device.size)}: {content}{mounted}"] if content else []


def _unknown_data(device: Device) -> str:
    """Look for data with no signature, as some encrypted volumes have none."""
    with Path(device.path).open("rb") as raw:
        used = raw.read(MIB).strip(b"\0") or device.mounts
    return "data of an unknown kind" if used else ""


def _content(found: dict[str, str]) -> str:
    if kind := found.get("TYPE"):
        return kind + (f' "{found["LABEL"]}"' if "LABEL" in found else "")
    return "a partition table" if "PTTYPE" in found else ""


def _probe(path: str, offset: int = 0) -> dict[str, str]:
    """Ask blkid, since udev's record may be stale. Exit 2 means no signature, and 8 several."""
    command = ("blkid", "--probe", f"--offset={offset}", "--output=export", path)
    lines = tools.run(*command, fine=(0, 2, 8)).replace("\\ ", " ").splitlines()
    return dict(line.split("=", 1) for line in lines if "=" in line)
