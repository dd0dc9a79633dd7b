"""Reading the machine's memory, disks and processes from the kernel."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from typing_extensions import TypedDict

_MEMORY = {
    "total_mib": "MemTotal",
    "available_mib": "MemAvailable",
    "swap_total_mib": "SwapTotal",
    "swap_free_mib": "SwapFree",
}


class Disk(TypedDict):
    path: str
    total_mib: int
    free_mib: int


class Process(TypedDict):
    pid: int
    name: str
    memory_mib: int


class Resources(TypedDict):
    cpus: int | None
    load: list[float]
    uptime_seconds: int
    memory: dict[str, int]
    """total_mib, available_mib, swap_total_mib and swap_free_mib."""
    disks: list[Disk]
    processes: list[Process]


def memory() -> dict[str, int]:
    rows = (line.split() for line in Path("/proc/meminfo").read_text().splitlines())
    kibibytes = {row[0].rstrip(":"): int(row[1]) for row in rows}
    return {key: kibibytes.get(field, 0) >> 10 for key, field in _MEMORY.items()}


def disks(paths: list[Path]) -> list[Disk]:
    """Return the sizes of the file systems that hold these paths, each once."""
    found: dict[int, Disk] = {}
    for path in paths:
        with suppress(OSError):  # missing, or not readable by this account
            usage = shutil.disk_usage(path)
            disk = Disk(path=str(path), total_mib=usage.total >> 20, free_mib=usage.free >> 20)
            found.setdefault(path.stat().st_dev, disk)
    return list(found.values())


def largest_processes(count: int) -> list[Process]:
    """Processes are given by name only, because a command line can hold a secret."""
    found: list[Process] = []
    page_bytes = os.sysconf("SC_PAGE_SIZE")
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has ended
            resident = int((folder / "statm").read_text().split()[1]) * page_bytes
            name = (folder / "comm").read_text(errors="repath").strip()
            found.append({"pid": int(folder.name), "name": name, "memory_mib": resident >> 20})
    return sorted(found, key=lambda process: -process["memory_mib"])[:count]
