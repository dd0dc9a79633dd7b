"""Learning from the classes that the person chose.

A new text leans the way of the most similar memories that the person has classed. Nothing is stored
for this, so a forgotten memory teaches nothing. Only the memories that the writer may see count, or
a write's class would tell a mind of a hidden one.
"""

import numpy as np

from yantrik.memory.access.view import View
from yantrik.memory.model.arrays import Floats
from yantrik.memory.storage.class_log import ClassLog
from yantrik.models.runtime import Embedder

_SIMILAR_FROM = 0.45
# Log odds for each unit of similarity above that. Hiding is learned more readily than sharing.
_TOWARD_HIDING, _TOWARD_SHARING = 18.0, 8.0


def lean(view: View, log: ClassLog, embedder: Embedder, passages: Floats) -> float:
    """Return the log odds to add to the doubt about a text with these vectors."""
    if not (chosen := log.chosen and view.rows_of(list(log.chosen))):
        return 0.0
    rows = np.fromiter(chosen.values(), np.intp)
    cosines = np.nan_to_num([view.cosines(vector, rows) for vector in passages])
    excess = (embedder.similarity(cosines) - _SIMILAR_FROM).clip(0)  # passage x choice
    shared = view.has_label("sensitivity", "ordinary", rows)
    # Any passage can hide a text, but each must be like a shared one to clear it.
    up, down = (excess * ~shared).max(), (excess * shared).max(axis=1).min()
    return float(_TOWARD_HIDING * up if up > down else -_TOWARD_SHARING * down)
