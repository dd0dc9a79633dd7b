"""Choosing the hits that answer a question, and putting today's answer first."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from yantrik.contracts.memory.reads import Confidence
from yantrik.memory.access.call import Call
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import Scope
from yantrik.memory.conflicts.detector import Detector, Side
from yantrik.memory.conflicts.precedence import overrules
from yantrik.memory.search import confidence, hits, reranker
from yantrik.memory.search.hits import Hit, Overruling
from yantrik.memory.search.query import Query
from yantrik.memory.search.searcher import Searcher
from yantrik.models.judge import EARLIER

_JUDGED = 12
_ANSWERS = 0.5  # what each unit of log odds adds to the score
_LEAST_CHANCE, _MOST_CHANCE = 0.001, 0.97  # sure answers are left in the order of their scores
_MAY_ANSWER = 0.1  # the confidence from which a newer hit can overrule one that answers
_OF_ANOTHER_BRANCH = 0.4  # the most confidence
_RIVALS = 4
# Two hits that answer one question clash more often than two notes at large, so the bar is lower.
_CLASH_FROM = 0.0


class Weighed(NamedTuple):
    hit: Hit
    judged: Confidence


@dataclass(frozen=True)
class Chooser:
    searcher: Searcher
    detector: Detector

    def best(self, call: Call, query: Query, scope: Scope, count: int) -> list[Weighed]:
        if query.asks_earlier and scope.as_of is None:
            scope = replace(scope, revisions=True)
        found, overruling = self.searcher.candidates(call, query, scope, count, deep=True)
        judged = self._judge(query, found, overruling)
        for hit in found:  # what holds only elsewhere is no sure answer here
            if hit.memory.dropped_at or hit.memory.branch not in (None, scope.branch):
                one = judged[hit.ranked.row]
                one["confidence"] = min(one["confidence"], _OF_ANOTHER_BRANCH)
        chances = {row: one["confidence"] for row, one in judged.items()}
        found = [hit.with_signal("answers it", _gain(chances[hit.ranked.row])) for hit in found]
        found.sort(key=lambda hit: -hit.ranked.score)
        answering = {row for row, chance in chances.items() if chance >= _MAY_ANSWER}
        if not query.asks_earlier:
            rivals = [
                hit for hit in found if hit.ranked.row in answering and hit.ranked.turn is None
            ]
            del rivals[_RIVALS:]
            overruling = overruling | self._unnoticed(call, scope, rivals, overruling)
        found = hits.by_time(self.searcher.embedder, query, found, overruling, answering)
        return [Weighed(hit, judged[hit.ranked.row]) for hit in found[:count]]

    def _judge(
        self, query: Query, found: list[Hit], overruling: Overruling
    ) -> dict[int, Confidence]:
        """Have the judge read the best hits, and the newer ones that may take their place."""
        reader, rows = self.searcher.reader, {hit.ranked.row for hit in found[:_JUDGED]}
        rows |= {newer for row in rows for newer in overruling.get(row, ())}
        wanted = [hit for hit in found if hit.ranked.row in rows or hit.is_successor]
        is_english = reader.is_english(query.text, query.vector)
        read = [h for h in wanted if is_english and reader.is_english(h.excerpt, h.window.vector)]
        texts = [
            reranker.Text(hit.memory.text, hit.window.number, _prefix(query, hit, overruling))
            for hit in read
        ]
        logits = reranker.logits(reader.judge.answers, query, texts)
        verdicts = {hit.ranked.row: logit for hit, logit in zip(read, logits, strict=True)}
        judged = {
            hit.ranked.row: confidence.of(reader.embedder, query, hit, verdicts.get(hit.ranked.row))
            for hit in found
        }
        for row in judged.keys() - {hit.ranked.row for hit in wanted}:
            judged[row]["confidence"] = 0.0
        return judged

    def _unnoticed(
        self, call: Call, scope: Scope, rivals: list[Hit], overruling: Overruling
    ) -> Overruling:
        """Find a newer answer that the best one clashes with, though no conflict was flagged."""
        if not rivals:
            return {}
        best, *others = rivals
        with self.searcher.gate.read(call, scope) as view:
            newer = [
                hit
                for hit in others
                if overrules(hit.memory, best.memory)
                and _share_a_scope(view, hit, best)
                and not view.is_judged(hit.memory.id, best.memory.id)
            ]
        odds = self.detector.odds([(_side(best), _side(hit)) for hit in newer])
        rows = [hit.ranked.row for hit, one in zip(newer, odds, strict=True) if one > _CLASH_FROM]
        return {best.ranked.row: [*overruling.get(best.ranked.row, ()), *rows]} if rows else {}


def _gain(chance: float) -> float:
    def odds(chance: float) -> float:
        return math.log(chance / (1 - chance))

    return _ANSWERS * (odds(min(max(chance, _LEAST_CHANCE), _MOST_CHANCE)) - odds(_LEAST_CHANCE))


def _prefix(query: Query, hit: Hit, overruling: Overruling) -> str:
    is_past = hit.memory.superseded_by or hit.ranked.row in overruling
    return EARLIER if query.asks_earlier and is_past else ""


def _side(hit: Hit) -> Side:
    return Side(hit.memory, hit.window.number, hit.window.vector)


def _share_a_scope(view: View, one: Hit, other: Hit) -> bool:
    projects = {one.memory.project, other.memory.project} - {None}
    is_one_project = len(projects) < 2 or projects <= view.scope.paths
    return one.memory.namespace == other.memory.namespace and is_one_project
