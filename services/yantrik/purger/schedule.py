"""Without systemd, what its path and timer units do: run the purger when it is due."""

import subprocess
import sys
import threading
import time
from contextlib import suppress

from yantrik.host.paths import Paths
from yantrik.purge import jobs
from yantrik.purge.stores import STORES

_LOOK_SECONDS = 1
_FIRST_SECONDS = 30  # by when the other services have started
_EVERY_SECONDS = 3600


class Schedule:
    def __init__(self, paths: Paths) -> None:
        self._bells = [paths.state / store / jobs.FOLDER / jobs.DUE for store in STORES]
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="purge", daemon=True)
        if not paths.system:
            self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        heard, next_run = self._rung(), time.monotonic() + _FIRST_SECONDS
        while not self._stop.wait(_LOOK_SECONDS):
            if (rung := self._rung()) != heard or time.monotonic() >= next_run:
                heard, next_run = rung, time.monotonic() + _EVERY_SECONDS
                self._purge()

    def _rung(self) -> list[int]:
        times = []
        for bell in self._bells:
            with suppress(FileNotFoundError):  # nothing has been forgotten yet
                times.append(bell.stat().st_mtime_ns)
        return times

    def _purge(self) -> None:
        """It logs its own result. Cut short, it leaves its jobs pending."""
        with subprocess.Popen([sys.executable, "-P", "-m", "yantrik.purger"]) as purger:
            while purger.poll() is None:
                if self._stop.wait(0.1):
                    purger.kill()
                    return
