"""The mounts that this process sees."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

MOUNTINFO = Path("/proc/self/mountinfo")


@dataclass(frozen=True)
class Mount:
    point: Path
    root: str  # the folder of its file system that it shows
    number: str  # of its device, as major:minor
    filesystem: str
    source: str
    writable: bool  # the file system is, even if this mount of it is not
    upper_dir: Path | None  # where an overlay keeps its writes


def read_mounts(mountinfo: Path = MOUNTINFO) -> list[Mount]:
    return [_parse(line) for line in os.fsdecode(mountinfo.read_bytes()).split("\n") if line]


def bound_from(folder: Path) -> str | None:
    """Return the folder that a bind mount shows. It changes if that folder is moved or deleted."""
    return next((mount.root for mount in read_mounts() if mount.point == folder), None)


def _parse(line: str) -> Mount:
    """Read one line in the format of proc_pid_mountinfo(5)."""
    mount_fields, _, filesystem_fields = line.partition(" - ")
    number, root, point = mount_fields.split(" ")[2:5]
    filesystem, source, options = filesystem_fields.split(" ", 2)
    upper = re.search(r"(?:^|,)upperdir=([^,]+)", options) if filesystem == "overlay" else None
    return Mount(
        point=Path(_unescape(point)),
        root=_unescape(root),
        number=number,
        filesystem=filesystem,
        source=_unescape(source),
        writable=options.split(",")[0] == "rw",
        upper_dir=Path(_unescape(upper[1])) if upper else None,
    )


def _unescape(field: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), field)
