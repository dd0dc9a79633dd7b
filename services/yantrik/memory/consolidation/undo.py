"""Taking a step back. The step itself stays, so that its pair is not offered again."""

from dataclasses import replace

from yantrik.memory.access.gate import Editor
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.consolidation import steps
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Conflict, Consolidation, Link, Memory, Record, now
from yantrik.surface.wire import Refusal


def undo(editor: Editor, step: Consolidation) -> None:
    """Make the step's losers current again, and remove what the step wrote."""
    if step.undone_at:
        raise Refusal("That step is undone already. See: yantrik consolidate --log")
    view = editor.unfiltered()
    change = Change(saved=[replace(step, successor=None, undone_at=now())])
    for loser in map(view.find, step.losers):
        if loser.superseded_by != step.successor:
            raise Refusal(f"Its memories have changed since. See: yantrik history {step.a[:8]}")
        change.reinstate(loser)
    if step.merged:
        change.removed += _merge_of(view, step, view.find(step.merged))
    elif step.outcome == "held":
        change.removed += _held_links(view, step)
    editor.commit(change)


def _merge_of(view: UnfilteredView, step: Consolidation, merged: Memory) -> list[Record]:
    """Return the merge with its links. It needs no purge, since its sides say all that it did."""
    if not merged.provisional:
        since = "confirmed. To change it, use: yantrik correct"
    elif merged.superseded_by or len(view.lineage.predecessors(merged.id)) > len(step.losers):
        since = "corrected or consolidated again. Undo any later step first; see: yantrik history"
    else:
        return [
            merged,
            *(link for link in view.links.depending_on(merged.id) if link.id != step.id),
        ]
    raise Refusal(f"This cannot be undone: the merged memory was since {since} {merged.id[:8]}")


def _held_links(view: UnfilteredView, step: Consolidation) -> list[Link]:
    """Return what a held step put before the person. A conflict that the rules found stays."""
    conflict = view.links.conflicts.get(Conflict.id_of(step.a, step.b))
    if conflict is None:
        return []
    if conflict.resolution:
        raise Refusal(f"You settled this pair in review. See: yantrik history {step.a[:8]}")
    if conflict.reason in steps.REASONS.values():
        return [conflict, *view.proposals(conflict)]
    return list(steps.proposed(view, conflict))
