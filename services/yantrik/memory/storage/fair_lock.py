"""A re-entrant lock that serves its waiters in order, and may let in a few at once.

With threading.RLock, a thread that has just let go usually wins the lock again. Under load that
leaves a few callers waiting many times longer than the rest.
"""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager


class FairLock:
    def __init__(self, seats: int = 1) -> None:
        self._seats = self._free = seats
        self._guard = threading.Lock()
        self._held: dict[int, list[int]] = {}  # the seats that each entry of a thread took
        self._waiting: deque[tuple[int, threading.Lock]] = deque()

    def __enter__(self) -> None:
        self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()

    @property
    def held(self) -> bool:
        """Whether this thread holds the lock."""
        return threading.get_ident() in self._held

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Take every seat. The thread must hold none yet."""
        if self.held:
            raise RuntimeError("a shared lock cannot be made exclusive")
        self.acquire(seats=self._seats)
        try:
            yield
        finally:
            self.release()

    def acquire(self, blocking: bool = True, seats: int = 1) -> bool:
        me, turn = threading.get_ident(), threading.Lock()
        with self._guard:
            if me in self._held:
                seats = 0
            elif not self._waiting and self._free >= seats:
                self._free -= seats
            elif blocking:
                turn.acquire()
                self._waiting.append((seats, turn))
            else:
                return False
            self._held.setdefault(me, []).append(seats)
        return turn.acquire()  # at once, or when release() has handed the seats over

    def release(self) -> None:
        me = threading.get_ident()
        with self._guard:
            self._free += self._held[me].pop()
            if not self._held[me]:
                del self._held[me]
            while self._waiting and self._waiting[0][0] <= self._free:
                seats, turn = self._waiting.popleft()
                self._free -= seats
                turn.release()
