"""Slowing down guesses at the passphrase."""

import math

from yantrik.errors import Exit
from yantrik.host.uptime import since_boot
from yantrik.surface.secret_limits import WRONG_PASSPHRASE
from yantrik.surface.wire import Refusal

FREE_TRIES = 3
_MAX_WAIT_SECONDS = 60


class WrongPassphrase(Refusal):
    exit_code = Exit.DENIED


class Throttle:
    """After three wrong guesses, each further one brings a wait: 2 s, 4 s, and so on up to 60 s."""

    def __init__(self) -> None:
        self._wait = self._misses = 0
        self._until = 0.0

    def admit(self) -> None:
        if (left := self._until - since_boot()) > 0:
            raise Refusal(f"Too many wrong passphrases. Try again in {math.ceil(left)} s.")

    def miss(self) -> WrongPassphrase:
        self._misses += 1
        if self._misses <= FREE_TRIES:
            return WrongPassphrase(WRONG_PASSPHRASE)
        self._wait = min(self._wait * 2 or 2, _MAX_WAIT_SECONDS)
        self._until = since_boot() + self._wait
        return WrongPassphrase(f"{WRONG_PASSPHRASE} Try again in {self._wait} s.")

    def reset(self) -> None:
        self._wait = self._misses = 0
