"""The person's recent decisions, and taking them back."""

from pydantic import Field

from yantrik.contracts.memory.writes import Decisions, ReplacedNotes, TakenBack
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.api.arguments import ById
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.review import replaced_notes as notes
from yantrik.memory.review import summaries
from yantrik.memory.review import undo as undoing
from yantrik.memory.review.decisions import in_order
from yantrik.memory.storage.class_log import ClassLog
from yantrik.memory.storage.person_files import PersonFiles
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Zoned
from yantrik.surface.wire import Refusal

_FILE_FIRST = "This decision replaced MACHINE.md. Undo it with: yantrik review --undo {}"


class Page(Zoned):
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, le=1 << 30)


class Chosen(Zoned):
    ids: list[Id] = Field(min_length=1, max_length=1000, description="Ids of decisions")


@action(Grade.SAFE)
def decisions(call: Call, args: Page, gate: Gate) -> Decisions:
    """What the person has settled, corrected, classed, accepted and declined, the last first."""
    with gate.read_unfiltered() as view:
        found = [] if (incognito := gate.incognito) else in_order(view)[::-1]
        page = found[args.offset : args.offset + args.limit]
        shown = [summaries.shown(call, view, decision) for decision in page]
    return {"decisions": shown, "total": len(found), "incognito": incognito}


@action(Grade.SENSITIVE)
def undo(
    call: Call, args: Chosen, gate: Gate, log: ClassLog, forgetter: Forgetter, files: PersonFiles
) -> TakenBack:
    """Take decisions back, the last first. It is an error only if none of them can be."""
    gate.refuse_in_incognito()
    numbers, faults = dict[str, int](), dict[str, Refusal]()
    with gate.read_unfiltered() as view:
        for given in args.ids:
            try:
                decision = undoing.find(view, given)
                numbers[decision.id] = decision.number
            except Refusal as fault:
                faults[given] = fault
    for one in sorted(numbers, key=numbers.__getitem__, reverse=True):
        try:
            with gate.write(call) as editor:
                decision = undoing.find(view := editor.unfiltered(), one)
                if view.links.proposals.get(one):
                    present = files.machine_notes()
                    if notes.text_of(view, forgetter.tombstones, decision, present) != present.text:
                        raise Refusal(_FILE_FIRST.format(one[:8]))
                undoing.undo(editor, log, forgetter, decision)
        except Refusal as fault:
            faults[one] = fault
    if not (undone := [one for one in numbers if one not in faults]):
        raise next(iter(faults.values()))
    return {"undone": undone, "refused": [{"id": i, "reason": str(f)} for i, f in faults.items()]}


@action(Grade.SAFE)
def replaced_notes(
    call: Call, args: ById, gate: Gate, tombstones: Tombstones, files: PersonFiles
) -> ReplacedNotes:
    """The MACHINE.md that a decision replaced, if any. Write it back, and then call `undo`."""
    gate.refuse_in_incognito()
    present = files.machine_notes()
    with gate.read_unfiltered() as view:
        text = notes.text_of(view, tombstones, undoing.find(view, args.id), present)
    return {"file": str(files.notes_path), "text": text}
