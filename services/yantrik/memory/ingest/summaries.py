"""Keeping what is new in a session's summary. The summary itself is stored nowhere.

A summary mostly repeats what a hook stored turn by turn, cut up differently. So it is compared
sentence by sentence, both with memories and with what was forgotten.
"""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

import numpy as np

from yantrik.dates import event_span
from yantrik.hooks.turns import typed_in_summary
from yantrik.memory.access.gate import Scope
from yantrik.memory.api.arguments import NewMemory
from yantrik.memory.core import Call
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.pipeline import Outcome, intake
from yantrik.memory.model.records import KINDS, Memory, now
from yantrik.memory.text.duplicates import are_duplicates
from yantrik.memory.text.statements import Statement, statements
from yantrik.memory.text.terms import normalise, terms
from yantrik.memory.text.worth import judge
from yantrik.surface.wire import Json, Refusal

MAX_SENTENCES = 4000
MAX_NEW_FACTS = 200  # each is embedded while the caller waits

_LONGEST = KINDS["note"].max_characters
_OWN_MEMORIES = 1000
_NEIGHBOURS = 12


@dataclass
class Report:
    stored: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    def add(self, outcome: Outcome) -> None:
        if outcome.id is None:
            self.skipped[outcome.reason] += 1
        elif outcome.outcome == "stored":
            self.stored.append(outcome.id)
        else:
            self.known.append(outcome.id)

    def as_json(self) -> Json:
        return {
            "stored": self.stored,
            "known": [one for one in dict.fromkeys(self.known) if one not in self.stored],
            "skipped": [{"reason": why, "count": count} for why, count in self.skipped.items()],
        }


def keep(call: Call, summary: str, filing: Json) -> Report:
    """`summary` is clean already, and `filing` is the other arguments of each fact."""
    # Before it is cut up, since a vault's value or a wrapper may span sentences.
    summary = call.core.concealer.text(typed_in_summary(summary))
    found, report = statements(summary), Report()
    if sum(len(statement.sentences) for statement in found) > MAX_SENTENCES:
        raise Refusal(f"The summary has over {MAX_SENTENCES:,} sentences. Send it in parts.")
    filing = filing | {"at": call.iso(now())}  # one time for all, which marks them as one summary
    with intake(call) as batch:
        known = _Known(call, summary, filing)
        for statement in found:
            parts = (summary[sentence.start : sentence.end] for sentence in statement.sentences)
            if why := _unfit(statement):
                report.skipped[why] += 1
            elif len(report.stored) == MAX_NEW_FACTS:
                report.skipped[f"Over {MAX_NEW_FACTS} new facts. Send the summary again."] += 1
            elif refused := next(filter(None, map(batch.screen, parts)), None):
                report.add(refused)
            elif holder := known.holding(statement.text):
                report.known.append(holder.id)
            else:
                fact = NewMemory(text=statement.text, kind="note", provisional=True, **filing)
                report.add(batch.admit(drafts.draft(call, fact)))
    return report


def _unfit(statement: Statement) -> str | None:
    if statement.junk:
        return f"This looks like {statement.junk}, not a lasting fact."
    if len(statement.text) > _LONGEST:
        return f"A statement holds at most {_LONGEST} characters. Use shorter sentences."
    verdict = judge(statement.text)  # here too, so that a finished session fills no working memory
    return None if verdict.outcome == "stored" else verdict.reason


class _Known:
    """Finds a memory, the caller's own or in its sight, that has a statement among its own."""

    def __init__(self, call: Call, summary: str, filing: Json) -> None:
        self._call = call
        namespace = drafts.namespace_for(call, filing.get("namespace"))
        project = drafts.clean_project(filing.get("project"))
        self._scope = Scope(namespace=namespace, project=project, revisions=True, own=True)
        self._parts = cache(_parts)
        view = call.view(self._scope)
        own = np.flatnonzero(view.mask & view.index.catalog.having("writer", call.caller.name))
        # A search could miss a long turn among short ones, so the quoted turns are found exactly.
        said = normalise(summary)
        self._quoted = [m for m in view.memories(own[-_OWN_MEMORIES:]) if normalise(m.text) in said]

    def holding(self, text: str) -> Memory | None:
        return self._among(self._quoted, text) or self._among(self._neighbours(text), text)

    def _neighbours(self, text: str) -> list[Memory]:
        view = self._call.view(self._scope)
        return view.memories(
            view.index.words.search(dict(terms(text)), view.mask).best(_NEIGHBOURS)
        )

    def _among(self, memories: list[Memory], text: str) -> Memory | None:
        wanted = normalise(text)
        holders = (m for m in memories if are_duplicates(text, self._parts(m.text).get(wanted, "")))
        return next((memory for memory in holders if self._same_event(text, memory)), None)

    def _same_event(self, text: str, memory: Memory) -> bool:
        """Not so "renewed the cert yesterday", said in March and again in May."""
        zone = self._call.zone
        then = event_span(text, datetime.fromtimestamp(memory.at, zone))
        new = event_span(text, datetime.now(zone))
        return not (then and new) or then == new or (new.start < then.end and then.start < new.end)


def _parts(text: str) -> dict[str, str]:
    """Whole sentences only: "never squash merges" does not say "squash merges"."""
    found = statements(text)
    alone = (text[one.start : one.end] for statement in found for one in statement.sentences)
    return {normalise(part): part for part in (*(statement.text for statement in found), *alone)}
