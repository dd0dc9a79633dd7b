"""Letting long work give way to callers.

Python runs one thread at a time. Beside a thread that never rests, a quick call waits 5 ms each
time that it has let go, which makes a write ten times slower.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_WAIT_SECONDS = 0.05  # so that the long work goes on however many callers there are


class Traffic:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._callers = 0

    @contextmanager
    def calling(self) -> Iterator[None]:
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    def give_way(self) -> None:
        if self._callers:
            with self._changed:
                self._changed.wait_for(lambda: not self._callers, _LONGEST_WAIT_SECONDS)

    def _count(self, step: int) -> None:
        with self._changed:
            self._callers += step
            self._changed.notify_all()
