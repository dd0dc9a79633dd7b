"""Remembering, recalling, correcting and forgetting."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import Field

from yantrik.errors import Exit
from yantrik.gateway.http import rows
from yantrik.gateway.http.endpoints import Body, Call, Ignored, Label, Reply, Rid, endpoint
from yantrik.hooks.turns import typed
from yantrik.surface.client import RemoteError
from yantrik.surface.wire import Json, Refusal

_TYPES = ("semantic", "episodic", "procedural")
_KINDS = ("decision", "preference", "insight", "identity")
_CAPTURED = "inference"  # the `source` of the turns that a plugin captures automatically
_LAST_SECOND = datetime(2199, 1, 1, tzinfo=UTC).timestamp()  # the service reads no later year

Share = Annotated[float, Field(ge=0, le=1)]
Valence = Annotated[float, Field(ge=-1, le=1)]
Embedding = Annotated[Ignored, Field(description="Ignored: the service embeds every text itself")]


class NewMemory(Body):
    text: str = Field(
        min_length=1, description="At most 800 characters, or 4,000 from the source 'agent'"
    )
    memory_type: Label = Field("semantic", description="Any label")
    importance: Share | None = Field(None, description="Default: 0.5, or more for a decision")
    namespace: Label = Field("", description="Empty is the namespace 'default'")
    domain: Label = ""
    source: Label = "user"
    certainty: Share = 1
    valence: Valence = 0
    emotional_state: Label | None = None
    metadata: Json | None = Field(None, description="At most 4 KiB")
    idempotency_key: Label | None = None
    half_life: Ignored = None
    embedding: Embedding = None


class Remembered(Reply):
    rid: str = Field(description="Empty if no memory was made")
    stored: bool = Field(description="Whether the memory `rid` holds this text")
    outcome: Literal["stored", "duplicate", "session_only", "rejected"]
    reason: str
    idempotency_conflict: bool = Field(description="The key belongs to `rid`, of another text")


_NOT_TYPED = Remembered(
    rid="",
    stored=False,
    outcome="rejected",
    reason="The person typed none of this, or marked it private.",
    idempotency_conflict=False,
)


class Search(Body):
    query: str = Field(min_length=1, max_length=64 << 10)
    top_k: int = Field(10, ge=1, le=1000)
    namespace: Label = Field("", description="Empty is every namespace in the mind's sight")
    domain: Label = ""
    source: Label = ""
    memory_type: Label = ""
    include_superseded: bool = False
    expand_entities: bool = Field(True, description="Give related triples beside the results")
    time_window: Annotated[list[float | None], Field(min_length=2, max_length=2)] | None = Field(
        None, description="From and to, in seconds since the epoch. A null leaves that end open"
    )
    include_consolidated: Ignored = None
    query_embedding: Embedding = None


class Edge(Reply):
    edge_id: str
    src: str
    rel_type: str
    dst: str


class Recalled(Reply):
    results: list[rows.Row]
    total: int
    provenance: dict[str, rows.Provenance] = Field(description="Of each result, by its rid")
    edges: list[Edge]
    working: list[str] = Field(description="This mind's session-only texts that share a word")


class Forgetting(Body):
    rid: Rid
    reason: str | None = Field(None, description="Never stored")
    namespace: str | None = Field(None, description="Not needed to find the memory")


class Forgotten(Reply):
    rid: str
    found: bool


class Correction(Body):
    rid: Rid
    reason: str = Field(description="Never stored")
    new_text: str | None = None
    new_importance: Share | None = None
    new_valence: Valence | None = None
    metadata_merge: Json | None = None


class Corrected(Reply):
    rid: str = Field(description="The current revision")
    original_rid: str
    reason: str


@endpoint("POST", "/remember")
async def remember(call: Call, args: NewMemory) -> Remembered:
    """Store a fact.

    Text that is not kept gives 400. The answer is instead 200 with an empty `rid` if `source` is
    "inference", or if the text is passing talk and there is no `idempotency_key`.
    """
    if captured := args.source == _CAPTURED:
        args = args.model_copy(update={"text": typed(args.text)})
    if not args.text:
        return _NOT_TYPED
    try:
        result = await call.act("remember", **_memory_arguments(args))
    except RemoteError as error:
        if not (captured and error.exit_code == Exit.USAGE):
            raise
        result = {"outcome": "rejected", "reason": str(error), "id": None}
    # OpenClaw tells its agent "stored" on any 200. Its tool sends a key, or else the source
    # "agent", which the service never takes for passing talk.
    passing = result["outcome"] == "session_only" and not args.idempotency_key
    if not (result["id"] or captured or passing):
        raise Refusal(f"Not stored. {result['reason']}")
    return Remembered(
        rid=result["id"] or "",
        stored=result["outcome"] in ("stored", "duplicate"),
        outcome=result["outcome"],
        reason=result["reason"],
        idempotency_conflict=bool(result.get("idempotency_conflict")),
    )


@endpoint("POST", "/recall")
async def recall(call: Call, args: Search) -> Recalled:
    """Search by meaning and by words."""
    since, until = map(_as_time, args.time_window or (None, None))
    result = await call.act(
        "recall",
        query=args.query,
        top_k=args.top_k,
        namespace=args.namespace or None,
        domain=args.domain or None,
        source=args.source or None,
        revisions=args.include_superseded,
        since=since,
        until=until,
        **_type_argument(args.memory_type),
    )
    hits = result["hits"]
    return Recalled(
        results=[rows.row(hit) for hit in hits],
        total=len(hits),
        provenance={hit["id"]: rows.provenance(hit) for hit in hits},
        edges=[
            Edge(edge_id=t["id"], src=t["subject"], rel_type=t["predicate"], dst=t["object"])
            for t in (result["triples"] if args.expand_entities else ())
        ],
        working=[item["text"] for item in result["working"]],
    )


@endpoint("POST", "/forget")
async def forget(call: Call, args: Forgetting) -> Forgotten:
    """Delete one of this mind's own memories, with its revisions.

    An unknown `rid` gives `found: false`, or 404 if the request has a `reason` or a `namespace`.
    """
    try:
        await call.act("forget_memory", id=args.rid)
    except RemoteError as error:
        # Only OpenClaw sends those two fields, and it never looks at `found`.
        if error.exit_code != Exit.NOT_FOUND or (args.reason, args.namespace) != (None, None):
            raise
        return Forgotten(rid=args.rid, found=False)
    return Forgotten(rid=args.rid, found=True)


@endpoint("POST", "/correct")
async def correct(call: Call, args: Correction) -> Corrected:
    """Revise one of this mind's own memories. The old text stays in its history."""
    metadata = (args.metadata_merge or {}) | rows.as_metadata(valence=args.new_valence)
    if args.new_text is None and args.new_importance is None and not metadata:
        raise Refusal("Give new_text, new_importance, new_valence or metadata_merge.")
    result = await call.act(
        "correct",
        id=args.rid,
        text=args.new_text,
        importance=args.new_importance,
        metadata=metadata or None,
    )
    if not result["id"]:
        raise Refusal(f"Not corrected. {result['reason']}")
    return Corrected(rid=result["id"], original_rid=args.rid, reason=result["reason"])


def _memory_arguments(args: NewMemory) -> Json:
    metadata = (args.metadata or {}) | rows.as_metadata(
        certainty=args.certainty if args.certainty != 1 else None,
        valence=args.valence or None,
        emotional_state=args.emotional_state,
    )
    return {
        "text": args.text,
        "kind": args.memory_type if args.memory_type in _KINDS else None,
        "importance": args.importance,
        "namespace": args.namespace or None,
        "domain": args.domain or None,
        "source": args.source or None,
        "metadata": metadata or None,
        "idempotency_key": args.idempotency_key or None,
        **_type_argument(args.memory_type),
    }


def _type_argument(memory_type: str) -> Json:
    """Pass a known type as `type`, and a client's own, such as "goal", as `subtype`."""
    return {"type" if memory_type in _TYPES else "subtype": memory_type or None}


def _as_time(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return datetime.fromtimestamp(min(max(seconds, 0), _LAST_SECOND), UTC).isoformat()
