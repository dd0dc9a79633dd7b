"""The few hundred memories worth scoring, and how they stand to one another in conversations."""

import numpy as np

from yantrik.memory.gate import View
from yantrik.memory.index.arrays import Floats, Mask, Positions
from yantrik.memory.index.catalog import NOWHERE
from yantrik.memory.index.words import Bm25
from yantrik.memory.recall.query import Query

_SEEDS = 50  # from each way of searching
_REACH = 2  # turns either side of a seed


def gather(view: View, query: Query, bm25: Bm25, count: int) -> Positions:
    """The best by meaning and by words, overall and in the period asked about, with their context."""
    catalog, seeds = view.index.catalog, max(_SEEDS, count)
    found = [bm25.best(seeds), view.index.vectors.nearest(query.vector, view.mask, seeds)]
    if period := query.period:
        said = (catalog["at"] >= period.start) & (catalog["at"] <= period.end)
        happened = (catalog["event_end"] >= period.start) & (catalog["event_start"] <= period.end)
        if (then := view.mask & (said | happened)).any():
            found += [bm25.best(seeds, then), view.index.vectors.nearest(query.vector, then, seeds)]
    rows = np.unique(np.concatenate(found))
    for direction in ("previous", "next"):
        edge = rows
        for _ in range(_REACH):
            edge = catalog[direction][edge]
            edge = edge[(edge != NOWHERE) & view.mask[edge]]
            found.append(edge)
    return np.unique(np.concatenate(found))


class Context:
    """The candidates' neighbours and sessions. Hidden memories are no candidates, so lend nothing.

    A memory outside any conversation is its own context, and so loses nothing by having none.
    """

    def __init__(self, view: View, rows: Positions) -> None:
        catalog = view.index.catalog
        self._rows = rows
        self._links = {1: self._place(catalog["next"]), -1: self._place(catalog["previous"])}
        self.is_turn: Mask = (self._links[1] != NOWHERE) | (self._links[-1] != NOWHERE)
        session = catalog["namespace"][rows].astype(np.int64) << 32 | catalog["session"][rows]
        self._groups = np.unique(np.where(self.is_turn, session, -1 - rows), return_inverse=True)[1]

    def beside(self, values: Floats, steps: int, otherwise: float) -> Floats:
        """For each candidate, the value of the turn so many steps later (or earlier)."""
        places = self._links[int(np.sign(steps))]
        for _ in range(abs(steps) - 1):
            places = np.where(places == NOWHERE, NOWHERE, self._links[int(np.sign(steps))][places])
        theirs = np.where(places == NOWHERE, np.float32(otherwise), values[..., places])
        return np.where(self.is_turn, theirs, values)

    def best_in_session(self, values: Floats) -> Floats:
        order = np.argsort(self._groups, kind="stable")
        starts = np.flatnonzero(np.diff(self._groups[order], prepend=-1))
        best: Floats = np.maximum.reduceat(values[..., order], starts, axis=-1)[..., self._groups]
        return best

    def _place(self, links: Positions) -> Positions:
        linked = links[self._rows]
        places = np.minimum(np.searchsorted(self._rows, linked), len(self._rows) - 1)
        return np.where(self._rows[places] == linked, places, NOWHERE)
