"""Removing what imports stored: the lines that left their files, or all of one run."""

from collections.abc import Mapping, Sequence

from yantrik.contracts.memory.imports import Removed
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.view import View
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.model import standing
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Memory, Triple


def drop_lines(forgetter: Forgetter, editor: Editor, left: Mapping[str, set[str]]) -> Removed:
    """Remove the records that now stand nowhere. `left` has the files that each id has left."""
    view, going, staying, kept = editor.unfiltered(), list[Memory | Triple](), [], []
    for item in view.records(list(left)):
        if not isinstance(item, Memory | Triple):
            continue
        places = standing.places(item) - left[item.id]
        if isinstance(item, Memory) and (version := _persons_version(view, item, since=0)):
            kept.append(version)
            places = places or {standing.ELSEWHERE}
        if places:
            staying.append(standing.placed(item, places))
        else:
            going.append(item)
    editor.commit(Change.saving(staying))
    return _discard(forgetter, editor, going, kept)


def undo(forgetter: Forgetter, editor: Editor, run: str, started: float) -> Removed:
    view, going, kept = editor.unfiltered(), list[Memory | Triple](), []
    for memory in view.memories(view.rows(view.having("batch", run))):
        if version := _persons_version(view, memory, since=started):
            kept.append(version)
        else:
            going.append(memory)
    going += [triple for triple in view.links.triples if triple.batch == run and not _said(triple)]
    return _discard(forgetter, editor, going, kept)


def _persons_version(view: View, memory: Memory, since: float) -> Memory | None:
    """Return the memory if the person has confirmed or repeated it, or else its correction."""
    successor = view.lineage.successor(memory)
    corrected = view.lineage.why(memory) == "correction" and (memory.superseded_at or 0) >= since
    if successor and corrected and successor.batch is None:
        return view.lineage.revisions(memory)[-1]
    confirmed = memory.confirmed_at is not None and memory.confirmed_at >= since
    return memory if confirmed or _said(memory) else None


def _said(item: Memory | Triple) -> bool:
    return standing.SAID in standing.places(item)


def _discard(
    forgetter: Forgetter, editor: Editor, going: Sequence[Memory | Triple], kept: Sequence[Memory]
) -> Removed:
    """Remove the records, and the unconfirmed merges that repeat their words."""
    merges = editor.unfiltered().lineage.merges_of(m for m in going if isinstance(m, Memory))
    plan = forgetter.plan_removal(editor, [*going, *(m for m in merges if m.provisional)])
    if going:
        forgetter.discard(editor, plan)
    return {
        "removed": len(plan.memories),
        "removed_triples": sum(isinstance(link, Triple) for link in plan.links),
        "kept": [{"id": memory.id, "text": memory.text} for memory in dict.fromkeys(kept)],
    }
