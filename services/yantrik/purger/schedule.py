"""Running the purger when it is due, where there is no systemd to do it. The vault hosts this."""

import subprocess
import sys
import threading
import time
from contextlib import suppress

from yantrik.host.paths import Paths
from yantrik.purge import jobs
from yantrik.purge.stores import STORES

_POLL_SECONDS = 1
_FIRST_SECONDS = 30  # by when the other services have started
_EVERY_SECONDS = 3600


class Schedule:
    def __init__(self, paths: Paths) -> None:
        self._due_files = [paths.state / store / jobs.FOLDER / jobs.DUE for store in STORES]
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="purge", daemon=True)
        if not paths.system:
            self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        seen, next_run = self._due_times(), time.monotonic() + _FIRST_SECONDS
        while not self._stop.wait(_POLL_SECONDS):
            if (times := self._due_times()) != seen or time.monotonic() >= next_run:
                seen, next_run = times, time.monotonic() + _EVERY_SECONDS
                self._purge()

    def _due_times(self) -> list[int]:
        times = []
        for due_file in self._due_files:
            with suppress(FileNotFoundError):  # nothing has been forgotten yet
                times.append(due_file.stat().st_mtime_ns)
        return times

    def _purge(self) -> None:
        """Run the purger, which logs its own result. If it is killed, its jobs stay pending."""
        with subprocess.Popen([sys.executable, "-P", "-m", "yantrik.purger"]) as purger:
            while purger.poll() is None:
                if self._stop.wait(0.1):
                    purger.kill()
                    return
