"""Memories that name a day or time ahead of when they were said. Derived, and only in RAM."""

import threading
from datetime import datetime, tzinfo

import numpy as np

from yantrik.dates import Span, commitment_span
from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import WITHOUT_SAMPLES
from yantrik.memory.model.arrays import Rows
from yantrik.memory.model.records import DAY, now

_CALL = Call(SERVICE, "concerns")
_ROWS_A_CALL, _ROWS_A_TURN = 5000, 100
_OLDEST = 3 * 365 * DAY


class Commitments:
    """Finds the commitments. Each call reads a further part of a large store, newest first."""

    def __init__(self, gate: Gate) -> None:
        self._gate, self._lock = gate, threading.Lock()
        self._read_for: tuple[str, tzinfo] | None = None  # the index's layout, and the time zone
        self._is_read = np.zeros(0, np.bool_)
        self._found: dict[int, Span] = {}  # by row

    def coming(self, zone: tzinfo, first: list[str]) -> list[tuple[str, Span]]:
        """Return the commitments due within a day, soonest first. The ids in `first` are read now.

        A commitment is left out until half of the time from when it was said has passed.
        """
        with self._lock:
            with self._gate.read(_CALL, WITHOUT_SAMPLES) as view:
                rows = self._unread(view, zone, first)
            for start in range(0, len(rows), _ROWS_A_TURN):  # so as not to hold up the readers
                with self._gate.read(_CALL, WITHOUT_SAMPLES) as view:
                    self._read(view, zone, rows[start : start + _ROWS_A_TURN])
            with self._gate.read(_CALL, WITHOUT_SAMPLES) as view:
                return self._due(view) if self._read_for == (view.layout, zone) else []

    def _unread(self, view: View, zone: tzinfo, first: list[str]) -> Rows:
        if self._read_for != (view.layout, zone):
            self._read_for = view.layout, zone
            self._is_read, self._found = np.zeros(0, np.bool_), {}
        self._is_read = np.pad(self._is_read, (0, len(view.mask) - len(self._is_read)))
        unread = ~self._is_read & view.where("at", lambda at: at > now() - _OLDEST)
        wanted = [row for row in view.rows_of(first).values() if unread[row]]
        return np.concatenate([view.rows(unread)[-_ROWS_A_CALL:], np.array(wanted, np.intp)])

    def _read(self, view: View, zone: tzinfo, rows: Rows) -> None:
        if self._read_for != (view.layout, zone):
            return
        rows = rows[view.mask[rows]]
        texts, times = view.values("text", rows), view.values("at", rows)
        for row, text, at in zip(rows.tolist(), texts, times, strict=True):
            if span := commitment_span(text, datetime.fromtimestamp(at, zone)):
                self._found[row] = span
        self._is_read[rows] = True

    def _due(self, view: View) -> list[tuple[str, Span]]:
        moment, due = now(), []
        self._found = {
            row: span for row, span in self._found.items() if span.end.timestamp() > moment
        }
        for row, span in sorted(self._found.items(), key=lambda pair: pair[1].start):
            start = span.start.timestamp()
            if view.mask[row] and start - moment <= min(DAY, (start - view.memory(row).at) / 2):
                due.append((view.id_at(row), span))
        return due
