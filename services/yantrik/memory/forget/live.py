"""Making a plan for the live store. All of this needs a lock of the library."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache, partial
from itertools import islice

import numpy as np

from yantrik.memory.access.gate import TO_CHANGE, View
from yantrik.memory.core import Call, Core
from yantrik.memory.forget import plan as plans
from yantrik.memory.forget.matcher import Search, Worded
from yantrik.memory.forget.plan import Plan, Records, Request
from yantrik.memory.model import metadata
from yantrik.memory.model.arrays import Mask
from yantrik.memory.model.fields import ASIDES
from yantrik.memory.model.records import Link, Memory, Proposal
from yantrik.memory.storage.index.index import Index
from yantrik.memory.text.terms import digest, terms

_TERMS_LOOKED_UP = 8
_MOST_LACKING = 3
_MOST_UNSURE = 1000


def may_forget(call: Call, item: Worded) -> bool:
    """What the person has confirmed is theirs, whoever wrote it."""
    confirmed = isinstance(item, Memory) and item.confirmed_at is not None
    return call.caller.is_person or (item.writer == call.caller.name and not confirmed)


def plan_forgetting(
    call: Call,
    chosen: Mapping[Memory | Link, str],
    *,
    whole: Collection[str] = (),
    keep: Collection[str] = (),
    topic: str = "",
) -> Plan:
    """The plan covers rows that a mind cannot see, so show it only through a view."""
    request = Request(
        chosen=chosen,
        whole=whole,
        keeps=keep.__contains__,
        may_forget=partial(_is_in_reach, call, call.view(TO_CHANGE)),
        topic=topic,
        is_new=True,
    )
    return plans.make(records_of(call.core, going=[item.id for item in chosen]), request)


def plan_removal(core: Core, items: Iterable[Memory | Link]) -> Plan:
    """Just these, with the links that rest on them."""
    request = Request(chosen=dict.fromkeys(items, "chosen"), keeps=lambda _: True)
    return plans.make(records_of(core), request)


def records_of(core: Core, going: Collection[str] = ()) -> Records:
    """`going` names memories that need no search, since they go anyway."""
    index = core.library.index
    catalog = index.catalog
    old = catalog["present"] & ~catalog["current"]
    # A lookup by id reads a whole column, so all successors are looked up at once.
    rows = catalog.positions(list(catalog.tally("superseded_by", old)))
    old_rows = np.flatnonzero(old)
    others = catalog["present"].copy()
    others[list(catalog.positions(list(going)).values())] = False

    def replaced_by(memory_id: str) -> list[Memory]:
        if memory_id not in rows:
            return []
        found = old_rows[catalog.having("superseded_by", memory_id, old_rows)]
        return list(map(catalog.memory, found.tolist()))

    return Records(
        get=lambda memory_id: catalog.memory(rows[memory_id]) if memory_id in rows else None,
        replaced_by=replaced_by,
        links=index.links,
        suspects=partial(suspects, index, others),
        traces=[*core.activity.stored(), *core.working.all(), *core.gaps.all()],
    )


def suspects(index: Index, among: Mask, search: Search) -> list[Memory]:
    """The memories that may repeat a forgotten text, found by their terms or in an aside."""
    catalog, unsure = index.catalog, set[int]()

    @cache
    def holding(term: str) -> frozenset[int]:
        rows = index.words.holding(term)
        return frozenset(rows[among[rows]].tolist())

    def in_metadata(packed: str) -> bool:
        return search.is_cued(packed) and any(map(search.in_text, metadata.strings(packed)))

    tests = dict.fromkeys(ASIDES, search.in_text) | {"metadata": in_metadata}
    found = np.logical_or.reduce([catalog.matching(*test) for test in tests.items()])
    # A text with no word at all, such as ":-)", has no term to look up.
    found |= np.isin(catalog["digest"], list(map(digest, search.texts)))
    for text in (*search.parts, *search.topics, *search.codes):
        rarest = sorted(map(holding, {term for term, _ in terms(text)}), key=len)[:_TERMS_LOOKED_UP]
        found[list(_in_most(rarest, 0))] = True
        # A rewording may lack some terms. Among many similar memories, only the closest are read.
        for lacking in range(1, min(len(rarest) // 2, _MOST_LACKING) + 1):
            if len(unsure) >= _MOST_UNSURE:
                break
            unsure.update(islice(_in_most(rarest, lacking), _MOST_UNSURE - len(unsure)))
    found[list(unsure)] = True
    return list(map(catalog.memory, np.flatnonzero(found & among).tolist()))


def _in_most(sets: list[frozenset[int]], lacking: int) -> frozenset[int]:
    """The members of all but `lacking` of these sets, which are given smallest first."""
    nothing = frozenset[int]()
    missed = [nothing.union(*sets[: lacking + 1])] + [nothing] * lacking
    for members in sets:  # missed[n] holds those that n of the sets so far have lacked
        fewer = [nothing, *missed]
        missed = [(same & members) | (fewer[n] - members) for n, same in enumerate(missed)]
    return nothing.union(*missed)


def _is_in_reach(call: Call, view: View, item: Worded) -> bool:
    if call.caller.is_person or not may_forget(call, item):
        return call.caller.is_person
    return isinstance(item, Proposal) or view.admits(item.namespace, None, 0)
