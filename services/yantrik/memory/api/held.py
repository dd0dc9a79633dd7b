"""Reviewing the memories that are held as private."""

from pydantic import Field

from yantrik.contracts.memory.reads import Memories
from yantrik.contracts.memory.writes import Settled
from yantrik.memory.access import presentation
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.api.arguments import WholeIds
from yantrik.memory.ingest.requests import AnyCaseSensitivity
from yantrik.memory.review import held
from yantrik.memory.review.decisions import deciding
from yantrik.memory.storage.class_log import ClassLog
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned


class HeldListing(Zoned):
    limit: int = Field(200, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=1 << 30)


class Choice(Zoned):
    ids: WholeIds = Field(max_length=1000, description="Whole ids. Any that is not held is left")
    sensitivity: AnyCaseSensitivity


@action(Grade.SAFE)
def held_memories(call: Call, args: HeldListing, gate: Gate, log: ClassLog) -> Memories:
    """The memories that are private only because their class is in doubt, newest first."""
    with gate.read(call) as view:
        rows = held.rows(view, log)
        page = view.memories(rows[args.offset : args.offset + args.limit])
        shown = [presentation.memory(view, memory) for memory in page]
    return {"memories": shown, "total": len(rows), "incognito": view.incognito}


@action(Grade.SENSITIVE)
def classify_held(call: Call, args: Choice, gate: Gate, log: ClassLog) -> Settled:
    """Give one class to many held memories. Similar texts then lean the same way."""
    with gate.write(call) as editor, deciding(editor, log, "classed", args.sensitivity) as made:
        ids = held.settle(editor, log, args.ids, args.sensitivity)
    return {"ids": ids, "sensitivity": args.sensitivity, "decision": made.id}
