"""The two ends of an agent's session: the digest, and the summary."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from yantrik.memory.api.arguments import FilePath, Scoped
from yantrik.memory.api.scopes import briefed_scope
from yantrik.memory.api.search import open_gaps
from yantrik.memory.briefing import agenda as agendas
from yantrik.memory.briefing import digest as digests
from yantrik.memory.conflicts import checker
from yantrik.memory.core import Call
from yantrik.memory.ingest import summaries
from yantrik.memory.ingest.drafts import clean, clean_namespace
from yantrik.memory.model.records import MAX_TEXT_BYTES, SUMMARY_SOURCE
from yantrik.memory.text import wording
from yantrik.policy.rights import RECALL, REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Zoned
from yantrik.surface.wire import Json, Refusal

Count = Annotated[int, Field(ge=0, le=100, description="At most this many")]


class Digesting(Scoped):
    recent_namespace: Label | None = Field(None, description="For `recent`. Default: namespace")
    decisions: Count = 8
    conflicts: Count = 5
    stale: Count = 3
    gaps: Count = 3
    urges: Count = 4
    characters: int = Field(240, ge=1, le=10_000, description="Each text is cut to this length")


class Summary(Zoned):
    summary: str = Field(description="One fact a sentence, each naming its subject")
    namespace: Label | None = None
    domain: Label | None = None
    project: FilePath | None = Field(None, description="A path in the project that it is about")
    session: Label | None = None


@action(Grade.SAFE, RECALL)
def digest(call: Call, args: Digesting) -> Json:
    """The last things said, decisions, conflicts, stale memories, gaps and urges, as lists."""
    scope, width = briefed_scope(call, args), args.characters
    latest = replace(scope, namespace=clean_namespace(args.recent_namespace) or scope.namespace)
    checker.settle(call.core)
    gaps = open_gaps(call, scope)[: args.gaps] if args.gaps else []
    agenda = agendas.fetch(call)
    with call.core.library.reading:
        view, current = call.view(scope), call.view()
        lists = {
            "recent": digests.recent(call.view(latest)),
            "decisions": digests.decisions(view, args.decisions),
            "stale": digests.stale(view, args.stale),
        }
        urges = [*agenda.notices(view), *agenda.reminders(view)]
        due = [urge for urge in urges if urge["status"] == "open"][: args.urges]
        return {
            **{k: [digests.item(call, current, m, width) for m in v] for k, v in lists.items()},
            "conflicts": digests.conflicts(view, args.conflicts, width),
            "gaps": [wording.line(gap, width) for gap in gaps],
            "urges": [{"id": u["id"], "text": wording.line(u["text"], width)} for u in due],
            "incognito": call.core.incognito,
        }


@action(Grade.STANDARD, REMEMBER)
def end_session(call: Call, args: Summary) -> Json:
    """Split a session's summary into provisional facts, and keep those that are new."""
    call.refuse_in_incognito()
    if len(args.summary.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise Refusal("The summary is larger than 64 KiB. Send it in parts.")
    summary = clean(args.summary)[0]  # before it is cut up: a private key spans lines
    if not summary:
        raise Refusal("The summary is empty. Say what the session found or decided.")
    filing = args.model_dump(include={"namespace", "domain", "project", "session"})
    return summaries.keep(call, summary, filing | {"source": SUMMARY_SOURCE}).as_json()
