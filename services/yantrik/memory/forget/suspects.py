"""Finding the stored memories that may repeat a forgotten text, without reading them all."""

from functools import cache, reduce
from itertools import islice

import numpy as np

from yantrik.memory.access.hashes import LEAST_PHRASE
from yantrik.memory.access.view import View
from yantrik.memory.forget.matcher import RepeatFinder
from yantrik.memory.model import metadata
from yantrik.memory.model.arrays import Mask, Rows
from yantrik.memory.model.records import Memory
from yantrik.memory.model.user_text import SIDE_FIELDS
from yantrik.memory.text.terms import digest, terms

_TERMS_LOOKED_UP = 8
_MOST_LACKING = 3
_MOST_UNSURE = 1000
_BRIEF_TERMS = 8  # leaves room for the terms that indexing adds


def suspects(view: View, among: Mask, finder: RepeatFinder) -> list[Memory]:
    """Return the memories that have most of a text's rarest terms, or repeat it in a side field."""
    unsure = set[int]()

    @cache
    def holding(term: str) -> frozenset[int]:
        rows = view.rows_with(term)
        return frozenset(rows[among[rows]].tolist())

    def in_metadata(packed: str) -> bool:
        return finder.may_repeat(packed) and any(map(finder.in_text, metadata.strings(packed)))

    tests = dict.fromkeys(SIDE_FIELDS, finder.in_text) | {"metadata": in_metadata}
    masks = [view.matching(column, test, finder.may_repeat) for column, test in tests.items()]
    found = np.logical_or.reduce(masks)
    # A text with no word at all, such as ":-)", has no term to look up.
    found |= view.where("digest", lambda column: np.isin(column, list(map(digest, finder.texts))))
    brief = {part for part in finder.parts - finder.texts if len(terms(part)) < LEAST_PHRASE}
    for part in brief:
        found[_as_brief(view, part)] = True
    for text in (*finder.parts - brief, *finder.topics, *finder.codes):
        rarest = sorted(map(holding, {term for term, _ in terms(text)}), key=len)[:_TERMS_LOOKED_UP]
        found[list(_in_most(rarest, 0))] = True
        # A rewording may lack some terms. Among many similar memories, only the closest are read.
        for lacking in range(1, min(len(rarest) // 2, _MOST_LACKING) + 1):
            if len(unsure) >= _MOST_UNSURE:
                break
            unsure.update(islice(_in_most(rarest, lacking), _MOST_UNSURE - len(unsure)))
    found[list(unsure)] = True
    return view.memories(view.rows(found & among))


def _as_brief(view: View, sentence: str) -> Rows:
    """Return the rows that may be just this sentence, which is too short to count as a phrase.

    Without this, a "Thanks!" in one forgotten text would have half of the store read. Provisional
    memories and passages are compared sentence by sentence, so they may be of any length.
    """
    if not (holders := [view.rows_with(term) for term, _ in terms(sentence)]):
        return np.array([], np.intp)
    rows: Rows = reduce(np.intersect1d, holders)
    is_brief = view.lengths(rows) <= _BRIEF_TERMS
    found: Rows = rows[
        is_brief | view.values("provisional", rows) | view.values("is_passage", rows)
    ]
    return found


def _in_most(sets: list[frozenset[int]], lacking: int) -> frozenset[int]:
    """Return the members of all but `lacking` of these sets, which are given smallest first."""
    nothing = frozenset[int]()
    missed = [nothing.union(*sets[: lacking + 1])] + [nothing] * lacking
    for members in sets:  # missed[n] holds those that n of the sets so far have lacked
        fewer = [nothing, *missed]
        missed = [(same & members) | (fewer[n] - members) for n, same in enumerate(missed)]
    return nothing.union(*missed)
