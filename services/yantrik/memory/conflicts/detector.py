"""Deciding which of a memory's neighbours it is in conflict with. This takes no lock."""

import operator
from dataclasses import dataclass
from typing import NamedTuple

from yantrik.memory.conflicts import origins
from yantrik.memory.model.arrays import Floats
from yantrik.memory.model.records import PAIRED, Conflict, Memory
from yantrik.memory.text import differences
from yantrik.memory.text.labels.reader import Reader
from yantrik.models.windows import window, windows

# In log odds.
_CLASH_FROM = 0.7
_FURTHER_CLASH_FROM = 3.0  # a new fact seldom changes two things
_PER_CLOSENESS = 4.0  # the judge now and then sees a clash between unrelated notes
_FALSE_BELOW = -2.0
_SURE = 9.0

USUAL_CLOSENESS, _CLOSEST = 0.6, 0.9  # see neighbours.py
_COMPANIONS_REASON = "the companion finds"  # starts the reason of a consolidation that was held


class Side(NamedTuple):
    """A memory, and the part of it that is closest to the other side."""

    memory: Memory
    window: int
    vector: Floats | None

    @property
    def text(self) -> str:
        return window(self.memory.text, self.window)


Pair = tuple[Side, Side]


def in_order(one: Side, other: Side) -> Pair:
    """Return the older side first."""
    return (one, other) if one.memory.last_said <= other.memory.last_said else (other, one)


@dataclass(frozen=True)
class Detector:
    reader: Reader

    def clashing(self, closeness: list[tuple[Pair, float]]) -> list[Pair]:
        """Of the pairs that one memory is in, return those that clash, the surest first."""
        pairs = [pair for pair, _ in closeness]
        leans = (_PER_CLOSENESS * (min(one, _CLOSEST) - USUAL_CLOSENESS) for _, one in closeness)
        totals = map(operator.add, self.odds(pairs), leans)
        judged = sorted(zip(totals, pairs, strict=True), key=lambda one: -one[0])
        return [
            pair
            for place, (odds, pair) in enumerate(judged)
            if odds > (_FURTHER_CLASH_FROM if place else _CLASH_FROM)
        ]

    def rejects(self, conflict: Conflict, a: Memory, b: Memory) -> bool:
        """Return whether an open conflict, which older rules may have found, is clearly false."""
        if conflict.resolution or conflict.reason == PAIRED:
            return False
        if conflict.reason.startswith(_COMPANIONS_REASON):
            return origins.belong_together(a, b)
        if any(len(windows(side.text)) > 1 for side in (a, b)):  # which parts clashed is not known
            return origins.to_compare(a, b, (a.text, b.text)) is None
        return self.odds([(Side(a, 0, None), Side(b, 0, None))])[0] < _FALSE_BELOW

    def odds(self, pairs: list[Pair]) -> list[float]:
        """Return for each (older, newer) the log odds that the two cannot both hold."""
        found, asked = [-_SURE] * len(pairs), {}
        for place, (older, newer) in enumerate(pairs):
            texts = origins.to_compare(older.memory, newer.memory, (older.text, newer.text))
            if texts is None:
                continue
            if all(self.reader.is_english(s.text, s.vector) for s in (older, newer)):
                asked[place] = texts
            elif differences.in_one_value(*texts):
                found[place] = _SURE
        verdicts = self.reader.judge.clashes(list(asked.values())).tolist()
        for place, odds in zip(asked, verdicts, strict=True):
            found[place] = odds
        return found
