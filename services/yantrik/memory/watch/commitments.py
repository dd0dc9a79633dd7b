"""Memories that name a day or time ahead of when they were said. Derived, and only in RAM."""

import threading
import weakref
from datetime import datetime, tzinfo

import numpy as np

from yantrik.dates import Span, commitment_span
from yantrik.memory.model.records import DAY, now
from yantrik.memory.storage.index.index import Index
from yantrik.memory.storage.repository import Library
from yantrik.surface.callers import SAMPLE_NAMESPACE

_ROWS_A_CALL, _ROWS_A_TURN = 5000, 100
_OLDEST = 3 * 365 * DAY


class Commitments:
    """A large store is read a part at each call, the newest first."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._of: tuple[weakref.ref[Index], tzinfo] | None = None
        self._read = np.zeros(0, np.bool_)
        self._found: dict[int, Span] = {}  # by position

    def coming(self, library: Library, zone: tzinfo, first: list[str]) -> list[tuple[str, Span]]:
        """The ids of those within a day, the soonest first. It reads `first` out of turn.

        One that was only just said waits until half of the time has gone.
        """
        with self._lock:
            index, moment = library.index, now()
            if self._of != (of := (weakref.ref(index), zone)):  # a restore brings another index
                self._of, self._read, self._found = of, np.zeros(0, np.bool_), {}
            self._read_some(library, index, zone, first)
            self._found = {r: s for r, s in self._found.items() if s.end.timestamp() > moment}
            with library.reading:
                catalog = index.catalog
                return [
                    (catalog.id(row), span)
                    for row, span in sorted(self._found.items(), key=lambda pair: pair[1].start)
                    if catalog["current"][row]
                    if (start := span.start.timestamp()) - moment
                    <= min(DAY, (start - catalog["at"][row]) / 2)
                ]

    def _read_some(self, library: Library, index: Index, zone: tzinfo, first: list[str]) -> None:
        catalog = index.catalog
        with library.reading:
            self._read = np.pad(self._read, (0, len(catalog) - len(self._read)))
            unread = ~self._read & catalog["current"] & (catalog["at"] > now() - _OLDEST)
            unread &= ~catalog.having("namespace", SAMPLE_NAMESPACE)
            wanted = [row for row in catalog.positions(first).values() if unread[row]]
        rows = np.concatenate([np.flatnonzero(unread)[-_ROWS_A_CALL:], np.array(wanted, np.int64)])
        for start in range(0, len(rows), _ROWS_A_TURN):
            with library.reading:  # in turns, so that it does not fight readers for the GIL
                for row in rows[start : start + _ROWS_A_TURN].tolist():
                    said = datetime.fromtimestamp(catalog["at"][row], zone)
                    if span := commitment_span(catalog["text"][row] or "", said):
                        self._found[row] = span
        self._read[rows] = True
