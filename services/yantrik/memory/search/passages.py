"""Ranking passages, on the scale of ranking.py, so that they can be merged with memories.

A turn is one hit, shown by its best passage. In a chat the assistant writes far more than the
person, and repeats what they said, so its turns would crowd out theirs unless they counted less.
"""

from dataclasses import replace

import numpy as np

from yantrik.memory.access.memory_view import Bm25
from yantrik.memory.access.view import View
from yantrik.memory.model.arrays import Floats, Mask, Rows, top, union
from yantrik.memory.search import ranking
from yantrik.memory.search.query import Query
from yantrik.memory.search.ranking import Ranked
from yantrik.memory.text import quantities
from yantrik.models.runtime import Embedder

_SEEDS = 60  # from each way of searching
_CODE = -0.1
_ASSISTANT = -0.35  # of which a reply that fits closely loses less: see `_of_turns`
_FROM_PROMPT, _FROM_REPLY = 0.25, 0.12  # the share of a turn's score that the other side gives
_LONG_TURN, _USUAL_TERMS = -0.1, 20  # times the log of its length: a long one fits more by chance
# A turn that revises one of the best is put before it, if it is alike and scores nearly as well.
_REVISED, _LEAST_SHARE, _LEAST_COSINE, _LOOKED_AT = 2, 0.62, 0.45, 10
_JUST_AHEAD = 0.006


def rank(view: View, query: Query, embedder: Embedder, count: int) -> list[Ranked]:
    """`view` must hold only passages."""
    if not view.mask.any():
        return []
    bm25 = view.search_words(query.words)
    if not len(rows := _gather(view, query, bm25, max(_SEEDS, 2 * count))):
        return []
    match = ranking.match(view, query, embedder, bm25, rows)
    signals = match.signals | ranking.period(view, query, rows)
    signals["not a memory"] = np.full(len(rows), ranking.NOT_A_MEMORY, np.float32)
    signals["code"] = _CODE * view.values("is_code", rows)
    turns = _turn_keys(view, rows)
    signals |= _of_turns(view, rows, turns, np.sum(list(signals.values()), axis=0))
    scores = np.sum(list(signals.values()), axis=0)
    places = _distinct(top(scores, len(rows)), turns, view.values("digest", rows), max(count, 10))
    signals["revises an earlier turn"] = _revisions(view, rows, places, scores)
    found = ranking.described(view, query, embedder, match, signals, places)[:count]
    return [replace(one, turn=int(turns[np.searchsorted(rows, one.row)])) for one in found]


def turn_of(view: View, passage_id: str) -> int | None:
    """Return the key that a hit on this passage's turn has."""
    row = view.row_of(passage_id)
    return None if row is None else int(_turn_keys(view, np.array([row]))[0])


def _gather(view: View, query: Query, bm25: Bm25, seeds: int) -> Rows:
    groups: list[Mask | None] = [None]
    if (own := view.having("role", "user")).any():
        groups.append(own)
    if period := query.period:
        then = view.where("at", lambda at: (at >= period.start) & (at <= period.end))
        groups += [then] if then.any() else []
    by_words = [bm25.best(seeds, among) for among in groups]
    return union([*by_words, *(view.nearest(query.vector, seeds, among) for among in groups)])


def _turn_keys(view: View, rows: Rows) -> Rows:
    """Return a number for each row's turn, one higher for the next turn. Others are far apart."""
    turn = view.values("turn", rows)
    of_turns = view.values("document", rows).astype(np.int64) << 32 | turn
    keys: Rows = np.where(turn > 0, of_turns, -2 - 2 * rows)
    return keys


def _of_turns(view: View, rows: Rows, turns: Rows, own: Floats) -> dict[str, Floats]:
    is_persons, is_reply = (view.has_label("role", role, rows) for role in ("user", "assistant"))
    if not (is_persons | is_reply).any():
        return {}
    keys, places = np.unique(turns, return_inverse=True)
    best = np.full(len(keys), -np.inf, np.float32)
    np.maximum.at(best, places, own)
    other = turns + is_persons - is_reply.astype(np.intp)
    found = np.searchsorted(keys, other).clip(max=len(keys) - 1)
    # The other side of the exchange fits poorly if it is no candidate.
    theirs = np.where(keys[found] == other, best[found], np.minimum(own, np.quantile(own, 0.2)))
    share = _FROM_REPLY * is_persons + _FROM_PROMPT * is_reply
    length = np.log((view.lengths(rows) + 3) / _USUAL_TERMS).clip(0)
    return {
        "conversation around it": share * (theirs - own),
        "the assistant said it": _ASSISTANT * is_reply,
        "long turn": _LONG_TURN * length * is_persons,
    }


def _distinct(order: Rows, turns: Rows, digests: Rows, count: int) -> list[int]:
    """Return the first places in this order, without a second one of any turn or text."""
    places, seen = list[int](), set[int]()
    for place in order.tolist():
        if seen.isdisjoint(keys := (turns.item(place), digests.item(place))):
            places.append(place)
        if len(places) == count:
            break
        seen.update(keys)
    return places


def _revisions(view: View, rows: Rows, places: list[int], scores: Floats) -> Floats:
    """Return a bonus for each later turn of the person's that changes a value in a leading one."""
    bonus, first = np.zeros(len(rows), np.float32), np.array(places[:_LOOKED_AT])
    own = first[view.has_label("role", "user", rows[first])].tolist()
    texts, at, order = (view.values(name, rows) for name in ("text", "at", "position"))
    for old in own[:_REVISED]:
        vectors = view.passages(int(rows[old]))
        later = [
            new
            for new in own
            if (at[new], order[new]) > (at[old], order[old])
            if scores[old] * _LEAST_SHARE < scores[new] < scores[old]
            if vectors is not None and view.cosines(vectors[0], rows[[new]])[0] > _LEAST_COSINE
            if quantities.revises(texts[old], texts[new])
        ]
        for step, new in enumerate(sorted(later[:_REVISED], key=lambda p: (at[p], order[p])), 1):
            bonus[new] = max(
                bonus[new], scores[old] + bonus[old] - scores[new] + step * _JUST_AHEAD
            )
    return bonus
