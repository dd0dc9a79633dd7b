"""Noise: what was captured in passing long ago, and has been of no use since."""

import numpy as np

from yantrik.memory.access.gate import View
from yantrik.memory.activity.recorder import PROMPT_IMPORTANCE
from yantrik.memory.core import Call
from yantrik.memory.forget.forgetter import discard
from yantrik.memory.forget.live import plan_removal
from yantrik.memory.model.arrays import Mask, Positions
from yantrik.memory.model.records import DAY, KINDS, PROMPT_SOURCE, SUMMARY_SOURCE, Memory, now
from yantrik.memory.storage.index.catalog import Catalog


def find(view: View, days: int) -> Positions:
    """Oldest first."""
    catalog, cutoff = view.index.catalog, now() - days * DAY
    mask = view.mask & _captured(catalog) & np.isnan(catalog["confirmed_at"])
    for touch in ("at", "restated_at", "used_at"):
        mask &= ~(catalog[touch] > cutoff)  # which holds for NaN, too
    # One that replaced another was chosen by somebody, and now stands for both.
    successors = catalog.tally("superseded_by", catalog["present"] & ~catalog["current"])
    mask[list(catalog.positions(list(successors)).values())] = False
    rows = np.flatnonzero(mask)
    return rows[np.argsort(catalog["at"][rows], kind="stable")]


def drop(call: Call, captures: list[Memory]) -> None:
    """Needs the writing lock. Their words may be remembered again."""
    plan = plan_removal(call.core, captures)
    said = {(memory.writer, memory.text) for memory in captures}
    prompts = (event for event in call.core.activity.stored() if event.kind == "prompt")
    plan.traces += [event for event in prompts if (event.writer, event.text) in said]
    discard(call, plan)


def _captured(catalog: Catalog) -> Mask:
    """Saying one again on purpose ends its being provisional, and raising it spares it too."""
    importance = catalog["importance"]
    prompts = catalog.having("source", PROMPT_SOURCE) & (importance <= PROMPT_IMPORTANCE)
    facts = catalog.having("source", SUMMARY_SOURCE) & (importance <= KINDS["note"].importance)
    edits = catalog.having("kind", "file_edit") & (importance <= KINDS["file_edit"].importance)
    captured: Mask = ((prompts | facts) & catalog["provisional"]) | edits
    return captured
