"""Reading the machine's memory, disks and processes from the kernel."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from yantrik.surface.wire import Json

_MEMORY = {
    "total_mib": "MemTotal",
    "available_mib": "MemAvailable",
    "swap_total_mib": "SwapTotal",
    "swap_free_mib": "SwapFree",
}


def memory() -> Json:
    rows = (line.split() for line in Path("/proc/meminfo").read_text().splitlines())
    kibibytes = {row[0].rstrip(":"): int(row[1]) for row in rows}
    return {key: kibibytes.get(field, 0) >> 10 for key, field in _MEMORY.items()}


def uptime_seconds() -> int:
    return int(float(Path("/proc/uptime").read_text().split()[0]))


def disks(places: list[Path]) -> list[Json]:
    """Of the file systems that hold these places, each once."""
    found: dict[int, Json] = {}
    for place in places:
        with suppress(OSError):  # missing, or not this account's to see
            usage = shutil.disk_usage(place)
            sizes = {"total_mib": usage.total >> 20, "free_mib": usage.free >> 20}
            found.setdefault(place.stat().st_dev, {"path": str(place), **sizes})
    return list(found.values())


def largest_processes(count: int) -> list[Json]:
    """By name only: a command line can hold a secret."""
    found: list[Json] = []
    page_bytes = os.sysconf("SC_PAGE_SIZE")
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has ended
            resident = int((folder / "statm").read_text().split()[1]) * page_bytes
            name = (folder / "comm").read_text(errors="replace").strip()
            found.append({"pid": int(folder.name), "name": name, "memory_mib": resident >> 20})
    return sorted(found, key=lambda process: -process["memory_mib"])[:count]
