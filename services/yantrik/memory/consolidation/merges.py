"""What forgetting does to a merge, which says in other words what each of its sides said."""

from collections.abc import Callable, Sequence

import numpy as np

from yantrik.memory.access import revisions
from yantrik.memory.access.gate import View
from yantrik.memory.model.links import Links
from yantrik.memory.model.records import MERGE_SOURCE, Memory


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


def replaced_by(view: View, memory_id: str) -> list[Memory]:
    return view.memories(np.flatnonzero(view.index.catalog.having("superseded_by", memory_id)))
