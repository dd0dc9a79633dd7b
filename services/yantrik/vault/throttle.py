"""Slowing down guesses at the passphrase."""

import math
import time

from yantrik.errors import Exit
from yantrik.surface.secret_limits import WRONG_PASSPHRASE
from yantrik.surface.wire import Refusal

FREE_TRIES = 3
_MAX_WAIT_SECONDS = 60


class WrongPassphrase(Refusal):
    exit_code = Exit.DENIED


def now() -> float:
    """Unlike the monotonic clock, this one goes on while the machine sleeps."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


class Throttle:
    """Its owner lets one guess through at a time."""

    def __init__(self) -> None:
        self._wait = self._misses = 0
        self._until = 0.0

    def admit(self) -> None:
        if (left := self._until - now()) > 0:
            raise Refusal(f"Too many wrong passphrases. Try again in {math.ceil(left)} s.")

    def miss(self) -> WrongPassphrase:
        self._misses += 1
        if self._misses <= FREE_TRIES:
            return WrongPassphrase(WRONG_PASSPHRASE)
        self._wait = min(self._wait * 2 or 2, _MAX_WAIT_SECONDS)
        self._until = now() + self._wait
        return WrongPassphrase(f"{WRONG_PASSPHRASE} Try again in {self._wait} s.")

    def reset(self) -> None:
        self._wait = self._misses = 0
