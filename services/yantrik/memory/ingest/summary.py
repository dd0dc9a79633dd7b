"""Keeping what is new in a session's summary. The summary itself is stored nowhere.

A summary mostly repeats what a hook stored turn by turn, cut up differently. So it is compared
sentence by sentence, both with memories and with what was forgotten.
"""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

from yantrik.contracts.memory.writes import Summarised
from yantrik.dates import event_span
from yantrik.hooks.turns import typed_in_summary
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.visibility import Scope
from yantrik.memory.ingest import drafts, inputs
from yantrik.memory.ingest.outcome import Outcome
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.ingest.requests import NewMemory
from yantrik.memory.model.records import KINDS, MAX_TEXT_BYTES, SUMMARY_SOURCE, Memory, now
from yantrik.memory.text.duplicates import are_duplicates
from yantrik.memory.text.labels.reader import Reader
from yantrik.memory.text.statements import Statement, statements
from yantrik.memory.text.terms import normalise, terms
from yantrik.memory.text.worth import weigh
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

    def shown(self) -> Summarised:
        return {
            "stored": self.stored,
            "known": [one for one in dict.fromkeys(self.known) if one not in self.stored],
            "skipped": [{"reason": why, "count": count} for why, count in self.skipped.items()],
        }


def keep(pipeline: Pipeline, call: Call, untrusted: str, filing: Json) -> Report:
    """Store the summary's new facts. `filing` holds their other arguments, such as `project`."""
    if len(untrusted.encode(errors="replace")) > MAX_TEXT_BYTES:
        raise Refusal("The summary is larger than 64 KiB. Send it in parts.")
    # Redacted before it is cut up, since a secret or a tool's wrapper may span sentences.
    if not (summary := inputs.as_text(untrusted)):
        raise Refusal("The summary is empty. Say what the session found or decided.")
    summary = pipeline.vault.text(typed_in_summary(summary))
    found, report = statements(summary), Report()
    if sum(len(statement.sentences) for statement in found) > MAX_SENTENCES:
        raise Refusal(f"The summary has over {MAX_SENTENCES:,} sentences. Send it in parts.")
    # All the facts get one time, which marks them as parts of one summary.
    filing = filing | {"at": call.iso(now()), "source": SUMMARY_SOURCE}
    with pipeline.intake(call) as intake:
        known = _Known(intake.editor, summary, filing)
        for statement in found:
            parts = (summary[sentence.start : sentence.end] for sentence in statement.sentences)
            if why := _why_skipped(intake.classifier.reader, statement):
                report.skipped[why] += 1
            elif len(report.stored) == MAX_NEW_FACTS:
                report.skipped[f"Over {MAX_NEW_FACTS} new facts. Send the summary again."] += 1
            elif refused := next(filter(None, map(intake.screen, parts)), None):
                report.add(refused)
            elif holder := known.holding(statement.text):
                report.known.append(holder.id)
            else:
                fact = NewMemory(text=statement.text, kind="note", provisional=True, **filing)
                report.add(intake.admit(drafts.draft(call, fact)))
    return report


def _why_skipped(reader: Reader, statement: Statement) -> str | None:
    if statement.junk:
        return f"This looks like {statement.junk}, not a lasting fact."
    if len(statement.text) > _LONGEST:
        return f"A statement holds at most {_LONGEST} characters. Use shorter sentences."
    # Filtered here too, so that a finished session fills no working memory.
    verdict = weigh(reader, statement.text)
    return None if verdict.outcome == "stored" else verdict.reason


class _Known:
    """Finds a memory that already contains a statement, among the caller's own and visible ones."""

    def __init__(self, editor: Editor, summary: str, filing: Json) -> None:
        self._editor, call = editor, editor.call
        namespace = inputs.namespace_for(call, filing.get("namespace"))
        project = inputs.as_project(filing.get("project"))
        self._scope = Scope(namespace=namespace, project=project, revisions=True, own=True)
        self._parts = cache(_parts)
        view = editor.view(self._scope)
        own = view.rows(view.having("writer", call.caller.name))
        # A search could miss a long turn among short ones, so the quoted turns are found exactly.
        said = normalise(summary)
        self._quoted = [m for m in view.memories(own[-_OWN_MEMORIES:]) if normalise(m.text) in said]

    def holding(self, text: str) -> Memory | None:
        return self._among(self._quoted, text) or self._among(self._neighbours(text), text)

    def _neighbours(self, text: str) -> list[Memory]:
        view = self._editor.view(self._scope)
        return view.memories(view.search_words(dict(terms(text))).best(_NEIGHBOURS))

    def _among(self, memories: list[Memory], text: str) -> Memory | None:
        wanted = normalise(text)
        holders = (m for m in memories if are_duplicates(text, self._parts(m.text).get(wanted, "")))
        return next((memory for memory in holders if self._same_event(text, memory)), None)

    def _same_event(self, text: str, memory: Memory) -> bool:
        """Return False if the text names another time than it did when the memory was said."""
        zone = self._editor.call.zone
        then = event_span(text, datetime.fromtimestamp(memory.at, zone))
        new = event_span(text, datetime.now(zone))
        return not (then and new) or then == new or (new.start < then.end and then.start < new.end)


def _parts(text: str) -> dict[str, str]:
    """Return the whole statements and sentences, by their normalised form.

    Nothing shorter counts: "never squash merges" does not say "squash merges".
    """
    found = statements(text)
    alone = (text[one.start : one.end] for statement in found for one in statement.sentences)
    return {normalise(part): part for part in (*(statement.text for statement in found), *alone)}
