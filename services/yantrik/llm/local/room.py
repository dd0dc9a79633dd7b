"""Which model suits this machine, and whether a given one fits its RAM and disk."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from yantrik.host import persistence
from yantrik.llm.errors import ModelError

_OTHERS_BYTES = 500_000_000  # the system and Yantrik's services
_SPARE_DISK_BYTES = 200_000_000  # the memory's store must still be able to grow


class Default(NamedTuple):
    name: str
    ram: float  # a little under the nominal size, some of which the kernel keeps
    cores: int


DEFAULTS = (
    Default("Qwen/Qwen3-4B-GGUF:Q4_K_M", 7e9, 4),
    Default("ggml-org/Qwen3-1.7B-GGUF:Q4_K_M", 3.5e9, 1),
    Default("Qwen/Qwen3-0.6B-GGUF:Q8_0", 0, 1),
)


def default_for(ram: int, cores: int | None = None) -> str:
    cores = cores or len(os.sched_getaffinity(0))
    return next(model.name for model in DEFAULTS if ram >= model.ram and cores >= model.cores)


def check_ram(name: str, needed: int, ram: int, *, in_ram: int = 0) -> None:
    """`in_ram` is the size of a file that itself takes RAM, as on a live system."""
    if (needed := needed + in_ram + _OTHERS_BYTES) <= ram:
        return
    cause = (
        f"{name} needs a machine with {gigabytes(needed)} of RAM, and this has {gigabytes(ram)}."
    )
    if in_ram:
        cause += " The file counts twice, since it is kept in RAM: see yantrik persistence."
    raise ModelError(f"{cause} Choose a smaller model, or one elsewhere with: yantrik setup")


def check_disk(folder: Path, size: int) -> None:
    free = shutil.disk_usage(folder).free
    if size and size + _SPARE_DISK_BYTES > free:
        fix = "It is kept in RAM: see yantrik persistence." if is_in_ram(folder) else "Make room."
        raise ModelError(
            f"The download needs {gigabytes(size + _SPARE_DISK_BYTES)} in {folder}, which has "
            f"{gigabytes(free)} free. {fix} Or give a file on another disk."
        )


def is_in_ram(path: Path) -> bool:
    return persistence.describe(path) == persistence.IN_RAM


def gigabytes(size: int) -> str:
    return f"{size / 1e9:.1f} GB"
