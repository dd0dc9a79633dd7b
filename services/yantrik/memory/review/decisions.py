"""Recording what a decision of the person's changes, so that it can be undone.

with deciding(editor, log, "classed", "health") as made:
    editor.commit(...)      # the Decision joins each commit, so a kill cannot part the two
made.id

A decision holds ids, classes and times. The only texts that an undo needs are proposals, and those
stay in their own table, closed, where forgetting and redaction find them.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Self

from yantrik.contracts.memory.records import DecisionKind
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.model.change import Change
from yantrik.memory.model.fields import MUTABLE, TEXT, names_with
from yantrik.memory.model.records import (
    Conflict,
    Decision,
    Memory,
    Proposal,
    Record,
    Triple,
    new_id,
    now,
)
from yantrik.memory.storage.class_log import ClassLog, Standing

KEPT = 2000
WHY = "why"  # stands among a memory's fields for the reason of its derivation

Fields = dict[str, Any]
Changeable = Memory | Triple | Conflict

_TEXTS = names_with(Memory, TEXT)
_OF_A_MEMORY = [n for n in names_with(Memory, MUTABLE) if n not in (*_TEXTS, "uses", "used_at")]
_OF_A_NEW_MEMORY = ("superseded_by", "confirmed_at")


@dataclass
class Effects:
    """What a decision did. Each mapping is by a record's id."""

    before: dict[str, Fields] = field(default_factory=dict)  # the fields that it changed
    after: dict[str, Fields] = field(default_factory=dict)  # what must still hold for an undo
    added: list[str] = field(default_factory=list)
    log: dict[str, Standing] = field(default_factory=dict)  # the class log's earlier state

    @classmethod
    def of(cls, decision: Decision) -> Self:
        return cls(**json.loads(decision.effects))


def stored(view: UnfilteredView, ids: Iterable[str]) -> dict[str, Changeable]:
    """Return the memories, triples and conflicts that have these ids."""
    ids, links = list(ids), view.links
    found = (links.triples.get(one) or links.conflicts.get(one) for one in ids)
    memories = map(view.memory, view.rows_of(ids).values())
    return {item.id: item for item in (*memories, *filter(None, found))}


def in_order(view: UnfilteredView) -> list[Decision]:
    """Return the decisions, the first one first."""
    return sorted(view.links.decisions, key=lambda decision: decision.number)


class Making:
    """A decision that is being made. `id` is None if it changed nothing, or cannot be undone."""

    def __init__(self, editor: Editor, blank: Decision, log: dict[str, Standing]) -> None:
        self.id: str | None = None
        self._editor, self._blank, self._log = editor, blank, log
        self._effects, self._subjects = Effects(), dict[str, None]()
        self._kept = list[Proposal]()

    def about(self, *items: Memory | Conflict) -> None:
        """Name records that it rests on, even if it does not change them."""
        for item in items:
            name = "superseded_by" if isinstance(item, Memory) else "resolution"
            self._effects.after.setdefault(item.id, {})[name] = vars(item)[name]
            self._subjects |= {item.id: None} if isinstance(item, Memory) else {}

    def keep(self, proposal: Proposal) -> None:
        """Keep a text for the undo, as a closed proposal that has the decision's id."""
        self._kept.append(replace(proposal, id=self._blank.id))

    def amend(self, change: Change) -> Change:
        """Return the change with the decision in it, and its proposals closed, not removed."""
        view, effects = self._editor.unfiltered(), self._effects
        written = [i for i in (*change.updated, *change.saved) if isinstance(i, Changeable)]
        old = stored(view, (item.id for item in written))
        if any(_changes_text(old.get(item.id), item) for item in written):
            return change
        for memory, _ in change.added:
            self._subjects[memory.id] = None
            effects.added.append(memory.id)
            effects.after[memory.id] = {name: vars(memory)[name] for name in _OF_A_NEW_MEMORY}
        for item in written:
            self._note(view, old.get(item.id), item)
        closed = [*self._kept, *(item for item in change.removed if isinstance(item, Proposal))]
        effects.log = self._log
        if not (effects.before or effects.added or effects.log or closed):
            return change
        is_new, self.id = self.id is None, self._blank.id
        packed = json.dumps(vars(effects), separators=(",", ":"))
        decision = replace(self._blank, subjects=" ".join(self._subjects), effects=packed)
        removed = [item for item in change.removed if not isinstance(item, Proposal)]
        return replace(
            change,
            saved=[*change.saved, *(replace(p, closed_by=self.id) for p in closed), decision],
            removed=[*removed, *(_oldest(view) if is_new else ())],
        )

    def _note(self, view: UnfilteredView, old: Changeable | None, new: Changeable) -> None:
        effects = self._effects
        if not isinstance(new, Triple):
            self.about(new)
        if old is None:
            effects.added.append(new.id)
            return
        for name in _OF_A_MEMORY if isinstance(new, Memory) else vars(new):
            if vars(old)[name] != vars(new)[name]:
                effects.before.setdefault(new.id, {}).setdefault(name, vars(old)[name])
                effects.after.setdefault(new.id, {})[name] = vars(new)[name]
        if isinstance(old, Memory) and "superseded_by" in effects.before.get(old.id, ()):
            effects.before[old.id].setdefault(WHY, view.lineage.why(old))


@contextmanager
def deciding(
    editor: Editor, log: ClassLog, kind: DecisionKind, choice: str | None = None
) -> Iterator[Making]:
    """Record the commits in the block as one decision. A mind's are not recorded."""
    last = max((one.number for one in editor.unfiltered().links.decisions), default=0)
    blank = Decision(id=new_id(), number=last + 1, kind=kind, choice=choice, at=now())
    with log.watched() as earlier:
        making = Making(editor, blank, earlier)
        editor.amend = making.amend if editor.call.caller.is_person else None
        try:
            yield making
        finally:
            editor.amend = None


def _changes_text(old: Changeable | None, new: Changeable) -> bool:
    names = names_with(type(new), TEXT)
    return old is not None and any(vars(old)[name] != vars(new)[name] for name in names)


def _oldest(view: UnfilteredView) -> list[Record]:
    """Return the decisions that make room for a new one, with their proposals."""
    extra = len(view.links.decisions) + 1 - KEPT
    going = islice(in_order(view), extra) if extra > 0 else ()
    return [link for decision in going for link in view.links.with_proposals(decision)]
