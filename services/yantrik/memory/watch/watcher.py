"""What is unsettled in memory. The brain keeps only ids, and comes back here for the words.

The brain serves the person, so it sees all that they do. It applies a mind's grants itself.
"""

import re
from dataclasses import dataclass, replace
from typing import TypeVar

from yantrik.contracts.memory.upkeep import (
    Concern,
    Concerns,
    Failure,
    OpenConflict,
    Quote,
    Quotes,
)
from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.visibility import WITHOUT_SAMPLES, Scope
from yantrik.memory.activity import failures
from yantrik.memory.fixes import lookup
from yantrik.memory.model.records import Memory
from yantrik.memory.search.answers import Answerer
from yantrik.memory.search.searcher import Searcher
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.working_memory import Gaps
from yantrik.memory.text import commands, wording
from yantrik.memory.text.terms import terms
from yantrik.memory.watch.commitments import Commitments, successors
from yantrik.surface.callers import PERSON

Found = TypeVar("Found", bound=Concern)

_MAX_CONCERNS = 100
_QUOTED_CHARACTERS = 200
_FIX_WORDS = re.compile(
    r"(?i)\b(?:fix(?:e[sd])?|solved?|solution|resolved|workaround|remedy|cured?)\b"
)
_OF_ANY_ERROR = frozenset(term for term, _ in terms("error failed failure service fatal exception"))


@dataclass(frozen=True)
class Watcher:
    gate: Gate
    searcher: Searcher
    answerer: Answerer
    commitments: Commitments
    activity: ActivityLog
    gaps: Gaps

    def concerns(self, call: Call, known: list[str]) -> Concerns:
        self.searcher.checker.await_recent()
        commitments = self.commitments.near(call.zone, known)
        with self.gate.read(_as_person(call), WITHOUT_SAMPLES) as view:
            conflicts = sorted(view.open_conflicts(), key=lambda conflict: -conflict.detected_at)
        told, most = set(known), 0 if view.incognito else _MAX_CONCERNS

        def capped(found: list[Found]) -> list[Found]:
            """Cut the list, known concerns first: one that left and came back would seem new."""
            return sorted(found, key=lambda concern: concern["id"] not in told)[:most]

        return {
            "conflicts": capped([OpenConflict(id=c.id, a=c.a, b=c.b) for c in conflicts]),
            "questions": capped([Concern(id=gap.id) for gap in self.gaps.of(PERSON.name)]),
            "commitments": capped(commitments),
            "failures": capped(
                [Failure(id=s.first.id, times=s.times) for s in failures.repeated(self.activity)]
            ),
            "incognito": view.incognito,
        }

    def quotes(self, call: Call, ids: list[str], dated: list[str]) -> Quotes:
        """For an id in `dated`, a revision that kept the date stands in for the memory."""
        with self.gate.read(_as_person(call)) as view:
            memories = {key: view.memory(row) for key, row in view.rows_of(ids).items()}
            memories |= successors(view, [key for key in dated if key not in memories], call.zone)
            fixes = view.fixes_with(ids)
        quotes: dict[str, Quote] = {
            key: {"text": m.text, "namespace": m.namespace, "class": m.sensitivity}
            for key, m in memories.items()
        }
        for fix in fixes:
            if fix.outcome == "worked":  # one that has failed since is advice no more
                text = fix.attempt.replace("\n", "; ")
                quotes[fix.id] = {
                    "text": text,
                    "is_fix": True,
                    "namespace": fix.namespace,
                    "class": fix.sensitivity,
                }
        for run in view.activity(filter(None, map(self.activity.get, ids))):
            command = wording.line(commands.read(run.text).main, _QUOTED_CHARACTERS // 3)
            quotes[run.id] = {
                "text": run.error if command in run.error else f"{command}: {run.error}"
            }
        for gap in self.gaps.of(PERSON.name):
            if view.is_open and gap.id in ids:
                quotes[gap.id] = {"text": gap.text}
        for quote in quotes.values():
            quote["text"] = wording.line(quote["text"], _QUOTED_CHARACTERS)
        return {"quotes": quotes, "incognito": not view.is_open}

    def answer_to(self, call: Call, gap_id: str) -> str | None:
        gap = next((gap for gap in self.gaps.of(PERSON.name) if gap.id == gap_id), None)
        if gap is None:
            return None
        return self.answerer.answer_id(_as_person(call), gap.text, Scope(project=gap.project))

    def fix_for_run(self, call: Call, event_id: str) -> str | None:
        if (run := self.activity.get(event_id)) is None:
            return None
        return self._what_worked(call, Scope(project=run.project, samples=False), [run.error])

    def fix_for_log(self, call: Call, name: str, lines: list[str]) -> str | None:
        """Return the id of a fix, or else of a memory, for what a unit or program logged."""
        if known := self._what_worked(call, WITHOUT_SAMPLES, lines):
            return known
        call = _as_person(call)
        query = self.searcher.read_query(call, " ".join([name, *lines]), WITHOUT_SAMPLES)
        hits = self.searcher.search(call, query, WITHOUT_SAMPLES, 10, deep=False)
        return next(
            (hit.memory.id for hit in hits if _describes_a_fix(hit.memory, name, lines)), None
        )

    def _what_worked(self, call: Call, scope: Scope, errors: list[str]) -> str | None:
        with self.gate.read(_as_person(call), scope) as view:
            found = [one.fix for error in errors for one in lookup.find(view, error, search=False)]
        return next((fix.id for fix in found if fix.outcome == "worked"), None)


def _as_person(call: Call) -> Call:
    return replace(call, caller=SERVICE)


def _describes_a_fix(memory: Memory, name: str, lines: list[str]) -> bool:
    """Return whether the memory says how to fix something, and shares most of a logged line.

    A smaller share will do if the memory also names the unit or program.
    """
    if memory.type != "procedural" and not _FIX_WORDS.search(memory.text):
        return False
    said, named = _keywords(memory.text), _keywords(name)
    share = 0.4 if named and named <= said else 0.8
    errors = (_keywords(line) - named for line in lines)
    return any(len(error & said) >= max(share * len(error), 2) for error in errors)


def _keywords(text: str) -> set[str]:
    return {term for term, _ in terms(text) if term.isalpha()} - _OF_ANY_ERROR
