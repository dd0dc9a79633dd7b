"""The entry point of yantrik-memory."""

import gc
import os
import sys
from collections.abc import Callable

from yantrik.surface import daemon
from yantrik.surface.callers import Identify, only_the_person


def main(identify: Callable[[int], Identify] = only_the_person) -> int:
    if sys.argv[1:]:
        print("yantrik-memory takes no arguments. Run it with systemctl, or: yantrik up")
        return 0 if sys.argv[1] in ("-h", "--help") else 2
    # Before numpy loads: its idle threads would spin against the models' for small products.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # DuckDB searches the disk for pandas at every bound value, and loads it if it is there.
    sys.modules["pandas"] = None  # type: ignore[assignment]
    from yantrik.memory.app import MemoryApp

    gc.freeze()  # so that no collection walks the loaded modules in the middle of a request

    return daemon.run("memory", MemoryApp, identify)
