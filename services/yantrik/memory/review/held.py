"""The memories that are private only because the classifier was unsure of them."""

import numpy as np

from yantrik.contracts.memory.records import Sensitivity
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.view import View
from yantrik.memory.ingest import edits
from yantrik.memory.model.arrays import Rows
from yantrik.memory.storage.class_log import ClassLog


def rows(view: View, log: ClassLog) -> Rows:
    """Return their rows, the last stored first."""
    return np.sort(np.fromiter(view.rows_of(list(log.held)).values(), np.intp))[::-1]


def settle(editor: Editor, log: ClassLog, ids: list[str], chosen: Sensitivity) -> list[str]:
    """Class those of these memories that are still held, and return their ids."""
    held = [one for one in editor.view().rows_of(list(dict.fromkeys(ids))) if one in log.held]
    edits.set_class(editor, log, held, chosen)
    return held
