"""Relations, conflicts and counts."""

import time
from typing import Literal

from pydantic import AliasChoices, Field

from yantrik.gateway.http import rows
from yantrik.gateway.http.endpoints import Body, Call, Ignored, Label, Query, Reply, Rid, endpoint
from yantrik.surface.wire import Json, NotFound, Refusal

_MAX_LISTED = 10_000  # the most that an action lists at once
_HIGH_PRIORITY = 0.7
_RESOLUTIONS = {
    "keep_a": "keep_a",
    "keep_b": "keep_b",
    "keep_both": "keep_both",
    "dismiss": "keep_both",
    "merge": "rewrite",
    "rewrite": "rewrite",
}


class Relation(Body):
    entity: Label = Field(validation_alias=AliasChoices("entity", "src"), description="Or src")
    target: Label = Field(validation_alias=AliasChoices("target", "dst"), description="Or dst")
    relationship: Label = Field(
        validation_alias=AliasChoices("relationship", "rel_type"), description="Or rel_type"
    )
    namespace: Label = ""
    weight: Ignored = None


class Related(Reply):
    edge_id: str


class Thinking(Body):
    run_conflict_scan: bool = True
    run_consolidation: Ignored = None
    run_pattern_mining: Ignored = None
    run_personality: Ignored = None
    consolidation_limit: Ignored = None


class Thought(Reply):
    """yantrikdb-client raises on any further key."""

    conflicts_found: int = Field(description="The open conflicts in this mind's sight")
    duration_ms: int
    consolidation_count: Literal[0] = 0
    patterns_new: Literal[0] = 0
    patterns_updated: Literal[0] = 0
    personality_updated: Literal[False] = False
    triggers: list[Json] = Field([], description="Always empty")


class StatsQuery(Query):
    namespace: Label = ""


class Stats(Reply):
    """yantrikdb-client raises on any further key."""

    active_memories: int
    consolidated_memories: int = Field(description="Revisions that a newer one replaced")
    edges: int
    entities: int = Field(description="Among the first 10,000 edges")
    open_conflicts: int
    tombstoned_memories: Literal[0] = Field(0, description="What was forgotten leaves no count")
    operations: Literal[0] = Field(0, description="The audit log is the person's alone")
    pending_triggers: Literal[0] = 0


class ConflictsQuery(StatsQuery):
    status: Literal["open", "resolved", "all"] = "open"
    limit: int = Field(100, ge=1, le=_MAX_LISTED)


class Conflict(Reply):
    conflict_id: str
    conflict_type: Literal["contradiction"]
    priority: Literal["high", "medium"] = Field(description="High if a side has importance 0.7")
    status: Literal["open", "resolved"]
    memory_a: str = Field(description="The older side's rid")
    memory_b: str
    text_a: str
    text_b: str
    entity: None
    detection_reason: str
    detected_at: float


class Conflicts(Reply):
    conflicts: list[Conflict]
    total: int


class Settlement(Body):
    strategy: Label = Field(
        description="keep_a, keep_b, keep_both or dismiss; merge or rewrite, with new_text; "
        "or any other name, with winner_rid"
    )
    winner_rid: Rid | None = None
    new_text: str | None = None
    resolution_note: Ignored = None


class Proposed(Reply):
    conflict_id: str
    strategy: str
    resolved: Literal[False]
    status: Literal["proposed"]
    message: str


@endpoint("POST", "/relate")
async def relate(call: Call, args: Relation) -> Related:
    """Store a triple."""
    result = await call.act(
        "relate_entities",
        subject=args.entity,
        predicate=args.relationship,
        object=args.target,
        namespace=args.namespace or None,
    )
    if not result["id"]:
        raise Refusal(f"Not stored. {result['reason']}")
    return Related(edge_id=result["id"])


@endpoint("POST", "/think")
async def think(call: Call, args: Thinking) -> Thought:
    """Count the open conflicts.

    The service looks for conflicts after every write, and never merges memories or mines them.
    """
    started = time.monotonic()
    found = (await call.act("conflicts", limit=1))["total"] if args.run_conflict_scan else 0
    return Thought(conflicts_found=found, duration_ms=round(1000 * (time.monotonic() - started)))


@endpoint("GET", "/stats")
async def stats(call: Call, args: StatsQuery) -> Stats:
    """Counts of what this mind may see."""
    namespace = args.namespace or None
    counts = await call.act("memory_stats", namespace=namespace)
    triples = (await call.act("list_triples", namespace=namespace, limit=_MAX_LISTED))["triples"]
    return Stats(
        active_memories=counts["active"],
        consolidated_memories=counts["superseded"],
        edges=counts["triples"],
        entities=len({t[end].casefold() for t in triples for end in ("subject", "object")}),
        open_conflicts=counts["open_conflicts"],
    )


@endpoint("GET", "/conflicts")
async def conflicts(call: Call, args: ConflictsQuery) -> Conflicts:
    """Pairs of memories that cannot both be true, newest first."""
    result = await call.act(
        "conflicts", namespace=args.namespace or None, status=args.status, limit=args.limit
    )
    return Conflicts(conflicts=[_conflict(c) for c in result["conflicts"]], total=result["total"])


@endpoint("POST", "/conflicts/{id}/resolve")
async def resolve(call: Call, args: Settlement) -> Proposed:
    """Propose how to settle a conflict. It stays open until the person decides."""
    resolution = await _resolution(call, args)
    if (resolution == "rewrite") != bool(args.new_text):
        raise Refusal("Give new_text with the strategy merge or rewrite, and only then.")
    await call.act(
        "propose_resolution", id=call.id, resolution=resolution, text=args.new_text or None
    )
    return Proposed(
        conflict_id=call.id,
        strategy=args.strategy,
        resolved=False,
        status="proposed",
        message="Proposed, not resolved: the conflict stays open until the person decides in "
        "`yantrik review`.",
    )


async def _resolution(call: Call, args: Settlement) -> str:
    named = _RESOLUTIONS.get(args.strategy)
    if args.winner_rid is None or named in ("keep_both", "rewrite"):
        if named is None:
            raise Refusal(f"Give a winner_rid, or one of the strategies {', '.join(_RESOLUTIONS)}.")
        return named
    listed = (await call.act("conflicts", limit=_MAX_LISTED))["conflicts"]
    conflict = next((c for c in listed if c["id"] == call.id), None)
    if conflict is None:
        raise NotFound("No open conflict has that id. GET /v1/conflicts lists them.")
    chosen = {conflict["a"]: "keep_a", conflict["b"]: "keep_b"}.get(args.winner_rid)
    if chosen is None or named not in (None, chosen):
        raise Refusal("Give as winner_rid the conflict's memory_a or memory_b, whichever is kept.")
    return chosen


def _conflict(conflict: Json) -> Conflict:
    a, b = conflict["memories"]["a"], conflict["memories"]["b"]
    return Conflict(
        conflict_id=conflict["id"],
        conflict_type="contradiction",
        priority="high" if max(a["importance"], b["importance"]) >= _HIGH_PRIORITY else "medium",
        status="resolved" if conflict["resolution"] else "open",
        memory_a=a["id"],
        memory_b=b["id"],
        text_a=a["text"],
        text_b=b["text"],
        entity=None,
        detection_reason=conflict["reason"],
        detected_at=rows.epoch(conflict["detected_at"]),
    )
