"""Answering a question, and keeping the questions that found no answer: the gaps."""

from dataclasses import dataclass, replace
from itertools import pairwise

from yantrik.contracts.memory.reads import Answer, Answers
from yantrik.memory.access.call import Call
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import Scope
from yantrik.memory.ingest import inputs
from yantrik.memory.ingest.vault_redaction import VaultRedactor
from yantrik.memory.model.records import now
from yantrik.memory.search import relevance, successors
from yantrik.memory.search.choosing import Chooser, Weighed
from yantrik.memory.search.confidence import DEFAULT_THRESHOLD
from yantrik.memory.search.query import Query
from yantrik.memory.search.searcher import Searcher, real_then_samples
from yantrik.memory.storage import working_memory
from yantrik.memory.storage.working_memory import Gaps
from yantrik.policy.rights import DEFAULT_NAMESPACE

_MAX_GAPS = 3


@dataclass(frozen=True)
class Answerer:
    searcher: Searcher
    chooser: Chooser
    gaps: Gaps
    vault: VaultRedactor

    def answer(
        self,
        call: Call,
        query: Query,
        scope: Scope,
        count: int,
        threshold: float,
        *,
        is_answered: bool,
    ) -> Answers:
        """With `is_answered`, something else answers it, so it is no gap."""
        searcher = self.searcher
        weighed = self._best(call, query, scope, count)
        hits = [hit for hit, _ in weighed]
        with searcher.gate.read(call, scope) as view:
            shown = [_shown(view, one, threshold) for one in weighed]
        confident = bool(shown) and shown[0]["confident"]
        # A hit that the model cannot judge, but that has the question's words, leaves no known gap.
        if confident or (
            hits and not hits[0].ranked.readable and relevance.is_about(hits[0], query)
        ):
            searcher.count_use(call, hits)
        elif not (searcher.gate.incognito or is_answered):
            self._note_gap(call, query.text, scope)
        return {"hits": shown, "confident": confident, "incognito": searcher.gate.incognito}

    def answer_id(self, call: Call, question: str, scope: Scope) -> str | None:
        """Return the id of the memory that answers with confidence. A sample answers nothing."""
        scope = replace(scope, samples=False)
        query = self.searcher.read_query(call, question, scope)
        best = self._best(call, query, scope, 1)
        sure = (hit.memory.id for hit, judged in best if judged["confidence"] >= DEFAULT_THRESHOLD)
        return next(sure, None)

    def open_gaps(self, call: Call, scope: Scope) -> list[str]:
        """Return the caller's last unanswered questions, less those that have an answer by now."""
        with self.searcher.gate.read(call, scope) as view:
            gaps = self.gaps.of(call.caller.name)
            asked = [gap.text for gap in gaps if view.admits(gap.namespace, gap.project, gap.at)]
        return [text for text in asked[:_MAX_GAPS] if not self.answer_id(call, text, scope)]

    def _best(self, call: Call, query: Query, scope: Scope, count: int) -> list[Weighed]:
        """Return the best hits. Of those that still hold, none is surer than one before it."""
        found: list[Weighed] = []
        for part in real_then_samples(call, scope):
            if len(found) < count:
                found += self.chooser.best(call, query, part, count - len(found))
        # What a newer hit has overruled is no answer to a question about today.
        for hit, judged in found:
            if hit.behind and not query.asks_earlier:
                judged["confidence"] = 0.0
        standing = (judged for hit, judged in found if query.asks_earlier or not hit.behind)
        for before, judged in pairwise(standing):
            judged["confidence"] = min(judged["confidence"], before["confidence"])
        return found

    def _note_gap(self, call: Call, question: str, scope: Scope) -> None:
        text = self.vault.text(inputs.as_text(question))[: working_memory.MAX_CHARACTERS]
        namespace = scope.namespace or inputs.usual_namespace(call) or DEFAULT_NAMESPACE
        self.gaps.add(
            working_memory.Item(text, call.caller.name, None, namespace, scope.project, now())
        )


def _shown(view: View, weighed: Weighed, threshold: float) -> Answer:
    hit, judged = weighed
    old = successors.beaten_by(view, hit.memory)
    return {
        **hit.shown(),
        **judged,
        "confident": judged["confidence"] >= threshold,
        "replaces": {"id": old.id, "text": old.text, "at": view.call.iso(old.at)} if old else None,
    }
