"""Recall, answers to questions, and the briefing."""

from contextlib import nullcontext
from dataclasses import replace

from pydantic import Field

from yantrik.contracts.memory.reads import Answers, Briefing, Digest, Recalled
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.visibility import Scope
from yantrik.memory.activity.spools import Spools
from yantrik.memory.api.arguments import Scoped, Timed
from yantrik.memory.briefing.briefer import Briefer, DigestSizes
from yantrik.memory.ingest.inputs import as_label
from yantrik.memory.ingest.requests import AnyCaseType
from yantrik.memory.search import layers
from yantrik.memory.search.answers import Answerer
from yantrik.memory.search.confidence import DEFAULT_THRESHOLD
from yantrik.memory.search.searcher import Searcher
from yantrik.memory.storage.working_memory import WorkingMemory
from yantrik.policy.rights import RECALL
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label


class Search(Timed):
    query: str = Field(max_length=64 << 10)
    passages: bool = Field(True, description="Search the sources too")

    def scope(self, call: Call) -> Scope:
        return replace(super().scope(call), passages=self.passages, talk="none")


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

    def scope(self, call: Call) -> Scope:
        """What was said to the companion can be found, but is never taken for an answer."""
        return replace(super().scope(call), talk="none" if self.relevant else "new")


class Question(Search):
    top_k: int = Field(3, ge=1, le=100)
    threshold: float = Field(DEFAULT_THRESHOLD, ge=0, le=1, description="The least confidence")


class DigestRequest(DigestSizes, Scoped):
    pass


@action(Grade.SAFE, RECALL)
def recall(
    call: Call,
    args: Recall,
    gate: Gate,
    searcher: Searcher,
    working: WorkingMemory,
    briefer: Briefer,
) -> Recalled:
    """Search memories and sources by meaning and words. Also gives triples and working memory."""
    scope, find = args.scope(call), searcher.search_relevant if args.relevant else searcher.search
    searcher.checker.await_recent()
    # One turn for the whole of a quick recall keeps waits even under load. Reranking is too slow.
    with nullcontext() if args.deep else gate.turn():
        query = searcher.read_query(call, args.query, scope)
        hits = find(call, query, scope, args.top_k, deep=args.deep)
        with gate.read(call, scope) as view:
            searcher.count_use(call, hits)
            result: Recalled = {
                "hits": [hit.shown() for hit in hits],
                "triples": layers.triples(view, query, [hit.memory.id for hit in hits]),
                "working": layers.working(view, working, query, as_label(args.session)),
                "reranked": any(hit.logit is not None for hit in hits),
                "incognito": view.incognito,
            }
    if handoff := briefer.asked_for(call, scope, query):
        result["handoff"] = handoff
    return result


@action(Grade.SAFE, RECALL)
def answer(call: Call, args: Question, answerer: Answerer, briefer: Briefer) -> Answers:
    """The memories most likely to answer a question, each marked as confident only if it is."""
    scope = args.scope(call)
    answerer.searcher.checker.await_recent()
    query = answerer.searcher.read_query(call, args.query, scope)
    handoff = briefer.asked_for(call, scope, query)
    result = answerer.answer(
        call, query, scope, args.top_k, args.threshold, is_answered=bool(handoff)
    )
    if handoff:
        result["handoff"] = handoff
    return result


@action(Grade.SAFE, RECALL)
def briefing(call: Call, args: Scoped, briefer: Briefer, spools: Spools) -> Briefing:
    """Where work on the project stopped, decisions, reminders and conflicts; and MACHINE.md."""
    spools.catch_up()
    return briefer.briefing(call, args.scope(call))


@action(Grade.SAFE, RECALL)
def digest(call: Call, args: DigestRequest, briefer: Briefer) -> Digest:
    """The last things said, decisions, conflicts, stale memories, gaps and urges, as lists."""
    return briefer.digest(call, args.scope(call), args)
