"""A service's lock, for a service that calls others and must not hold the lock meanwhile."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from yantrik.surface.wire import Refusal

STALE = "STALE: the state has changed. Describe the app again, then retry."


class Turns:
    """Keeps the promise of `expect_revision` without holding the lock for a whole action.

    `frozen` only notes the revision that the dispatcher is about to compare. The action's first
    turn compares it again under the lock, so nothing changes between the check and the action.
    """

    def __init__(self, revision: Callable[[], str]) -> None:
        self.lock = threading.RLock()
        self._revision = revision
        self._expected = ContextVar[str | None]("expected revision", default=None)

    @contextmanager
    def frozen(self) -> Iterator[None]:
        self._expected.set(self._revision())
        try:
            yield
        finally:
            self._expected.set(None)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Hold the lock. Call no other service in the block."""
        with self.lock:
            if self._expected.get() not in (None, self._revision()):
                raise Refusal(STALE)
            self._expected.set(None)
            yield
