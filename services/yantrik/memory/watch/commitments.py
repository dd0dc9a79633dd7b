"""The things to come that memories name. Derived, and only in RAM.

Each memory is read once. What it names then waits in a heap until it is near enough for a notice.
"""

import heapq
import threading
import time
from collections import defaultdict
from dataclasses import replace
from datetime import datetime, tzinfo
from itertools import count

import numpy as np

from yantrik.contracts.memory.upkeep import Commitment
from yantrik.dates.commitments import Dated, find_dates
from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import WITH_REVISIONS, WITHOUT_SAMPLES
from yantrik.memory.model.arrays import Rows
from yantrik.memory.model.records import Memory, now
from yantrik.memory.search.conflicts import overruling
from yantrik.memory.watch import coming
from yantrik.memory.watch.coming import Coming
from yantrik.models.runtime import Embedder

_CALL = Call(SERVICE, "concerns")
_ROWS_A_TURN, _SECONDS_A_CALL = 100, 2

Near = tuple[int, Coming]  # a row, and one thing that it names


class Commitments:
    """Finds the commitments. Each call reads a further part of a large store, newest first."""

    def __init__(self, gate: Gate, embedder: Embedder) -> None:
        self._gate, self._embedder, self._lock = gate, embedder, threading.Lock()
        self._read_for: tuple[str, tzinfo] | None = None  # the index's layout, and the time zone
        self._is_read = np.zeros(0, np.bool_)
        self._waiting: list[tuple[float, int, Near]] = []
        self._near: list[Near] = []
        self._serial = count()  # breaks ties in the heap

    def near(self, zone: tzinfo, first: list[str]) -> list[Commitment]:
        """Return what is near enough for a notice, soonest first. Read the ids in `first` now."""
        with self._lock:
            with self._gate.read(_CALL, WITHOUT_SAMPLES) as view:
                wanted, others = self._unread(view, zone, first)
            self._read(zone, wanted)
            deadline = time.monotonic() + _SECONDS_A_CALL
            for start in range(0, len(others), _ROWS_A_TURN):  # so as not to hold up the readers
                self._read(zone, others[start : start + _ROWS_A_TURN])
                if time.monotonic() > deadline:
                    break
            self._advance(now())
            with self._gate.read(_CALL, WITHOUT_SAMPLES) as view:
                return self._listed(view) if self._read_for == (view.layout, zone) else []

    def _unread(self, view: View, zone: tzinfo, first: list[str]) -> tuple[Rows, Rows]:
        if self._read_for != (view.layout, zone):
            self._read_for = view.layout, zone
            self._is_read, self._waiting, self._near = np.zeros(0, np.bool_), [], []
        self._is_read = np.pad(self._is_read, (0, len(view.mask) - len(self._is_read)))
        rows = view.rows_of(first)
        later = successors(view, [key for key in first if key not in rows], zone)
        rows |= view.rows_of([memory.id for memory in later.values()])
        return np.array(list(rows.values()), np.intp), view.rows(~self._is_read)[::-1]

    def _read(self, zone: tzinfo, rows: Rows) -> None:
        with self._gate.read(_CALL, WITHOUT_SAMPLES) as view:
            if self._read_for != (view.layout, zone):
                return
            rows = rows[view.mask[rows] & ~self._is_read[rows]]
            texts, times = view.values("text", rows), view.values("at", rows)
            history, dated = view.under(WITH_REVISIONS), []
            for row, text, at in zip(rows.tolist(), texts, times, strict=True):
                if dates := find_dates(text, datetime.fromtimestamp(at, zone)):
                    for earlier in _replaced_by(history, view.id_at(row)):
                        dates = _as_first_said(text, dates, earlier, zone)
                    dated.append((row, text, dates))
        for row, text, dates in dated:
            for thing in coming.find(self._embedder, text, dates):
                self._wait(row, thing)
        self._is_read[rows] = True

    def _wait(self, row: int, thing: Coming) -> None:
        heapq.heappush(self._waiting, (thing.notice_at, next(self._serial), (row, thing)))

    def _advance(self, moment: float) -> None:
        """Take in what has come near, and drop what is over or put it off until next year."""
        near, self._near = self._near, []
        while self._waiting and self._waiting[0][0] <= moment:
            near.append(heapq.heappop(self._waiting)[2])
        for row, thing in near:
            if (following := thing.after(moment)) is None:
                continue
            if following.notice_at <= moment:
                self._near.append((row, following))
            else:
                self._wait(row, following)

    def _listed(self, view: View) -> list[Commitment]:
        current = [(row, thing) for row, thing in self._near if view.mask[row]]
        overruled = overruling(view, {row for row, _ in current})
        history, listed = view.under(WITH_REVISIONS), list[Commitment]()
        for (row, thing), *others in _grouped([one for one in current if one[0] not in overruled]):
            ids = [view.id_at(each) for each in (row, *(other for other, _ in others))]
            ids += [earlier.id for key in ids for earlier in _replaced_by(history, key)]
            listed.append(
                {
                    "id": ids[0],
                    "in": thing.span.start.timestamp() - now(),
                    "all_day": thing.span.start < thing.span.end,
                    "on": thing.on,
                    "also": ids[1:],
                }
            )
        return sorted(listed, key=lambda commitment: commitment["in"])


def successors(view: View, ids: list[str], zone: tzinfo) -> dict[str, Memory]:
    """Map each superseded memory to the current one that replaced it and kept one of its dates."""
    history, found = view.under(WITH_REVISIONS), {}
    for old in map(history.memory, history.rows_of(ids).values()):
        new = history.lineage.chain(old)[-1]
        dates = _as_first_said(new.text, _dates_of(new, zone), old, zone)
        if not new.superseded_by and {*map(_when, dates)} & {*map(_when, _dates_of(old, zone))}:
            found[old.id] = new
    return found


def _grouped(near: list[Near]) -> list[list[Near]]:
    """Put together the memories that name the same thing, oldest first."""
    by_day = defaultdict[object, list[list[Near]]](list)
    for row, thing in sorted(near, key=lambda one: one[0]):
        groups = by_day[thing.span.start.date()]
        if same := next((g for g in groups if g[0][0] == row or g[0][1].is_same(thing)), None):
            same.append((row, thing))
        else:
            groups.append([(row, thing)])
    return [group for groups in by_day.values() for group in groups]


def _replaced_by(history: View, memory_id: str) -> list[Memory]:
    """Return all that a current memory has replaced, newest first."""
    memory = history.get(memory_id) if history.lineage.has_predecessors(memory_id) else None
    return history.lineage.chain(memory)[-2::-1] if memory else []


def _as_first_said(text: str, dates: list[Dated], earlier: Memory, zone: tzinfo) -> list[Dated]:
    """Count a date that a revision kept from when it was first said: "tomorrow" does not move."""
    olds = _dates_of(earlier, zone)

    def first(new: Dated) -> Dated:
        for old in olds:
            is_repeated = earlier.text[old.start : old.end] == text[new.start : new.end]
            is_open = old.span is not None and old.span.end > new.said_at
            if (is_repeated and is_open) or (old.span, old.month) == (new.span, new.month):
                day = old.day if is_repeated else new.day
                return replace(new, said_at=old.said_at, span=old.span, day=day)
        return new

    return list(map(first, dates))


def _dates_of(memory: Memory, zone: tzinfo) -> list[Dated]:
    return find_dates(memory.text, datetime.fromtimestamp(memory.at, zone))


def _when(dated: Dated) -> object:
    """Leave the year out of a day, since a birthday's moves on."""
    return (dated.day.month, dated.day.day) if dated.day else dated.span or dated.month
