"""Forgetting: a record goes with all that rests on it, and leaves a tombstone and a purge job."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from yantrik.memory import working
from yantrik.memory.core import Call
from yantrik.memory.erasures import note_of_removal
from yantrik.memory.gate import TO_CHANGE, View
from yantrik.memory.language.terms import normalise
from yantrik.memory.records import Change, Link, Memory, Proposal, Triple
from yantrik.memory.tombstones import Marks, Subject


def is_own(call: Call, item: Memory | Triple | Proposal | working.Item) -> bool:
    return call.caller.is_person or item.writer == call.caller.name


def forget(
    call: Call, subject: Subject, chosen: Sequence[Memory | Triple], topic: str = ""
) -> list[Memory]:
    """Needs the writing lock. Returns the memories that went, with those built on the chosen."""
    core, view, who = call.core, call.view(TO_CHANGE), call.caller.name
    marks = core.tombstones.marks_of(core.tombstones.carve(who, subject, chosen, topic))
    memories = [item for item in chosen if isinstance(item, Memory)]
    memories = list(dict.fromkeys([*memories, *_summarised(call, view, marks, subject)]))
    links = view.index.links
    resting = [link for memory in memories for link in links.resting_on(memory.id)]
    quoting = [p for p in links.proposals if is_own(call, p) and marks.covering(p.text or "", who)]
    gone: list[Memory | Link] = list(dict.fromkeys([*memories, *chosen, *resting, *quoting]))

    worded = [item for item in gone if isinstance(item, Memory | Triple)]
    stone = core.tombstones.carve(who, subject, worded, topic)
    core.tombstones.bury(stone if call.caller.is_person else replace(stone, only_from=who))
    core.erasures.add(note_of_removal(gone))
    said = [normalise(item.text) for item in worded]
    for recent in (core.working, core.gaps):
        recent.drop(
            lambda item: (
                any(text in normalise(item.text) for text in said)
                or (is_own(call, item) and bool(marks.covering(item.text, item.writer)))
            )
        )
    call.commit(Change(removed=gone, updated=_relinked(view, memories)))
    if topic:
        call.record((stone.id, "topic forgotten"))
    return memories


def _summarised(call: Call, view: View, marks: Marks, subject: Subject) -> list[Memory]:
    """The facts from sessions' summaries that repeat a forgotten memory, or a sentence of one."""
    if subject == "triples":
        return []
    drawn = view.memories(np.flatnonzero(view.index.catalog["provisional"]))
    return [m for m in drawn if is_own(call, m) and marks.covering_a_sentence(m.text, m.writer)]


def _relinked(view: View, gone: list[Memory]) -> list[Memory]:
    """Where only a middle revision goes, the one before it points to the one after."""
    successors = {memory.id: memory.superseded_by for memory in gone}
    catalog, mended = view.index.catalog, []
    for memory in (memory for memory in gone if memory.superseded_by):
        after = memory.superseded_by
        while after in successors:
            after = successors[after]
        rows = np.flatnonzero(catalog.having("superseded_by", memory.id)).tolist()
        before = map(catalog.memory, rows)
        mended += [
            replace(m, superseded_by=after) for m in before if after and m.id not in successors
        ]
    return mended
