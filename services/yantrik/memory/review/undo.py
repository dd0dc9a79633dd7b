"""Taking a decision back: all of it, or nothing if a later change stands in the way."""

from dataclasses import dataclass, field, replace

from yantrik.memory.access.gate import Editor
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.forget.plan import Plan
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Conflict, Decision, Derivation, Memory, Triple
from yantrik.memory.review.decisions import WHY, Changeable, Effects, stored
from yantrik.memory.storage.class_log import ClassLog
from yantrik.surface.ids import find_among
from yantrik.surface.wire import NotFound, Refusal

_SINCE = {
    "superseded_by": "corrected or replaced",
    "sensitivity": "given another class",
    "confirmed_at": "confirmed",
}
_NONE_SUCH = (
    "No decision has that id. It may be undone already, or have gone with something that was "
    "forgotten. See: yantrik review --decided"
)


@dataclass
class _Withdrawal(Plan):
    """A plan that removes what a decision wrote, and restores the rest in the same commit."""

    restoring: Change = field(default_factory=Change)

    def change(self) -> Change:
        removed = [*self.restoring.removed, *self.memories, *self.links]
        return replace(self.restoring, removed=list(dict.fromkeys(removed)))


def find(view: UnfilteredView, untrusted_id: str) -> Decision:
    table = view.links.decisions
    try:
        return table.get(untrusted_id) or find_among(untrusted_id, table, "decision", "")
    except NotFound:
        raise NotFound(_NONE_SUCH) from None


def undo(editor: Editor, log: ClassLog, forgetter: Forgetter, decision: Decision) -> None:
    view, effects = editor.unfiltered(), Effects.of(decision)
    items = stored(view, [*effects.after, *effects.added])
    added = [items[one] for one in effects.added if one in items]
    _refuse_after_later_decisions(view, decision, effects)
    _refuse_if_changed(view, effects, items)
    change = _restoring(view, decision, effects, items)
    change.removed += [item for item in added if not isinstance(item, Memory)]
    change.removed += [p for c in added if isinstance(c, Conflict) for p in view.proposals(c)]
    log.restore(effects.log)
    if written := [item for item in added if isinstance(item, Memory)]:
        # Its bytes are purged too: with no id left, nobody could forget the text later.
        plan, staying = forgetter.plan_removal(editor, written), {one.id for one in change.saved}
        links = [link for link in plan.links if link.id not in staying]
        forgetter.discard(editor, _Withdrawal(plan.memories, links, restoring=change))
    else:
        editor.commit(change)
    editor.record((decision.id, "undone"))


def _restoring(
    view: UnfilteredView, decision: Decision, effects: Effects, items: dict[str, Changeable]
) -> Change:
    change = Change(removed=[decision])
    for item_id in effects.before.keys() & items.keys():  # a triple may have been forgotten
        fields = dict(effects.before[item_id])
        why = fields.pop(WHY, None)
        item = replace(items[item_id], **fields)
        (change.updated if isinstance(item, Memory) else change.saved).append(item)  # type: ignore[arg-type]
        if why:
            change.derivations.append(Derivation(item_id, fields["superseded_by"], why))
        elif "superseded_by" in fields:
            change.reinstated.append(item_id)
    for proposal in view.links.proposals.under(decision.id):
        if proposal.id == decision.id:  # a replaced MACHINE.md
            change.removed.append(proposal)
        else:
            change.saved.append(replace(proposal, closed_by=None))
    return change


def _refuse_after_later_decisions(view: UnfilteredView, decision: Decision, own: Effects) -> None:
    near = {d for one in decision.subjects.split() for d in view.links.decisions.under(one)}
    for later in sorted(near, key=lambda other: -other.number):
        if later.number > decision.number and _builds_on(later, own):
            raise Refusal(
                f"A later decision, {later.id[:8]}, is about the same memory. Undo that one first."
            )


def _builds_on(later: Decision, own: Effects) -> bool:
    other = Effects.of(later)
    changed = (fields.keys() & own.after.get(one, {}) for one, fields in other.before.items())
    rests_on_it = not other.after.keys().isdisjoint(own.added)
    return rests_on_it or any(changed) or not other.log.keys().isdisjoint(own.log)


def _refuse_if_changed(
    view: UnfilteredView, effects: Effects, items: dict[str, Changeable]
) -> None:
    for item_id, fields in effects.after.items():
        if (item := items.get(item_id)) is None:
            if "superseded_by" in fields or "resolution" in fields:
                raise Refusal("This cannot be undone: what it was about is no longer there.")
            continue
        for name, value in fields.items():
            if vars(item)[name] != value:
                raise _changed(item, _SINCE.get(name, "changed"))
        if item_id in effects.added and isinstance(item, Memory):
            if any(one.id not in effects.before for one in view.lineage.predecessors(item_id)):
                raise _changed(item, "chosen over another")
            if any(one.id not in effects.added for one in view.links.triples.under(item_id)):
                raise _changed(item, "given triples")


def _changed(item: Changeable, how: str) -> Refusal:
    if isinstance(item, Triple | Conflict):
        noun = type(item).__name__.lower()
        return Refusal(f"This cannot be undone: its {noun} has changed since.")
    return Refusal(f"This cannot be undone: the memory {item.id[:8]} has since been {how}.")
