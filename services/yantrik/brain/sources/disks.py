"""How full each local, writable file system is."""

import os
import re

from yantrik.brain.core.records import Kind, Pulse, subject
from yantrik.brain.redaction import short_line
from yantrik.host.mounts import Mount, read_mounts

# A list of what is known to be local, since asking a network mount can hang for ever.
_LOCAL = re.compile("bcachefs|btrfs|exfat|ext[234]|f2fs|fuseblk|jfs|ntfs3|tmpfs|vfat|[xz]fs")
_SYSTEM_MOUNTS = re.compile("/(?:dev|proc|sys)(?:/.*)?|/run/(?!media/).*")


def read() -> list[Pulse]:
    pulses = []
    for name, mount in watched().items():
        try:
            sizes = os.statvfs(mount.point)
        except (PermissionError, FileNotFoundError):  # in a private folder, or just unmounted
            continue
        # As df counts it: what is reserved for root is neither used nor free.
        used, inodes = sizes.f_blocks - sizes.f_bfree, sizes.f_files - sizes.f_ffree
        for metric, taken, free in (
            ("used_percent", used, sizes.f_bavail),
            ("inodes_percent", inodes, sizes.f_favail),
        ):
            # Inodes are worth a word only when they will run out before the space does.
            if taken + free and (metric == "used_percent" or (free < taken and sizes.f_bavail)):
                about = subject("disk", name, metric, Kind.FILL)
                pulses.append(Pulse(about, round(100 * taken / (taken + free), 2)))
    return pulses


def watched() -> dict[str, Mount]:
    """Return one mount of each file system, by the name that the person knows it by."""
    best: dict[str, Mount] = {}
    on_top = {mount.point: mount for mount in read_mounts()}.values()
    for mount in sorted(filter(_is_watched, on_top), key=lambda m: (len(_name(m)), len(m.root))):
        # Btrfs numbers each subvolume apart, though they share their space.
        best.setdefault(mount.source if mount.filesystem == "btrfs" else mount.number, mount)
    return {short_line(_name(mount)): mount for mount in best.values()}


def _is_watched(mount: Mount) -> bool:
    point, kind = str(mount.point), mount.filesystem
    # Any other overlay keeps its writes on a file system that is watched itself.
    local = _LOCAL.fullmatch(kind) or (kind, point) == ("overlay", "/")
    stand_in = kind == "tmpfs" and point in ("/home", "/root")  # the sandbox hides them so
    if not (local and mount.writable) or stand_in or _SYSTEM_MOUNTS.fullmatch(point):
        return False
    return os.path.isdir(point)  # noqa: PTH112 - not a bound file; and this one never raises


def _name(mount: Mount) -> str:
    """The sandbox shows a separate /home only as one folder that is bound from deep inside it."""
    return str(mount.point).removesuffix(mount.root.rstrip("/")) or str(mount.point)
