"""The open conflicts, in groups by who wrote the newer side, for settling many at once."""

from itertools import compress

import numpy as np

from yantrik.memory.access.view import View
from yantrik.memory.model.records import Conflict


def by_writer(view: View) -> dict[str, list[Conflict]]:
    """Return the groups, the largest first. In each, the conflict that was found last is first."""
    found = sorted(view.open_conflicts(), key=lambda conflict: -conflict.detected_at)
    places = view.rows_of([conflict.b for conflict in found])
    rows = np.array([places[conflict.b] for conflict in found], np.intp)
    among = np.zeros_like(view.mask)
    among[rows] = True
    groups = {
        writer: list(compress(found, view.has_label("writer", writer, rows).tolist()))
        for writer in view.tally("writer", among)
    }
    return dict(sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])))


def place_of(view: View, conflicts: list[Conflict], card: str) -> int | None:
    """Return the place of the conflict that has this id, or carries the proposal that has."""
    carrier = next((p.conflict_id for p in view.proposals() if p.id == card), card)
    return next((place for place, one in enumerate(conflicts) if one.id == carrier), None)


def page_start(place: int, limit: int, total: int) -> int:
    """Return where the page with this place starts. Past the end, that is the last page."""
    return max(min(place, total - 1), 0) // limit * limit
