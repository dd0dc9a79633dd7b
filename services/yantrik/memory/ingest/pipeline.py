"""The one way in. After drafts.py: tombstones, the filter, duplicates, then the store."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np

from yantrik.host.blocklist import Blocklist
from yantrik.memory.access import revisions
from yantrik.memory.access.gate import TO_CHANGE, Scope
from yantrik.memory.core import Call, Core
from yantrik.memory.ingest import classifier
from yantrik.memory.ingest.drafts import Draft
from yantrik.memory.model.arrays import Floats
from yantrik.memory.model.fields import Item, asides, texts_of
from yantrik.memory.model.links import entity_key
from yantrik.memory.model.records import DAY, KINDS, Change, Derived, Memory, Triple, highest
from yantrik.memory.storage import working_memory
from yantrik.memory.storage.class_log import Classed
from yantrik.memory.storage.index import vectors, words
from yantrik.memory.text import terms
from yantrik.memory.text.duplicates import are_duplicates
from yantrik.memory.text.speakers import speaker_terms
from yantrik.memory.text.worth import judge
from yantrik.redaction.advice import TO_THE_VAULT
from yantrik.redaction.echo import is_echo
from yantrik.surface.callers import PERSON
from yantrik.surface.wire import Denied, Json, Refusal

Stated = TypeVar("Stated", Memory, Triple)

_SAME_TEXT = "The text is the same."
_PART_LEFT_OUT = "The part marked <private> was left out."
_IS_PRIVATE = " It is private: only a mind with the grant recall_private can recall it."
# One reason for both, so that a mind is not told which line of the blocklist it met.
_RULED_OUT = "This is ruled out: it was forgotten, or is on the person's blocklist."


@dataclass(frozen=True)
class Outcome:
    outcome: Literal["stored", "duplicate", "session_only", "rejected"]
    reason: str
    id: str | None = None
    redacted: tuple[str, ...] = ()
    idempotency_conflict: bool = False

    def as_json(self) -> Json:
        secrets = f" Redacted: {', '.join(self.redacted)}. {TO_THE_VAULT}" if self.redacted else ""
        shown = vars(self) | {"reason": self.reason + secrets, "redacted": list(self.redacted)}
        return {name: value for name, value in shown.items() if value is not False}


@contextmanager
def intake(call: Call) -> Iterator["Intake"]:
    """Admit any number of drafts. They are on disk when the block ends."""
    with call.core.library.writing:
        batch = Intake(call)
        yield batch
        batch.flush()


def derive(core: Core, memory: Memory, passages: Floats) -> Derived:
    return Derived(
        digest=terms.digest(memory.text),
        terms=search_terms(memory.text),
        model=core.embedder.card.fingerprint,
        vectors=vectors.encode(passages),
    )


def search_terms(text: str) -> bytes:
    return words.encode([*(term for term, _ in terms.terms(text)), *speaker_terms(text)])


def _are_two_events(one: Memory, other: Memory) -> bool:
    """As with "renewed the cert yesterday", said in March and again in May."""
    dated = all(memory.event_start < memory.event_end for memory in (one, other))
    return dated and (one.event_end < other.event_start or other.event_end < one.event_start)


def _are_one_triple(one: Triple, other: Triple) -> bool:
    same_place = (one.namespace, one.memory_id) == (other.namespace, other.memory_id)
    return same_place and all(
        are_duplicates(vars(one)[part], vars(other)[part])
        for part in ("subject", "predicate", "object")
    )


def _from_the_vault(given: Item, concealed: Item) -> tuple[str, ...]:
    return ("vault",) * (texts_of(given) != texts_of(concealed))


class Intake:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._core = call.core
        self.change = Change()

    def admit(self, draft: Draft) -> Outcome:
        memory = self.conceal(draft.memory)
        redacted = draft.redacted + _from_the_vault(draft.memory, memory)
        draft, outcome = replace(draft, memory=memory, redacted=redacted), None
        for text in (memory.text, *asides(memory)):
            outcome = outcome or self.screen(
                text, force=draft.force, imported=draft.imported, item=memory
            )
        if outcome is None and memory.retry_key and not draft.exported:
            outcome = self._retried(memory)
        if outcome is None and not (draft.force or draft.exported) and is_echo(memory.text):
            outcome = self._reject("This is Yantrik's own briefing.")
        if outcome is None and not (draft.force or draft.vetted or draft.supersedes):
            outcome = self._filter(memory)
        if outcome is None:
            outcome = self._revise(draft) if draft.supersedes else self._keep(draft)
        reason = f"{outcome.reason} {_PART_LEFT_OUT}" if draft.abridged else outcome.reason
        return replace(outcome, reason=reason, redacted=draft.redacted)

    def admit_triple(self, triple: Triple, *, imported: bool = False) -> Outcome:
        given, triple = triple, self.conceal(triple)
        if refused := self.screen(triple.text, imported=imported, item=triple):
            return refused
        self.flush()
        # Among what the caller may see, so that a hidden triple does not show as a duplicate.
        related = self._core.library.index.links.about(entity_key(triple.subject))
        for known in self._call.view(TO_CHANGE).triples(related):
            if _are_one_triple(known, triple):
                self.raise_class(known, triple.sensitivity)
                return Outcome("duplicate", "This triple is already known.", known.id)
        self._core.tombstones.release(triple)
        self.change.saved.append(self._classed(triple))
        return Outcome("stored", "This triple is new.", triple.id, _from_the_vault(given, triple))

    def raise_class(self, known: Classed, sensitivity: str) -> None:
        """A write that repeats a known record may add to its class, if the writer may revise it."""
        if highest(known.sensitivity, sensitivity) != known.sensitivity and self.may_revise(known):
            self.flush()
            core, index = self._core, self._core.library.index
            fresh = (item for item in index.records([known.id]) if isinstance(item, Classed))
            raised = classifier.with_classes(core, index, ((item, sensitivity) for item in fresh))
            core.classes.note(raised)
            self._call.commit(classifier.saving(raised))

    def knows(self, draft: Draft) -> bool:
        """Whether it would be a duplicate. Unlike `admit`, this leaves the twin untouched."""
        return self._twin(replace(draft, memory=self.conceal(draft.memory))) is not None

    def conceal(self, item: Item) -> Item:
        return self._core.concealer.records([item])[0]

    def flush(self) -> None:
        change, self.change = self.change, Change()
        self._call.commit(change)

    def screen(
        self, text: str, *, force: bool = False, imported: bool = False, item: Classed | None = None
    ) -> Outcome | None:
        """What holds for everything that comes in, imports included."""
        if self._core.incognito:
            return Outcome("rejected", "Incognito is on, so nothing is kept.")
        if self._is_forgotten(text, imported, item):
            return self._rule_out("This was forgotten. See: yantrik forgotten")
        if not force and (line := self._blocklist.match(text)):
            return self._rule_out(f"This matches line {line} of the blocklist.")
        return None

    def _is_forgotten(self, text: str, imported: bool, item: Classed | None) -> bool:
        """What the person wrote after a forgetting is meant, also if it comes from an export."""
        caller, tombstones = self._call.caller, self._core.tombstones
        if caller.is_person and not imported:
            return False
        stones = tombstones.covering(text, caller.name)
        if item and item.writer == PERSON.name and item.id not in tombstones.marks.ids:
            stones = [stone for stone in stones if item.recorded_at <= stone.at]
        return any(item is None or item.id not in stone.spared for stone in stones)

    @cached_property
    def _blocklist(self) -> Blocklist:
        """Read once for the call, however many texts and fields it brings."""
        return self._core.blocklist()

    def _retried(self, memory: Memory) -> Outcome | None:
        self.flush()
        rows = np.flatnonzero(
            self._core.library.index.catalog.having("retry_key", memory.retry_key)
        )
        if not len(rows) or not (earlier := self._call.view(TO_CHANGE).memories(rows)):
            return None
        if earlier[0].text == memory.text:
            self.raise_class(earlier[0], memory.sensitivity)
            return Outcome("duplicate", "This is a retry of an earlier write.", earlier[0].id)
        reason = "That idempotency key was used for another text. Give each text its own key."
        return Outcome("rejected", reason, earlier[0].id, idempotency_conflict=True)

    def _filter(self, memory: Memory) -> Outcome | None:
        verdict = judge(memory.text)
        if verdict.outcome == "rejected":
            return self._reject(verdict.reason)
        if verdict.outcome == "stored" or len(memory.text) > working_memory.MAX_CHARACTERS:
            return None  # too long for working memory: keep it whole rather than cut it
        where = memory.session, memory.namespace, memory.project
        self._core.working.add(
            working_memory.Item(memory.text, memory.writer, *where, memory.recorded_at)
        )
        return Outcome("session_only", verdict.reason)

    def _rule_out(self, reason: str) -> Outcome:
        return self._reject(reason if self._call.caller.is_person else _RULED_OUT)

    def _reject(self, reason: str) -> Outcome:
        self._core.audit.record(self._call.caller.name, self._call.action, [(None, "rejected")])
        return Outcome("rejected", reason)

    def _keep(self, draft: Draft) -> Outcome:
        memory = draft.memory
        # An old revision from an export is history, whatever else has the same words.
        twin = None if memory.superseded_by else self._twin(draft)
        if twin is None:
            added = self._add(memory, classed=draft.classed)
            why = "Stored as asked." if draft.force or draft.vetted else "This looks worth keeping."
            return Outcome("stored", why + self._if_private(added), memory.id)
        afresh = not twin.superseded_by and self.may_revise(twin)
        if afresh and (again := self._said_again(twin, draft)) != twin:
            self.change.updated.append(again)
            self.flush()
        self.raise_class(twin, memory.sensitivity)
        if twin.superseded_by:
            return Outcome("duplicate", "The same text is known, and was since revised.", twin.id)
        return Outcome("duplicate", _SAME_TEXT, twin.id)

    def _said_again(self, twin: Memory, draft: Draft) -> Memory:
        """With no project, it now holds in all of them. In a dispute, it is now the newer side.

        When the person says a stale fact again, it is no longer stale.
        """
        memory, disputes = draft.memory, self._core.library.index.links.conflicts.under(twin.id)
        twin = replace(twin, provisional=twin.provisional and memory.provisional)
        if memory.project is None:
            twin = replace(twin, project=None)
        afresh = not draft.imported and memory.at > twin.at
        stale = memory.at - twin.last_said[0] > KINDS[twin.kind].stale_days * DAY
        renewed = stale and self._call.caller.is_person
        if afresh and (renewed or self._call.view().open_conflicts(disputes)):
            twin = replace(twin, restated_at=memory.at)
        return twin

    def _twin(self, draft: Draft) -> Memory | None:
        """A memory in the draft's scope with the same text; never one merely similar."""
        memory, digest = draft.memory, terms.digest(draft.memory.text)
        if any(derived.digest == digest for _, derived in self.change.added):
            self.flush()
        same = np.flatnonzero(self._core.library.index.catalog["digest"] == digest)
        if not len(same):
            return None
        # Only the person, on purpose, can make a superseded fact current again.
        replayed = (draft.imported and not draft.exported) or not self._call.caller.is_person
        scope = Scope(
            namespace=memory.namespace, project=memory.project, revisions=replayed, own=True
        )
        twins = self._call.view(scope).memories(same)
        twins = [twin for twin in twins if are_duplicates(twin.text, memory.text)]
        twins = [twin for twin in twins if not _are_two_events(twin, memory)]
        if draft.exported:  # it must come back as it was, beside any copy in another project
            twins = [twin for twin in twins if twin.project == memory.project]
        return min(twins, key=lambda t: (bool(t.superseded_by), bool(t.project)), default=None)

    def _revise(self, draft: Draft) -> Outcome:
        self.flush()
        memory, members = draft.memory, self._revised_by(draft)
        current = [member for member in members if member.superseded_by is None]
        if not current:
            raise Refusal(
                "That is an old revision whose successor is gone. Remember the fact anew."
            )
        for known in members:
            retry = known in current or known.at == memory.at != known.valid_until or draft.imported
            if known.text == memory.text and retry:
                return self._yield_to(known, current if known in current else [], memory)
        # A revision stays where the memory is filed, or it would hide the fact from that scope.
        head = members[-1]
        # Nor may a revision lower the class.
        sensitivity = highest(*(m.sensitivity for m in (memory, *current)))
        memory = replace(
            memory, namespace=head.namespace, project=head.project, sensitivity=sensitivity
        )
        placed, cut = revisions.splice(memory, members)
        twin = self._twin(replace(draft, memory=memory))
        # Only to a twin that the caller may revise: yielding puts these into its history.
        if (
            twin
            and self.may_revise(twin)
            and twin not in members
            and not (twin.superseded_by or placed.superseded_by)
        ):
            return self._yield_to(twin, current, memory)
        hidden = self._if_private(self._add(placed))
        self.change.updated += cut
        if placed.superseded_by:
            return Outcome("stored", "Kept as history: a newer one stays current.", placed.id)
        ids = ", ".join(memory.id[:8] for memory in current)
        return Outcome("stored", f"It replaces {ids}.{hidden}", placed.id)

    def _if_private(self, memory: Memory) -> str:
        """The classifier leans towards hiding, so the writer is told when it has."""
        if classifier.PRIVATE not in memory.sensitivity:
            return ""
        undo = f" To share it: yantrik classify {memory.id[:8]} ordinary"
        return _IS_PRIVATE + undo * self._call.caller.is_person

    def _revised_by(self, draft: Draft) -> list[Memory]:
        view = self._call.view(TO_CHANGE)
        chains = (revisions.chain(view, view.find(wanted)) for wanted in draft.supersedes)
        members = list({member.id: member for chain in chains for member in chain}.values())
        if not all(map(self.may_revise, members)):
            raise Denied(
                "an agent may revise only its own unconfirmed memories. Remember the new fact "
                "by itself, and the person will see the conflict."
            )
        return members

    def _yield_to(self, known: Memory, current: list[Memory], new: Memory) -> Outcome:
        """The new text is already remembered, so that memory does the superseding."""
        replaced = [memory for memory in current if memory != known]
        self.change.updated += [revisions.retire(memory, known.id, new.at) for memory in replaced]
        self.raise_class(known, highest(*(memory.sensitivity for memory in (new, *replaced))))
        if not replaced:
            return Outcome("duplicate", _SAME_TEXT, known.id)
        ids = ", ".join(memory.id[:8] for memory in replaced)
        reason = (
            f"Another memory, {known.id[:8]}, says this already, so it now replaces {ids}. "
            f"The old text is in its history: yantrik history {known.id[:8]}"
        )
        return Outcome("duplicate", reason, known.id)

    def may_revise(self, item: Classed) -> bool:
        caller, confirmed = self._call.caller, isinstance(item, Memory) and item.confirmed_at
        return caller.is_person or (item.writer == caller.name and not confirmed)

    def _add(self, memory: Memory, *, classed: bool = False) -> Memory:
        self._core.tombstones.release(memory)
        passages = self._core.embedder.passages(memory.text)
        if not classed:
            memory = self._classed(memory, passages)
        else:  # it may have been exported before a rule for private texts, or before a raise
            private = classifier.must_be_private(self._core, memory, passages)
            known = self._core.classes.at_least(memory)
            memory = replace(memory, sensitivity=highest(known, classifier.PRIVATE * private))
        self.change.added.append((memory, derive(self._core, memory, passages)))
        return memory

    def _classed(self, item: Stated, passages: Floats | None = None) -> Stated:
        found = classifier.classes_of(self._core, item, passages)
        return replace(item, sensitivity=highest(self._core.classes.at_least(item), *found))
