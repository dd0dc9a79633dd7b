"""Bringing a store up to date with what has changed since it was written."""

from dataclasses import replace

import numpy as np

from yantrik.memory.core import Core
from yantrik.memory.library import Library
from yantrik.memory.records import Change, Memory, Triple, highest


def at_start(core: Core) -> None:
    """Runs before the service answers anyone."""
    bring_up_to_date(core, core.library)


def bring_up_to_date(core: Core, incoming: Library) -> None:
    """Going back must not show minds what has since been classed as private."""
    index, change = core.library.index, Change()
    rows = np.flatnonzero(
        index.catalog["present"] & ~index.catalog.having("sensitivity", "ordinary")
    )
    live: list[Memory | Triple] = [*map(index.catalog.memory, rows.tolist()), *index.links.triples]
    classes = {item.id: item.sensitivity for item in live}
    for old in incoming.index.records(list(classes)):
        if not isinstance(old, Memory | Triple):
            continue
        if (raised := highest(old.sensitivity, classes[old.id])) == old.sensitivity:
            continue
        if isinstance(old, Memory):
            change.updated.append(replace(old, sensitivity=raised))
        else:
            change.saved.append(replace(old, sensitivity=raised))
    incoming.commit(change)
