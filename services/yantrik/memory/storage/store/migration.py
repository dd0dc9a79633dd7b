"""Migrating a store from format 4, which has no derivations, origins or sources."""

import json
from collections.abc import Iterator
from pathlib import Path

from yantrik.memory.model.lineage import infer_why
from yantrik.memory.model.links import Links
from yantrik.memory.model.records import Conflict, Consolidation, Derivation, Memory
from yantrik.memory.storage.store import schema, swap
from yantrik.memory.storage.store.connections import (
    READ_ONLY,
    Connection,
    attach,
    connect,
    copy_memories,
    select,
)

OLDEST_FORMAT = 4

_COPIED = ("triples", "conflicts", "proposals", "fixes", "consolidations")
_IN_A_CHAIN = (
    "memories WHERE superseded_by IS NOT NULL OR id IN (SELECT superseded_by FROM memories)"
)
_DERIVATIONS = """[{"parent": "VARCHAR", "child": "VARCHAR", "why": "VARCHAR"}]"""
_REINSTATE = (
    "UPDATE memories SET superseded_by = NULL, valid_until = NULL, superseded_at = NULL "
    "WHERE id = ?"
)


def migrate(path: Path) -> None:
    """Build the new file beside the old one, so that a kill or a full disk leaves the old whole."""
    with swap.drafted(swap.successor_of(path)) as draft, connect(path, READ_ONLY) as db:
        attach(db, draft, "copy")
        db.execute(f"USE copy; {schema.CREATE}")
        copy_memories(db)
        for table in _COPIED:
            db.execute(f"INSERT INTO {table} BY NAME SELECT * FROM store.{table}")
        memories = {memory.id: memory for memory in select(db, Memory, _IN_A_CHAIN)}
        reinstated = list(_newest_of_each_loop(memories))
        kept = [d for d in _derivations(db, memories) if d.parent not in reinstated]
        derivations = json.dumps(list(map(vars, kept)))
        db.execute(
            "INSERT INTO derivations BY NAME "
            f"SELECT unnest(from_json_strict(?, '{_DERIVATIONS}'), recursive := true)",
            [derivations],
        )
        for memory_id in reinstated:
            db.execute(_REINSTATE, [memory_id])
        db.execute("DELETE FROM meta; INSERT INTO meta BY NAME SELECT * FROM store.meta")
        db.execute(f"UPDATE meta SET format = {schema.FORMAT}; CHECKPOINT copy")
    swap.finish(path)
    swap.shred_retired(path.parent)


def _newest_of_each_loop(memories: dict[str, Memory]) -> Iterator[str]:
    """In format 4 a late revision could close a loop of successors, leaving none current."""
    unvisited = dict(memories)
    for start in memories:
        path, following = list[str](), start
        while memory := unvisited.pop(following, None):
            path.append(memory.id)
            following = memory.superseded_by or ""
        if following in path:
            yield max(path[path.index(following) :], key=lambda id_: memories[id_].recorded_at)


def _derivations(db: Connection, memories: dict[str, Memory]) -> Iterator[Derivation]:
    links = Links(
        [*select(db, Conflict, "conflicts"), *select(db, Consolidation, "consolidations")]
    )
    for memory in memories.values():
        if child := memory.superseded_by:
            yield Derivation(memory.id, child, infer_why(memory, memories.get(child), links))
