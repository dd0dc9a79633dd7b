"""Turning a target into an empty persistence file system."""

from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.privileged.persistence import LABEL, tools
from yantrik.privileged.persistence.devices import SECTOR, disks
from yantrik.privileged.persistence.targets import Target

# Fixed, not benchmarked here: the disk must also unlock on a slow machine with 1 GiB.
_KEY_COST = ("--pbkdf=argon2id", "--pbkdf-memory=262144", "--pbkdf-force-iterations=4")
_MOUNTS = Path("/run/live/persistence")  # where a boot would mount it


def release(target: Target) -> None:
    """Unmount the target. If anything is busy, this fails before a byte is written."""
    if target.start is None:
        mounts = [mount for device in target.device.family() for mount in device.mounts]
        try:
            for mount in sorted(mounts, reverse=True):
                tools.run("umount", mount)
        except YantrikError as error:
            raise YantrikError(f"Nothing was erased. {error} Close what uses it.") from None


def clear(target: Target) -> str:
    """Wipe the target's signatures, and return the device to format."""
    if target.start is None:
        paths = [device.path for device in target.device.family()]
    else:
        paths = [_add_partition(target.device.path, target.start, target.size)]
    force = ["--force"] if len(paths) > 1 else []
    # Wipe the partitions before the table that says where they are.
    for path in reversed(paths):
        tools.settle()
        tools.run("wipefs", "--all", *force, path)
    if len(paths) > 1:
        tools.settle()
        tools.run("partx", "--delete", paths[0], fine=(0, 1))  # udev may have done it
    tools.settle()
    return paths[0]


def encrypt(device: str, passphrase: str) -> str:
    """Encrypt the device, and return its unlocked mapping."""
    name = f"{LABEL}-{Path(device).name}"
    options = ("--batch-mode", "--type=luks2", f"--label={LABEL}", *_KEY_COST)
    tools.run("cryptsetup", "luksFormat", *options, "--key-file=-", device, given=passphrase)
    tools.run("cryptsetup", "open", "--key-file=-", device, name, given=passphrase)
    return f"/dev/mapper/{name}"


def make_file_system(device: str) -> Path:
    """Format and mount the device, and return the mount point."""
    tools.run("mkfs.ext4", "-q", "-m", "1", "-L", LABEL, device)
    top = _MOUNTS / Path(device).name
    tools.run("mount", "--mkdir", "--types=ext4", "--options=noatime", device, top)
    return top


def _add_partition(stick: str, start: int, size: int) -> str:
    """Add one MBR entry, and tell the kernel of it alone: it cannot reread a table in use."""
    gently = ("--append", "--no-reread", "--no-tell-kernel", "--wipe=never")
    entry = f"start={start // SECTOR}, size={size // SECTOR}, type=83\n"
    tools.run("sfdisk", *gently, "--wipe-partitions=never", stick, given=entry)
    table = tools.run("partx", "--raw", "--noheadings", "--output=START,NR", stick)
    number = dict(line.split() for line in table.splitlines())[str(start // SECTOR)]
    tools.run("partx", "--update", f"--nr={number}", stick)
    tools.settle()
    (disk,) = (disk for disk in disks() if disk.path == stick)
    for child in disk.children:
        if child.start == start:
            return child.path
    raise YantrikError(
        f"The kernel did not take the new partition {number} of {stick}. Restart, and give that."
    )
