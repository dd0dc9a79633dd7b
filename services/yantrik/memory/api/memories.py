"""Looking at memories without a query."""

from dataclasses import replace

from pydantic import Field

from yantrik.contracts.memory.reads import (
    History,
    Memories,
    MemoryWithTriples,
    Provenance,
    Stats,
    VisibleIds,
)
from yantrik.contracts.memory.records import ShownMemory
from yantrik.memory.access import presentation
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import ANY_ROW
from yantrik.memory.api.arguments import ById, Scoped, Timed, WholeIds
from yantrik.memory.ingest.requests import AnyCaseKind, AnyCaseSensitivity
from yantrik.memory.model.records import Memory
from yantrik.memory.overview import lists
from yantrik.memory.storage.witness_log import WitnessLog
from yantrik.models.runtime import Embedder
from yantrik.policy.rights import RECALL
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Zoned


class Ids(Zoned):
    ids: WholeIds = Field(max_length=2000, description="Whole ids. Malformed ones are ignored")


class Listing(Timed):
    kind: AnyCaseKind | None = None
    domain: Label | None = None
    writer: Label | None = None
    sensitivity: AnyCaseSensitivity | None = None
    limit: int = Field(20, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=1 << 30)


@action(Grade.SAFE, RECALL)
def list_memories(call: Call, args: Listing, gate: Gate) -> Memories:
    """Current memories, the most recently said first."""
    with gate.read(call, replace(args.scope(call), by_event=False)) as view:
        return lists.newest(view, args.offset, args.limit)


@action(Grade.SAFE, RECALL)
def get_memory(call: Call, args: ById, gate: Gate) -> MemoryWithTriples:
    """One memory, old revision or passage, with all its fields and its triples."""
    with gate.read(call, ANY_ROW) as view:
        return _with_triples(view, view.find(args.id))


@action(Grade.SAFE, RECALL)
def visible(call: Call, args: Ids, gate: Gate) -> VisibleIds:
    """Which of these memories the caller can still see, old revisions included."""
    with gate.read(call, ANY_ROW) as view:
        seen = view.rows_of(args.ids)
    return {"ids": [memory_id for memory_id in args.ids if memory_id in seen]}


@action(Grade.SAFE, RECALL)
def history(call: Call, args: ById, gate: Gate) -> History:
    """A memory's revisions, oldest first, with when each was true and when it was recorded."""
    with gate.read(call, ANY_ROW) as view:
        return {"revisions": _chain(view, view.find(args.id))}


@action(Grade.SAFE, RECALL)
def why(call: Call, args: ById, gate: Gate, witness: WitnessLog) -> Provenance:
    """A memory's origin, its revisions and, if it is signed, a proof to check offline."""
    with gate.read(call, ANY_ROW) as view:
        memory = view.find(args.id)
        return {
            "memory": _with_triples(view, memory),
            "revisions": _chain(view, memory),
            "proof": witness.prove(memory),
        }


@action(Grade.SAFE, RECALL)
def memory_stats(call: Call, args: Scoped, gate: Gate, embedder: Embedder) -> Stats:
    """Counts of what the caller may see."""
    with gate.read(call, args.scope(call)) as view:
        return lists.stats(view, embedder.card.name)


def _with_triples(view: View, memory: Memory) -> MemoryWithTriples:
    triples = [presentation.triple(view.call, triple) for triple in view.triples_of([memory.id])]
    return {**presentation.memory(view.under(), memory), "triples": triples}


def _chain(view: View, memory: Memory) -> list[ShownMemory]:
    current = view.under()
    return [presentation.memory(current, member) for member in view.lineage.chain(memory)]
