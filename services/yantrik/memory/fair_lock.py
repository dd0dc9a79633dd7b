"""A re-entrant lock that serves its waiters in order.

With threading.RLock, a thread that has just let go usually wins the lock again. Under load that
leaves a few callers waiting many times longer than the rest.
"""

import threading
from collections import deque


class FairLock:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._owner: int | None = None
        self._depth = 0
        self._waiting: deque[tuple[int, threading.Lock]] = deque()

    def __enter__(self) -> None:
        self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()

    def acquire(self, blocking: bool = True) -> bool:
        me = threading.get_ident()
        with self._guard:
            if self._owner in (None, me):
                self._owner, self._depth = me, self._depth + 1
                return True
            if not blocking:
                return False
            turn = threading.Lock()
            turn.acquire()
            self._waiting.append((me, turn))
        return turn.acquire()  # until release() has handed the lock over

    def release(self) -> None:
        with self._guard:
            if self._depth > 1:
                self._depth -= 1
            elif self._waiting:
                self._owner, turn = self._waiting.popleft()
                turn.release()
            else:
                self._owner, self._depth = None, 0
