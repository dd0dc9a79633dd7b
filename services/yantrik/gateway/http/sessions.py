"""The digest that opens a session, and the summary that ends it."""

import re
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated

from pydantic import Field

from yantrik.gateway.http.endpoints import Body, Call, Ignored, Label, Query, Reply, endpoint
from yantrik.surface.wire import Json, NotFound

_SESSION_ID = re.compile(r"([0-9a-f]{16})-([\w-]*)", re.ASCII)
_WARNINGS = ("disputed", "provisional", "stale", "drifted")
_MAX_STALE = 3

Count = Annotated[int, Field(ge=0, le=100)]


class DigestQuery(Query):
    scope: Label = Field("", description="Only this namespace")
    namespace: Label = Field("", description="The narrative's namespace. Default: the scope")
    include_gaps: bool = False
    max_decisions: Count = 8
    max_conflicts: Count = 5
    max_triggers: Count = 4
    max_gaps: Count = 3
    snippet_chars: int = Field(240, ge=1, le=10_000)


class Snippet(Reply):
    rid: str
    snippet: str


class DigestConflict(Reply):
    """With a `conflict_type`, OpenClaw would show two ids in place of the summary."""

    conflict_id: str
    memory_a: str
    memory_b: str
    summary: str


class Gap(Reply):
    query: str


class Trigger(Reply):
    trigger_id: str
    reason: str


class Digest(Reply):
    narrative_head: Snippet | None = Field(description="The last few things said, in order")
    top_decisions: list[Snippet]
    open_conflicts: list[DigestConflict]
    pending_triggers: list[Trigger] = Field(description="The brain's due reminders and notices")
    stale_memories: list[Snippet]
    knowledge_gaps: list[Gap]


class Summary(Body):
    summary: str = Field(min_length=1, description="At most 64 KiB")
    namespace: Label = ""
    domain: Label = ""


class Skipped(Reply):
    reason: str
    count: int


class Drafted(Reply):
    drafted: list[str] = Field(description="The rid of each new fact")
    count: int
    known: list[str] = Field(description="The memories that already held a part of the summary")
    skipped: list[Skipped]


class NewSession(Body):
    namespace: Label = ""
    client_id: Ignored = None
    metadata: Ignored = None


class Session(Reply):
    session_id: str


class Farewell(Body):
    summary: str = Field("", description="At most 64 KiB")


class Ended(Session, Drafted):
    pass


@endpoint("GET", "/session/digest")
async def digest(call: Call, args: DigestQuery) -> Digest:
    """What to know at the start of a session."""
    result = await call.act(
        "digest",
        namespace=args.scope or None,
        recent_namespace=args.namespace or None,
        decisions=args.max_decisions,
        conflicts=args.max_conflicts,
        stale=_MAX_STALE,
        gaps=args.max_gaps if args.include_gaps else 0,
        urges=args.max_triggers,
        characters=args.snippet_chars,
    )
    recent = [_snippet(item) for item in result["recent"]]
    narrative = " / ".join(item.snippet for item in recent)
    return Digest(
        narrative_head=Snippet(rid=recent[-1].rid, snippet=narrative) if recent else None,
        top_decisions=[_snippet(item) for item in result["decisions"]],
        open_conflicts=[_conflict(conflict) for conflict in result["conflicts"]],
        pending_triggers=[Trigger(trigger_id=u["id"], reason=u["text"]) for u in result["urges"]],
        stale_memories=[_snippet(item) for item in result["stale"]],
        knowledge_gaps=[Gap(query=gap) for gap in result["gaps"]],
    )


@endpoint("POST", "/session/end")
async def end_session(call: Call, args: Summary) -> Drafted:
    """Split a summary into provisional facts, and keep those that are new."""
    return await _draft(call, args.summary, namespace=args.namespace, domain=args.domain)


@endpoint("POST", "/sessions")
async def open_session(call: Call, args: NewSession) -> Session:
    """Make a session id. It carries its namespace, so nothing is stored and none can leak."""
    namespace = urlsafe_b64encode(args.namespace.encode()).decode().rstrip("=")
    return Session(session_id=f"{secrets.token_hex(8)}-{namespace}")


@endpoint("DELETE", "/sessions/{id}")
async def close_session(call: Call, args: Farewell) -> Ended:
    """End a session. A summary is kept as by /session/end, in the session's namespace."""
    session, namespace = _read_session_id(call.id)
    drafted = Drafted(drafted=[], count=0, known=[], skipped=[])
    if args.summary.strip():
        drafted = await _draft(call, args.summary, namespace=namespace, session=session)
    return Ended(session_id=call.id, **vars(drafted))


async def _draft(call: Call, summary: str, **filing: str) -> Drafted:
    given = {name: value for name, value in filing.items() if value}
    result = await call.act("end_session", summary=summary, **given)
    return Drafted(
        drafted=result["stored"],
        count=len(result["stored"]),
        known=result["known"],
        skipped=result["skipped"],
    )


def _read_session_id(untrusted: str) -> tuple[str, str]:
    unknown = NotFound("That is no session's id. Get one from POST /v1/sessions.")
    if not (parts := _SESSION_ID.fullmatch(untrusted)):
        raise unknown
    try:
        return parts[1], urlsafe_b64decode(parts[2] + "==").decode()
    except ValueError:
        raise unknown from None


def _snippet(item: Json) -> Snippet:
    """Add the memory's warnings to its text, since clients show only the snippet."""
    warnings = ", ".join(flag for flag in item["flags"] if flag in _WARNINGS)
    return Snippet(rid=item["id"], snippet=item["text"] + (f" ({warnings})" if warnings else ""))


def _conflict(conflict: Json) -> DigestConflict:
    older, newer = conflict["older"], conflict["newer"]
    return DigestConflict(
        conflict_id=conflict["id"],
        memory_a=conflict["a"],
        memory_b=conflict["b"],
        summary=f'"{newer}" contradicts the older "{older}"',
    )
