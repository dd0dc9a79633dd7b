"""The clock that decides when things expire. It distrusts a wall clock that has jumped.

A jump may be a wrong clock, or a machine that was switched off for weeks. Either way it is believed
only after the service has run with it for three days, so one start in the wrong year deletes
nothing.
"""

import json
import time
from contextlib import suppress
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.host.files import write_whole
from yantrik.host.uptime import since_boot

BELIEVED_JUMP = 7 * 86400.0
PROBATION = 3 * 86400.0


class SteadyClock:
    def __init__(self, path: Path, last_known: float) -> None:
        """`last_known` is a time when the service last ran, for when there is no file yet."""
        self._path, self._ticked = path, since_boot()
        self._at, self._doubted = last_known, 0.0
        with suppress(FileNotFoundError, ValueError, TypeError):
            self._at, self._doubted = map(float, json.loads(path.read_bytes()))

    @property
    def in_doubt(self) -> bool:
        passed = since_boot() - self._ticked
        has_jumped = abs(time.time() - self._at - passed) > BELIEVED_JUMP
        return has_jumped and self._doubted + passed < PROBATION

    def now(self) -> float:
        return self._at + since_boot() - self._ticked if self.in_doubt else time.time()

    def save(self) -> None:
        """Save the clock's state. Call this about hourly: doubted time adds up between calls."""
        doubted = self._doubted + since_boot() - self._ticked if self.in_doubt else 0
        self._at, self._doubted, self._ticked = self.now(), doubted, since_boot()
        with suppress(YantrikError, OSError):  # a full disk must not hold up deleting
            write_whole(self._path, json.dumps([self._at, self._doubted]).encode())
