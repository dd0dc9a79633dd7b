"""Choosing the few hundred memories worth scoring, and finding their neighbouring turns."""

import numpy as np

from yantrik.memory.access.memory_view import Bm25
from yantrik.memory.access.view import View
from yantrik.memory.model.arrays import NOWHERE, Floats, Mask, Rows, union
from yantrik.memory.search.query import Query

_SEEDS = 50  # from each way of searching
_REACH = 2  # turns either side of a seed
_LIST_SEEDS, _LIST_REACH = 3, 20  # a list's steps are stored one after another


def gather(view: View, query: Query, bm25: Bm25, count: int) -> Rows:
    """Return the best rows by meaning and by words, with the conversation turns around them.

    If the query names a period, the best rows within that period are added.
    """
    seeds = max(_SEEDS, count)
    found = [bm25.best(seeds), view.nearest(query.vector, seeds)]
    if query.step is not None or query.beside:
        best = [bm25.best(_LIST_SEEDS), view.nearest(query.vector, 1)]
        found += [_stored_around(view, row) for row in union(best).tolist()]
    if period := query.period:
        start, end = period.start, period.end
        said = view.where("at", lambda at: (at >= start) & (at <= end))
        ended_later = view.where("event_end", lambda at: at >= start)
        if (then := said | (ended_later & view.where("event_start", lambda at: at <= end))).any():
            found += [bm25.best(seeds, then), view.nearest(query.vector, seeds, then)]
    rows = union(found)
    for direction in ("previous", "next"):
        edge = rows
        for _ in range(_REACH):
            edge = view.values(direction, edge)
            edge = edge[(edge != NOWHERE) & view.mask[edge]]
            found.append(edge)
    return union(found)


def _stored_around(view: View, row: int) -> Rows:
    """Return the rows stored just before and after this one, counting only visible ones."""
    before, after = np.flatnonzero(view.mask[:row]), row + np.flatnonzero(view.mask[row:])
    return np.concatenate([before[-_LIST_REACH:], after[:_LIST_REACH]])


class Context:
    """Gives each candidate the values of its neighbouring turns and of its session.

    Hidden memories are never candidates, so they affect no score. A memory outside any conversation
    counts as its own neighbour, so it is at no disadvantage.
    """

    def __init__(self, view: View, rows: Rows) -> None:
        self._rows = rows
        following, previous = view.values("next", rows), view.values("previous", rows)
        self._links = {1: self._place(following), -1: self._place(previous)}
        self.is_turn: Mask = (self._links[1] != NOWHERE) | (self._links[-1] != NOWHERE)
        namespace = view.values("namespace", rows).astype(np.int64)
        session = namespace << 32 | view.values("session", rows)
        keys = np.where(self.is_turn, session, -1 - rows)
        self._by_session = np.argsort(keys)
        ordered = keys[self._by_session]
        self._session_starts = np.flatnonzero(np.diff(ordered, prepend=ordered[0] - 1))
        self._sessions = np.searchsorted(ordered[self._session_starts], keys)

    def beside(self, values: Floats, steps: int, otherwise: float) -> Floats:
        """Return for each candidate the value of the turn `steps` later (earlier if negative)."""
        places = self._links[int(np.sign(steps))]
        for _ in range(abs(steps) - 1):
            places = np.where(places == NOWHERE, NOWHERE, self._links[int(np.sign(steps))][places])
        theirs = np.where(places == NOWHERE, np.float32(otherwise), values[..., places])
        return np.where(self.is_turn, theirs, values)

    def best_in_session(self, values: Floats) -> Floats:
        best = np.maximum.reduceat(values[..., self._by_session], self._session_starts, axis=-1)
        each: Floats = best[..., self._sessions]
        return each

    def _place(self, linked: Rows) -> Rows:
        places = np.minimum(np.searchsorted(self._rows, linked), len(self._rows) - 1)
        return np.where(self._rows[places] == linked, places, NOWHERE)
