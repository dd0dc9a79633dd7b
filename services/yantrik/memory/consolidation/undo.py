"""Taking a step back. The step itself stays, so that its pair is not offered again."""

from dataclasses import replace

import numpy as np

from yantrik.memory.access import revisions
from yantrik.memory.access.gate import View
from yantrik.memory.conflicts.checker import conflict_id
from yantrik.memory.consolidation import steps
from yantrik.memory.core import Call
from yantrik.memory.model.records import Change, Consolidation, Link, Memory, now
from yantrik.surface.wire import Refusal


def undo(call: Call, view: View, step: Consolidation) -> list[str]:
    """Returns the ids that are current again. Needs the writing lock, and WITH_REVISIONS."""
    if step.undone_at:
        raise Refusal("That step is undone already. See: yantrik consolidate --log")
    losers = list(map(view.find, step.losers))
    if any(loser.superseded_by != step.successor for loser in losers):
        raise Refusal(f"Its memories have changed since. See: yantrik history {step.a[:8]}")
    change = Change(
        updated=list(map(revisions.reinstate, losers)),
        saved=[replace(step, successor=None, undone_at=now())],
    )
    if step.merged:
        change.removed += _merge_of(view, step, view.find(step.merged))
    elif step.outcome == "held":
        change.removed += _question_of(call, view, step)
    call.commit(change)
    # They may clash with what was written while they were superseded.
    catalog = view.index.catalog
    back = catalog.positions(step.losers)
    call.core.unchecked |= {loser: int(catalog["seq"][row]) for loser, row in back.items()}
    return step.losers


def _merge_of(view: View, step: Consolidation, merged: Memory) -> list[Memory | Link]:
    """It needs no purge, since its sides still say all that it did."""
    replaced = np.count_nonzero(view.index.catalog.having("superseded_by", merged.id))
    if not merged.provisional:
        since = "confirmed. To change it, use: yantrik correct"
    elif merged.superseded_by or replaced > len(step.losers):
        since = "corrected or consolidated again. Undo any later step first; see: yantrik history"
    else:
        resting = view.index.links.resting_on(merged.id)
        return [merged, *(link for link in resting if link.id != step.id)]
    raise Refusal(f"This cannot be undone: the merged memory was since {since} {merged.id[:8]}")


def _question_of(call: Call, view: View, step: Consolidation) -> list[Link]:
    """What a held step put before the person. A conflict that the rules found stays."""
    links = view.index.links
    conflict = links.conflicts.get(conflict_id(step.a, step.b))
    if conflict is None:
        return []
    if conflict.resolution:
        raise Refusal(f"You settled this pair in review. See: yantrik history {step.a[:8]}")
    if conflict.reason in steps.REASONS.values():
        return [conflict, *links.proposals.under(conflict.id)]
    return list(steps.proposed(call, conflict.id))
