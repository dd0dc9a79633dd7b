"""Storing an exchange as passages. It is sent again as it grows, and only new lines are added.

An answer can repeat a memory in any words. So each passage lists in `rests_on` the records that it
may repeat, and a forget that removes one of those removes the passage too.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pydantic import Field

from yantrik.contracts.memory.talk import LineType
from yantrik.memory.access.call import Call
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.ingest.pipeline import Intake, Pipeline
from yantrik.memory.model.records import IMPORTED, SAID, Document, Memory, Passage, derived_id, now
from yantrik.memory.sources.pauses import Pauses
from yantrik.memory.storage.search_data import without_vectors
from yantrik.memory.talk import naming
from yantrik.memory.text.terms import STOP_WORDS, terms
from yantrik.policy.rights import DEFAULT_NAMESPACE
from yantrik.sources import cutting
from yantrik.surface.actions import Arguments
from yantrik.surface.callers import PERSON

_MAX_IDS = 5000


class NewLine(Arguments):
    type: LineType
    text: str
    id: str | None = Field(None, max_length=64)


class NewExchange(naming.Named):
    id: str = Field(pattern="^[0-9a-f]{16}$")
    at: float = Field(ge=0, lt=1 << 36, description="Seconds since the epoch")
    said: str
    lines: list[NewLine] = Field([], max_length=1000)
    audience: str = Field("", pattern="^[0-9a-z]{0,16}$")
    after: str = Field("", description="The `mark` of a screening from before it was said")
    written: list[str] = Field([], max_length=_MAX_IDS, description="Memories made from `said`")
    read: list[str] = Field([], max_length=_MAX_IDS, description="Memories behind the answer")
    seen: list[str] = Field([], max_length=_MAX_IDS, description="And those if it has their words")
    told: list[str] = Field([], max_length=_MAX_IDS, description="Memories behind a private line")


@dataclass(frozen=True)
class TalkKeeper:
    pipeline: Pipeline
    pauses: Pauses

    def keep(self, call: Call, given: NewExchange) -> bool:
        """Return whether all of the exchange is stored."""
        with self.pipeline.intake(call) as intake:
            self.pipeline.gate.refuse_in_incognito()
            view = intake.editor.unfiltered()
            if self.pauses.covers(given.at) or self._is_ruled_out(intake, given, given.said):
                return False
            if not _all_exist(view, given.written):
                return False
            stored = view.memories(view.rows(view.having("exchange", given.id)))
            document = _document_of(view, stored) or naming.opened(intake.editor, given)
            view = intake.editor.unfiltered()
            drafts = list(self._drafts(view, document, given))
            if any(draft.id in self.pipeline.tombstones.matcher.ids for draft in drafts):
                return False
            answer = "\n".join(line.text for line in given.lines)
            is_whole = _all_exist(view, [*given.read, *given.told])
            is_whole = is_whole and not self._is_ruled_out(intake, given, answer)
            _store(intake, [one for one in drafts if is_whole or one.part == SAID])
            return is_whole

    def _is_ruled_out(self, intake: Intake, given: NewExchange, text: str) -> bool:
        """An older tombstone does not count: the person is free to bring a subject up again."""
        newer = self.pipeline.tombstones.after(given.after).covering(text, PERSON.name)
        return any(one.applies_to(PERSON.name) for one in newer) or bool(
            intake.blocklist.match(text)
        )

    def _drafts(
        self, view: UnfilteredView, document: Document, given: NewExchange
    ) -> Iterator[Passage]:
        blank = _blank(view, document, given)
        question = list(self._cut(blank, 0, given.said, given.written))
        yield from question
        asked = [passage.id for passage in question]
        read = [*given.read, *_with_shared_words(view, given)]
        for number, line in enumerate(given.lines, 1):
            turn = (blank.turn or 0) + 1
            of_line = replace(blank, role="assistant", turn=turn, part=line.type, about=line.id)
            behind = given.told if line.type == "private" else read
            yield from self._cut(of_line, number, line.text, [*asked, *behind])

    def _cut(self, blank: Passage, line: int, text: str, rests_on: list[str]) -> Iterator[Passage]:
        """Redact before cutting, since half a secret would not be recognised."""
        whole = self.pipeline.vault.text(cutting.redacted(text))
        for position, piece in enumerate(cutting.losslessly(whole), 1):
            yield replace(
                blank,
                id=derived_id(blank.exchange or "", str(line), str(position)),
                text=piece,
                step=line,
                position=position,
                rests_on=" ".join(sorted(set(rests_on))) or None,
            )


def _store(intake: Intake, drafts: list[Passage]) -> None:
    view = intake.editor.unfiltered()
    for draft in drafts:
        if not isinstance(known := view.get(draft.id), Passage):
            intake.change.added.append((draft, without_vectors(draft)))
        elif known.rests_on != draft.rests_on:
            intake.change.updated.append(replace(known, rests_on=draft.rests_on))


def _document_of(view: UnfilteredView, stored: list[Memory]) -> Document | None:
    """An exchange stays in its conversation, even if that was renamed while it ran."""
    first = next((one for one in stored if isinstance(one, Passage)), None)
    return view.links.documents.get(first.document) if first else None


def _blank(view: UnfilteredView, document: Document, given: NewExchange) -> Passage:
    own = view.values("turn", view.rows(view.having("exchange", given.id)))
    last = int(view.values("turn", view.rows(view.having("document", document.id))).max(initial=0))
    at = round(min(given.at, now()), 6)
    return Passage(
        id="",
        text="",
        kind="passage",
        type="episodic",
        domain="general",
        importance=0.5,
        namespace=DEFAULT_NAMESPACE,
        writer=IMPORTED,
        at=at,
        event_start=at,
        event_end=at,
        recorded_at=now(),
        source_id=document.source_id,
        document=document.id,
        position=0,
        role="user",
        turn=int(own.min()) if len(own) else last + 1 + last % 2,  # the person's turns are odd
        exchange=given.id,
        part=SAID,
        audience=given.audience or None,
    )


def _all_exist(view: UnfilteredView, ids: list[str]) -> bool:
    return len(view.rows_of(ids)) == len(set(ids))


def _with_shared_words(view: UnfilteredView, given: NewExchange) -> list[str]:
    """Of the memories that were merely in the prompt, return those whose words the answer has."""
    answer = _words(" ".join(line.text for line in given.lines))
    seen = map(view.memory, view.rows_of(given.seen).values())
    return [memory.id for memory in seen if answer & _words(memory.text)]


def _words(text: str) -> set[str]:
    return {term for term, word in terms(text) if word.lower() not in STOP_WORDS}
