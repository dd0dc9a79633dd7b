"""Tell whether a folder will still be there after a reboot, and whether its disk is encrypted."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

MOUNTINFO = Path("/proc/self/mountinfo")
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


@dataclass(frozen=True)
class _Mount:
    point: Path
    number: str  # of its device, as major:minor
    filesystem: str
    source: str
    upper_dir: Path | None  # where an overlay keeps its writes


_IN_RAM = Persistence(False, "in RAM only: lost at shutdown")


def describe(state_dir: Path, mountinfo: Path = MOUNTINFO, sysfs: Path = SYSFS) -> Persistence:
    """Say where writes to `state_dir` end up. The folder need not exist or be readable."""
    try:
        lines = os.fsdecode(mountinfo.read_bytes()).split("\n")
    except OSError as error:
        return Persistence(False, f"unknown: cannot read {mountinfo} ({error.strerror})")
    mounts = [_parse(line) for line in lines if line]
    mount = _mount_holding(Path(os.path.realpath(state_dir)), mounts)
    if mount and mount.upper_dir:
        mount = _mount_holding(mount.upper_dir, [other for other in mounts if not other.upper_dir])
        if mount is None:
            # A container: the host keeps the overlay's writes, out of our sight.
            return Persistence(True, "persistent for as long as this container is kept")
    if mount is None:
        return Persistence(False, f"unknown: no mounted file system holds {state_dir}")
    if mount.filesystem in RAM_FILESYSTEMS or mount.source.startswith(RAM_DEVICES):
        return _IN_RAM
    return _on_disk(mount, sysfs)


def _on_disk(mount: _Mount, sysfs: Path) -> Persistence:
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
    """The device that holds this one's bytes encrypted, also by way of LVM or RAID."""
    lower, uuid = sorted(entry.glob("slaves/*")), entry / "dm/uuid"
    if lower and uuid.exists() and uuid.read_text().startswith(("CRYPT-LUKS", "CRYPT-PLAIN")):
        return f"/dev/{lower[0].name}"
    found = [_beneath_encryption(device) for device in lower]
    return found[0] if found and all(found) else None


def _mount_holding(path: Path, mounts: list[_Mount]) -> _Mount | None:
    """The deepest mount above `path`; of two on one point, the later hides the earlier."""
    above = [mount for mount in reversed(mounts) if path.is_relative_to(mount.point)]
    return max(above, key=lambda mount: len(mount.point.parts), default=None)


def _parse(line: str) -> _Mount:
    """Read one line in the format of proc_pid_mountinfo(5)."""
    mount_fields, _, filesystem_fields = line.partition(" - ")
    filesystem, source, options = filesystem_fields.split(" ", 2)
    upper = re.search(r"(?:^|,)upperdir=([^,]+)", options) if filesystem == "overlay" else None
    return _Mount(
        point=Path(_unescape(mount_fields.split(" ")[4])),
        number=mount_fields.split(" ")[2],
        filesystem=filesystem,
        source=_unescape(source),
        upper_dir=Path(_unescape(upper[1])) if upper else None,
    )


def _unescape(field: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), field)
