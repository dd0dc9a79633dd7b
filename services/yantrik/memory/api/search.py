"""Recall, answers to questions, and the briefing."""

from contextlib import nullcontext
from dataclasses import replace

from pydantic import Field

from yantrik.memory.access import machine_notes
from yantrik.memory.access.gate import Scope
from yantrik.memory.api.arguments import AnyCaseType, Scoped, Timed
from yantrik.memory.api.scopes import briefed_scope, scope_of
from yantrik.memory.briefing import agenda as agendas
from yantrik.memory.briefing import text as briefings
from yantrik.memory.conflicts import checker
from yantrik.memory.core import Call
from yantrik.memory.ingest.drafts import clean, clean_label, usual_namespace
from yantrik.memory.model.records import now
from yantrik.memory.search import layers, relevance
from yantrik.memory.search import query as queries
from yantrik.memory.search.confidence import DEFAULT_THRESHOLD, judge
from yantrik.memory.search.searcher import note_use, search
from yantrik.memory.storage import working_memory
from yantrik.policy.rights import DEFAULT_NAMESPACE, RECALL, RECALL_ORDINARY
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label
from yantrik.surface.wire import Json

_MAX_GAPS = 3


class Search(Timed):
    query: str = Field(max_length=64 << 10)


class Recall(Search):
    top_k: int = Field(10, ge=1, le=1000)
    deep: bool = Field(False, description="Rerank with the cross-encoder: better and slower")
    session: Label | None = Field(None, description="Return this session's working memory")
    type: AnyCaseType | None = None
    subtype: Label | None = None
    domain: Label | None = None
    source: Label | None = None
    revisions: bool = Field(False, description="Include superseded memories")
    relevant: bool = Field(False, description="Only hits that are about the query; maybe none")


class Question(Search):
    top_k: int = Field(3, ge=1, le=100)
    threshold: float = Field(DEFAULT_THRESHOLD, ge=0, le=1, description="The least confidence")


@action(Grade.SAFE, RECALL)
def recall(call: Call, args: Recall) -> Json:
    """Search by meaning and by words. Gives facts with reasons, triples and working memory."""
    scope, reading = scope_of(call, args), call.core.library.reading
    checker.settle(call.core)
    # One turn for the whole of a quick recall keeps waits even under load. Reranking is too slow.
    with nullcontext() if args.deep else reading:
        query = queries.read(call, args.query, scope)
        find = relevance.search_relevant if args.relevant else search
        hits = find(call, query, scope, args.top_k, deep=args.deep)
        with reading:
            note_use(call, hits)
            view = call.view(scope)
            return {
                "hits": [hit.as_json() for hit in hits],
                "triples": layers.triples(call, view, query, [hit.memory.id for hit in hits]),
                "working": layers.working(call, view, query, clean_label(args.session)),
                "reranked": any(hit.logit is not None for hit in hits),
                "incognito": call.core.incognito,
            }


@action(Grade.SAFE, RECALL)
def answer(call: Call, args: Question) -> Json:
    """The memories most likely to answer a question, each marked as confident only if it is."""
    scope = scope_of(call, args)
    checker.settle(call.core)
    query = queries.read(call, args.query, scope)
    hits = search(call, query, scope, args.top_k, deep=True)
    shown = [
        hit.as_json() | verdict | {"confident": verdict["confidence"] >= args.threshold}
        for hit, verdict in zip(hits, judge(call.core.embedder, query, hits), strict=True)
    ]
    confident = bool(shown) and shown[0]["confident"]
    # A hit that the model cannot judge, but that has the question's words, leaves no known gap.
    if confident or (hits and not hits[0].ranked.readable and relevance.is_about(hits[0], query)):
        note_use(call, hits)
    elif not call.core.incognito:
        asked = call.core.concealer.text(clean(query.text)[0])[: working_memory.MAX_CHARACTERS]
        where = None, scope.namespace or usual_namespace(call) or DEFAULT_NAMESPACE, scope.project
        call.core.gaps.add(working_memory.Item(asked, call.caller.name, *where, now()))
    return {"hits": shown, "confident": confident, "incognito": call.core.incognito}


@action(Grade.SAFE, RECALL)
def briefing(call: Call, args: Scoped) -> Json:
    """Reminders, notices, decisions, preferences, conflicts and gaps as `text`; and MACHINE.md."""
    core, scope = call.core, briefed_scope(call, args)
    checker.settle(core)
    gaps, agenda = open_gaps(call, scope), agendas.fetch(call)
    with core.library.reading:
        view = call.view(scope)
        text = briefings.compose(call, view, gaps, agenda)
    result: Json = {"text": text, "warnings": agenda.warnings, "incognito": core.incognito}
    shown = view.open and call.caller.may(RECALL_ORDINARY)
    if shown and (notes := machine_notes.read(core.person_config)).text.strip():
        result["machine_notes"] = notes.text
        result["warnings"] += [notes.warning] if notes.warning else []
    return result


def open_gaps(call: Call, scope: Scope) -> list[str]:
    """The caller's last unanswered questions, less those that memory can answer by now."""
    with call.core.library.reading:
        view = call.view(scope)
    asked = [
        g for g in call.core.gaps.of(call.caller.name) if view.admits(g.namespace, g.project, g.at)
    ]
    return [gap.text for gap in asked[:_MAX_GAPS] if not answer_to(call, gap.text, scope)]


def answer_to(call: Call, question: str, scope: Scope) -> str | None:
    """The id of the memory that answers it with confidence. A sample answers nothing."""
    scope = replace(scope, samples=False)
    query = queries.read(call, question, scope)
    hits = search(call, query, scope, 1, deep=True)
    verdicts = judge(call.core.embedder, query, hits)
    sure = any(verdict["confidence"] >= DEFAULT_THRESHOLD for verdict in verdicts)
    return hits[0].memory.id if sure else None
