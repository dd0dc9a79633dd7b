"""Forgetting: a record goes with all that rests on it, and leaves a tombstone and a purge job."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from yantrik.errors import YantrikError
from yantrik.memory import machine_notes, mending, working
from yantrik.memory.activity import erasing as traces
from yantrik.memory.audit import events_of
from yantrik.memory.consolidation import merges
from yantrik.memory.core import SERVICE, Call
from yantrik.memory.erasures import note_of_removal
from yantrik.memory.gate import TO_CHANGE, View
from yantrik.memory.index.arrays import Positions, union
from yantrik.memory.index.whole import Index
from yantrik.memory.language import wording
from yantrik.memory.language.terms import terms
from yantrik.memory.records import (
    MERGE_SOURCE,
    Activity,
    Change,
    Fix,
    Link,
    Memory,
    Proposal,
    Triple,
)
from yantrik.memory.tombstones import Marks, Subject, Tombstone

_IN_DAMAGED = (
    "A damaged store that was set aside may hold this too. To erase it: "
    "yantrik doctor --erase-damaged"
)
_TERMS_LOOKED_UP = 4  # enough to narrow a search to a few rows


def may_forget(call: Call, item: Memory | Triple | Proposal | Fix | working.Item) -> bool:
    """What the person has confirmed is theirs, whoever wrote it."""
    confirmed = isinstance(item, Memory) and item.confirmed_at is not None
    return call.caller.is_person or (item.writer == call.caller.name and not confirmed)


def going_with(call: Call, view: View, memories: Sequence[Memory]) -> dict[Memory, str]:
    """The other memories in sight that go when these are forgotten, and why."""
    why = dict.fromkeys(_summarised(call, view, memories), "summary")
    going, _ = _merges(call, list(dict.fromkeys([*memories, *why])))
    why |= {merge: "merge" for merge in going if view.get(merge.id)}
    given = set(memories)
    return {memory: reason for memory, reason in why.items() if memory not in given}


def _merges(call: Call, sides: Sequence[Memory]) -> tuple[list[Memory], list[Memory]]:
    """Those that go with these sides, and those that stay since somebody has vouched for them."""
    whole, tombstones = _whole_view(call), call.core.tombstones
    if not (found := merges.made_from(sides, whole.get, whole.index.links)):
        return [], []
    marks = tombstones.marks_of(tombstones.carve(call.caller.name, "memory", sides))
    going = [
        merge
        for merge in found
        if merge.provisional
        or (may_forget(call, merge) and marks.covering(merge.text, merge.writer))
    ]
    return going, [merge for merge in found if merge not in going]


def _whole_view(call: Call) -> View:
    """A merge must go with its side even where the caller cannot see it. Never for showing."""
    return replace(call, caller=SERVICE).view(TO_CHANGE)


def _summarised(call: Call, view: View, memories: Sequence[Memory]) -> list[Memory]:
    """The facts from sessions' summaries that repeat one of these, or a sentence of one."""
    tombstones = call.core.tombstones
    drawn = view.memories(np.flatnonzero(view.index.catalog["provisional"]))
    if not drawn:
        return []
    marks = tombstones.marks_of(tombstones.carve(call.caller.name, "memory", memories))
    return [
        fact
        for fact in drawn
        if may_forget(call, fact)
        and any(
            marks.covering(part, fact.writer) for part in (fact.text, *wording.sentences(fact.text))
        )
    ]


def forget(
    call: Call,
    subject: Subject,
    chosen: Sequence[Memory | Triple],
    topic: str = "",
    kept: Collection[Memory] = (),
) -> list[str]:
    """Needs the writing lock. Returns warnings."""
    core, view = call.core, _whole_view(call)
    memories, links = [item for item in chosen if isinstance(item, Memory)], view.index.links
    going, vouched = _merges(call, memories)
    memories += [merge for merge in going if merge not in kept]
    gone: list[Memory | Link] = [*chosen, *memories]
    gone += [link for memory in memories for link in links.resting_on(memory.id)]
    change = mending.mended(view, memories)
    # Such a merge also holds what a side that stays has said, which is not to be ruled out.
    mixed = [m for m in memories if m.source == MERGE_SOURCE and change.updated]
    worded = [i for i in dict.fromkeys(gone) if isinstance(i, Memory | Triple) and i not in mixed]
    stone = _with_wholes(
        call, core.tombstones.carve(call.caller.name, subject, worded, topic), mixed
    )
    marks = core.tombstones.marks_of(stone)
    proposals = (p for p in links.proposals if may_forget(call, p))
    gone += [p for p in proposals if marks.covering(p.text or "", p.writer)]
    fixes, events = _traces(call, marks, worded, topic)
    gone = list(dict.fromkeys([*gone, *fixes]))

    spared = {m.id for m in kept} | _fitting(view.index, marks, worded)
    ids = [*stone.ids, *(fix.id for fix in fixes)]
    core.tombstones.bury(replace(stone, ids=ids, spared=sorted(spared.difference(ids))))
    core.erasures.add(note_of_removal(gone))
    traces.remove(call, events)
    _drop_recent(call, marks, worded)
    call.commit(replace(change, removed=gone))
    if topic:
        call.record((stone.id, "topic forgotten"))
    return _warnings(call, marks) + [
        f"{merge.id[:8]} was merged from this and has since been confirmed or corrected, so it "
        f"stays and may still tell of it. See: yantrik history {merge.id[:8]}"
        for merge in vouched
        if call.caller.is_person and merge.superseded_by is None
    ]


def finish_interrupted(call: Call) -> None:
    """Remove what has a tombstone and is still there: a kill or damage undid its removal."""
    core = call.core
    with core.library.writing:
        if not (found := core.library.index.records(list(core.tombstones.marks.ids))):
            return
        view = View(core.library.index, SERVICE, TO_CHANGE, incognito=False)
        memories = [item for item in found if isinstance(item, Memory)]
        resting = (link for memory in memories for link in view.index.links.resting_on(memory.id))
        change = replace(mending.mended(view, memories), removed=list({*found, *resting}))
        core.erasures.add(note_of_removal(change.removed))
        core.library.commit(change)
        call.record(*events_of(change))


def _with_wholes(call: Call, stone: Tombstone, memories: Sequence[Memory]) -> Tombstone:
    """It then also stops these, but none of their sentences."""
    marks = (call.core.tombstones.marks.mark(wording.words(memory.text)) for memory in memories)
    ids = [*stone.ids, *(memory.id for memory in memories)]
    return replace(stone, ids=ids, wholes=sorted({*stone.wholes, *marks}))


def forget_one_fix(call: Call, fix: Fix) -> None:
    """Needs the writing lock. Only this attempt against this error is kept out, not its parts."""
    tombstones = call.core.tombstones
    whole = tombstones.marks.mark(wording.words(fix.text))
    stone = tombstones.carve(call.caller.name, "fix", [])
    tombstones.bury(replace(stone, ids=[fix.id], wholes=[whole]))
    call.core.erasures.add(note_of_removal([fix]))
    call.commit(Change(removed=[fix]))


def traces_of(
    call: Call, chosen: Sequence[Memory | Triple], topic: str
) -> tuple[list[Fix], list[Activity]]:
    """The fixes and activity that would go with these. Needs a lock."""
    tombstones = call.core.tombstones
    marks = tombstones.marks_of(tombstones.carve(call.caller.name, "topic", chosen, topic))
    return _traces(call, marks, chosen, topic)


def _traces(
    call: Call, marks: Marks, worded: Sequence[Memory | Triple], topic: str
) -> tuple[list[Fix], list[Activity]]:
    """A mind's marks cover only what it wrote."""
    cues, view = traces.cues_of((item.text for item in worded), topic), call.view(TO_CHANGE)
    events = traces.covered(view.activity(call.core.activity.stored()), marks, cues)
    fixes = view.fixes()
    cut = (fix for fix in traces.cut_from(fixes, events) if may_forget(call, fix))
    return list(dict.fromkeys([*traces.covered(fixes, marks, cues), *cut])), events


def holding(index: Index, wanted: Iterable[str]) -> Positions:
    """The rows that may have all of these terms in their text."""
    return reduce(np.intersect1d, map(index.words.holding, wanted))


def _fitting(index: Index, marks: Marks, worded: Sequence[Memory | Triple]) -> set[str]:
    """The ids of the live records that repeat these. A restore must not drop those that stay."""
    parts = {part for item in worded for part in (item.text, *wording.sentences(item.text))}
    longest = (sorted({term for term, _ in terms(part)}, key=len) for part in parts)
    found = [holding(index, some[-_TERMS_LOOKED_UP:]) for some in longest if some]
    rows = union(found).tolist() if found else []
    memories = [index.catalog.memory(row) for row in rows if index.catalog["present"][row]]
    live: list[Memory | Triple] = [*memories, *index.links.triples]
    return {item.id for item in live if marks.covering_record(item)}


def _drop_recent(call: Call, marks: Marks, worded: Sequence[Memory | Triple]) -> None:
    def spaced(text: str) -> str:
        return f" {' '.join(wording.words(text))} "

    said = {spaced(item.text) for item in worded}

    def repeats(item: working.Item) -> bool:
        words = spaced(item.text)
        return bool(marks.covering(item.text, item.writer)) or any(text in words for text in said)

    for recent in (call.core.working, call.core.gaps):
        recent.drop(lambda item: may_forget(call, item) and repeats(item))


def _warnings(call: Call, marks: Marks) -> list[str]:
    if not call.caller.is_person:
        return []
    return [_IN_DAMAGED] * bool(call.core.damage.files()) + _about_notes(call, marks)


def _about_notes(call: Call, marks: Marks) -> list[str]:
    try:
        notes = machine_notes.read(call.core.person_config).text
    except YantrikError as error:  # the forgetting is done, and must not look as if it failed
        return [str(error)]
    if any(marks.covering(line, call.caller.name) for line in notes.splitlines()):
        return [f"{machine_notes.NAME} says this too, and agents read it. Only you can edit it."]
    return []
