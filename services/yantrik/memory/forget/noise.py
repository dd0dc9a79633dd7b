"""Noise: what was captured in passing long ago, and has been of no use since."""

import numpy as np

from yantrik.memory.access.gate import Editor
from yantrik.memory.access.view import View
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.model.arrays import Mask, Rows
from yantrik.memory.model.records import (
    DAY,
    KINDS,
    PROMPT_IMPORTANCE,
    PROMPT_SOURCE,
    SUMMARY_SOURCE,
    now,
)


def find_noise(view: View, days: int) -> Rows:
    """Return the rows of the noise, oldest first."""
    cutoff = now() - days * DAY
    mask = _captured(view) & view.where("confirmed_at", np.isnan)
    for touch in ("at", "restated_at", "used_at"):
        mask &= ~view.where(touch, lambda moments: moments > cutoff)
    # A memory that replaced another was chosen by somebody, and now stands for both.
    rows = np.array(
        [r for r in view.rows(mask).tolist() if not view.lineage.has_predecessors(view.id_at(r))],
        np.intp,
    )
    return rows[np.argsort(view.values("at", rows), kind="stable")]


def remove_noise(forgetter: Forgetter, editor: Editor, ids: set[str], days: int) -> int:
    """Remove those of these memories that are still noise. Their words may be remembered again."""
    view = editor.view()
    captures = [
        view.memory(row) for row in find_noise(view, days).tolist() if view.id_at(row) in ids
    ]
    if captures:
        plan = forgetter.plan_removal(editor, captures)
        said = {(memory.writer, memory.text) for memory in captures}
        prompts = (event for event in forgetter.activity.stored() if event.kind == "prompt")
        plan.traces += [event for event in prompts if (event.writer, event.text) in said]
        forgetter.discard(editor, plan)
    return len(captures)


def _captured(view: View) -> Mask:
    """Return the automatic captures, less those since said on purpose or made more important."""

    def unraised(column: str, label: str, usual: float) -> Mask:
        return view.having(column, label) & view.where("importance", lambda value: value <= usual)

    prompts = unraised("source", PROMPT_SOURCE, PROMPT_IMPORTANCE)
    facts = unraised("source", SUMMARY_SOURCE, KINDS["note"].importance)
    edits = unraised("kind", "file_edit", KINDS["file_edit"].importance)
    return ((prompts | facts) & view.where("provisional", lambda flags: flags)) | edits
