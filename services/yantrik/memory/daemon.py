"""The entry point of yantrik-memory."""

import gc
import os
import sys

from yantrik.host import dumps
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings
from yantrik.surface import daemon
from yantrik.surface.actions import App


def main() -> int:
    return daemon.run("memory", _open)


def _open(paths: Paths, settings: Settings) -> App:
    dumps.forbid()  # a dump would be a copy that no purge reaches
    # Before numpy loads: its idle threads would spin against the models' for small products.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # DuckDB searches the disk for pandas at every bound value, and loads it if it is there.
    sys.modules["pandas"] = None  # type: ignore[assignment]
    from yantrik.memory.app import MemoryApp

    gc.freeze()  # so that no collection walks the loaded modules in the middle of a request
    return MemoryApp(paths, settings)
