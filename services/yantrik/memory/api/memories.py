"""Looking at memories without a query."""

from dataclasses import replace

import numpy as np
from pydantic import Field

from yantrik.memory.access import presentation, revisions
from yantrik.memory.access.gate import WITH_REVISIONS, Scope
from yantrik.memory.api.arguments import (
    AnyCaseKind,
    AnyCaseSensitivity,
    OneMemory,
    Scoped,
    Timed,
    WholeIds,
)
from yantrik.memory.api.scopes import scope_of
from yantrik.memory.core import Call
from yantrik.memory.model.arrays import top
from yantrik.policy.rights import RECALL
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Zoned
from yantrik.surface.wire import Json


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
def list_memories(call: Call, args: Listing) -> Json:
    """Current memories, the most recently said first."""
    return newest(call, replace(scope_of(call, args), by_event=False), args.offset, args.limit)


def newest(call: Call, scope: Scope, offset: int, limit: int) -> Json:
    with call.core.library.reading:
        view = call.view(scope)
        catalog, rows = view.index.catalog, np.flatnonzero(view.mask)
        page = rows[top(catalog["at"][rows], offset + limit)][offset:]
        shown = [presentation.memory(call, view, memory) for memory in view.memories(page)]
    return {"memories": shown, "total": len(rows), "incognito": call.core.incognito}


@action(Grade.SAFE, RECALL)
def get_memory(call: Call, args: OneMemory) -> Json:
    """One memory or old revision, with all its fields and its triples."""
    with call.core.library.reading:
        view = call.view(WITH_REVISIONS)
        memory = view.find(args.id)
        triples = view.triples(view.index.links.triples.under(memory.id))
        shown = presentation.memory(call, call.view(), memory)
    return shown | {"triples": [presentation.record(call, triple) for triple in triples]}


@action(Grade.SAFE, RECALL)
def visible(call: Call, args: Ids) -> Json:
    """Which of these memories the caller can still see, old revisions included."""
    with call.core.library.reading:
        seen = call.view(WITH_REVISIONS).seen(args.ids)
    return {"ids": [memory_id for memory_id in args.ids if memory_id in seen]}


@action(Grade.SAFE, RECALL)
def history(call: Call, args: OneMemory) -> Json:
    """A memory's revisions, oldest first, with when each was true and when it was recorded."""
    with call.core.library.reading:
        view, current = call.view(WITH_REVISIONS), call.view()
        chain = revisions.chain(view, view.find(args.id))
        return {"revisions": [presentation.memory(call, current, memory) for memory in chain]}


@action(Grade.SAFE, RECALL)
def memory_stats(call: Call, args: Scoped) -> Json:
    """Counts of what the caller may see."""
    core, scope = call.core, scope_of(call, args)
    with core.library.reading:
        view, whole = call.view(scope), call.view(replace(scope, revisions=True))
        catalog, active = view.index.catalog, int(np.count_nonzero(view.mask))
        return {
            "active": active,
            "superseded": int(np.count_nonzero(whole.mask)) - active,
            "triples": len(view.triples()),
            "open_conflicts": len(view.open_conflicts()),
            "kinds": catalog.tally("kind", view.mask),
            "namespaces": catalog.tally("namespace", view.mask),
            "embedder": core.embedder.card.name,
            "awaiting_vectors": int(np.count_nonzero(whole.mask & view.index.awaiting_vectors())),
            "incognito": core.incognito,
        }
