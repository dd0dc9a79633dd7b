"""Answering a question, and keeping the questions that found no answer: the gaps."""

from dataclasses import dataclass, replace

from yantrik.contracts.memory.reads import Answer, Answers
from yantrik.memory.access.call import Call
from yantrik.memory.access.visibility import Scope
from yantrik.memory.ingest import inputs
from yantrik.memory.ingest.vault_redaction import VaultRedactor
from yantrik.memory.model.records import now
from yantrik.memory.search import confidence, relevance
from yantrik.memory.search.searcher import Searcher
from yantrik.memory.storage import working_memory
from yantrik.memory.storage.working_memory import Gaps
from yantrik.policy.rights import DEFAULT_NAMESPACE

_MAX_GAPS = 3


@dataclass(frozen=True)
class Answerer:
    searcher: Searcher
    gaps: Gaps
    vault: VaultRedactor

    def answer(
        self, call: Call, question: str, scope: Scope, count: int, threshold: float
    ) -> Answers:
        searcher = self.searcher
        searcher.checker.await_recent()
        query = searcher.read_query(call, question, scope)
        hits = searcher.search(call, query, scope, count, deep=True)
        judgements = confidence.judge(searcher.embedder, query, hits)
        shown: list[Answer] = [
            {**hit.shown(), **judged, "confident": judged["confidence"] >= threshold}
            for hit, judged in zip(hits, judgements, strict=True)
        ]
        confident = bool(shown) and shown[0]["confident"]
        # A hit that the model cannot judge, but that has the question's words, leaves no known gap.
        if confident or (
            hits and not hits[0].ranked.readable and relevance.is_about(hits[0], query)
        ):
            searcher.count_use(call, hits)
        elif not searcher.gate.incognito:
            self._note_gap(call, query.text, scope)
        return {"hits": shown, "confident": confident, "incognito": searcher.gate.incognito}

    def answer_id(self, call: Call, question: str, scope: Scope) -> str | None:
        """Return the id of the memory that answers with confidence. A sample answers nothing."""
        scope = replace(scope, samples=False)
        query = self.searcher.read_query(call, question, scope)
        hits = self.searcher.search(call, query, scope, 1, deep=True)
        judged = confidence.judge(self.searcher.embedder, query, hits)
        sure = any(one["confidence"] >= confidence.DEFAULT_THRESHOLD for one in judged)
        return hits[0].memory.id if sure else None

    def open_gaps(self, call: Call, scope: Scope) -> list[str]:
        """Return the caller's last unanswered questions, less those that have an answer by now."""
        with self.searcher.gate.read(call, scope) as view:
            gaps = self.gaps.of(call.caller.name)
            asked = [gap.text for gap in gaps if view.admits(gap.namespace, gap.project, gap.at)]
        return [text for text in asked[:_MAX_GAPS] if not self.answer_id(call, text, scope)]

    def _note_gap(self, call: Call, question: str, scope: Scope) -> None:
        text = self.vault.text(inputs.as_text(question))[: working_memory.MAX_CHARACTERS]
        namespace = scope.namespace or inputs.usual_namespace(call) or DEFAULT_NAMESPACE
        self.gaps.add(
            working_memory.Item(text, call.caller.name, None, namespace, scope.project, now())
        )
