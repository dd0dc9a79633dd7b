"""The brain's own clock, which counts time asleep and switched off, and ignores being set."""

import time

from yantrik.brain.core.records import DAY, Now
from yantrik.host.uptime import since_boot

# Across a restart only the wall clock tells how long it was, and that may be wrong by years.
# A longer gap is not counted. Reminders go by the wall clock too, so none is late for that.
_LONGEST_OFF = 30 * DAY


class Clock:
    def __init__(self, last: Now) -> None:
        off = time.time() - last.wall
        self._origin = last.at + (off if 0 < off <= _LONGEST_OFF else 0) - since_boot()

    def now(self) -> Now:
        return Now(self._origin + since_boot(), time.time())
