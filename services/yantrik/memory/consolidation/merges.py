"""What forgetting does to a merge, which says in other words what each of its sides said."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from yantrik.memory import revisions
from yantrik.memory.gate import View
from yantrik.memory.index.links import Links
from yantrik.memory.records import MERGE_SOURCE, Link, Memory


def made_from(
    sides: Sequence[Memory], get: Callable[[str], Memory | None], links: Links
) -> list[Memory]:
    """The merges of these, with their corrections and the merges of those in turn."""
    given, found = {side.id for side in sides}, dict[str, Memory]()
    for memory in sides:
        while memory.superseded_by and not revisions.outvoted(links, memory):
            merge = get(memory.superseded_by)
            if not merge or merge.source != MERGE_SOURCE or merge.id in given or merge.id in found:
                break
            found[merge.id] = memory = merge
    return list(found.values())


def ended(gone: Iterable[Memory | Link]) -> set[str]:
    """The ids of the merges among these that leave no successor. What they replaced returns."""
    memories = [item for item in gone if isinstance(item, Memory)]
    successors = {memory.id: memory.superseded_by for memory in memories}
    return {
        memory.id
        for memory in memories
        if memory.source == MERGE_SOURCE and revisions.survivor(successors, memory.id) is None
    }


def stranded(view: View, gone: Sequence[Memory]) -> list[Memory]:
    """The sides that stay when their merge goes. They must not vanish with it."""
    ids = {memory.id for memory in gone}
    sides = (side for merge in ended(gone) for side in replaced_by(view, merge))
    return [side for side in sides if side.id not in ids]


def replaced_by(view: View, memory_id: str) -> list[Memory]:
    return view.memories(np.flatnonzero(view.index.catalog.having("superseded_by", memory_id)))
