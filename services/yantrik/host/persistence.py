"""Tell whether a folder will still be there after a reboot, and whether its disk is encrypted."""

import os
from dataclasses import dataclass
from pathlib import Path

from yantrik.host.mounts import MOUNTINFO, Mount, read_mounts

LIVE_MEDIUM = Path("/run/live/medium")  # the stick or disc that the live system started from
SYSFS = Path("/sys")
RAM_FILESYSTEMS = frozenset({"tmpfs", "ramfs", "rootfs", "devtmpfs"})
RAM_DEVICES = ("/dev/zram", "/dev/ram")


@dataclass(frozen=True)
class Persistence:
    persistent: bool
    summary: str
    encrypted: bool | None = None  # None: no disk of this machine holds it
    device: str | None = None


IN_RAM = Persistence(False, "in RAM only: lost at shutdown")


def describe(state_dir: Path, mountinfo: Path = MOUNTINFO, sysfs: Path = SYSFS) -> Persistence:
    """Say where writes to `state_dir` end up. The folder need not exist or be readable."""
    try:
        mounts = read_mounts(mountinfo)
    except OSError as error:
        return Persistence(False, f"unknown: cannot read {mountinfo} ({error.strerror})")
    mount = _mount_holding(Path(os.path.realpath(state_dir)), mounts)
    if mount and mount.upper_dir:
        mount = _mount_holding(mount.upper_dir, [other for other in mounts if not other.upper_dir])
        if mount is None:
            # A container: the host keeps the overlay's writes, out of our sight.
            return Persistence(True, "persistent for as long as this container is kept")
    if mount is None:
        return Persistence(False, f"unknown: no mounted file system holds {state_dir}")
    if mount.filesystem in RAM_FILESYSTEMS or mount.source.startswith(RAM_DEVICES):
        return IN_RAM
    return _on_disk(mount, sysfs)


def _on_disk(mount: Mount, sysfs: Path) -> Persistence:
    # Btrfs gives its mounts numbers of their own, so try the name too.
    name = Path(os.path.realpath(mount.source)).name
    entries = (sysfs / "dev/block" / mount.number, sysfs / "class/block" / name)
    entry = next((entry for entry in entries if (entry / "dev").exists()), None)
    if entry is None:
        return Persistence(True, f"persistent, on {mount.source}")
    if locked := _beneath_encryption(entry):
        return Persistence(True, f"persistent, on {locked} (encrypted)", True, locked)
    return Persistence(True, f"persistent, on {mount.source} (not encrypted)", False, mount.source)


def _beneath_encryption(entry: Path) -> str | None:
    """Return the device that holds this one's bytes encrypted, also by way of LVM or RAID."""
    lower, uuid = sorted(entry.glob("slaves/*")), entry / "dm/uuid"
    if lower and uuid.exists() and uuid.read_text().startswith(("CRYPT-LUKS", "CRYPT-PLAIN")):
        return f"/dev/{lower[0].name}"
    found = [_beneath_encryption(device) for device in lower]
    return found[0] if found and all(found) else None


def _mount_holding(path: Path, mounts: list[Mount]) -> Mount | None:
    """Return the deepest mount above `path`; of two on one point, the later hides the earlier."""
    above = [mount for mount in reversed(mounts) if path.is_relative_to(mount.point)]
    return max(above, key=lambda mount: len(mount.point.parts), default=None)
