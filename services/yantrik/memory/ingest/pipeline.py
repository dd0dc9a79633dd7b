"""The one way in. After drafts.py come the vault, tombstones, the filter, duplicates and the class.

with pipeline.intake(call) as intake:
    outcome = intake.admit(drafts.draft(call, args))
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from yantrik.host.auditlog import AuditLog
from yantrik.host.blocklist import Blocklist
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Editor, Gate
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.access.visibility import TO_CHANGE, WITH_REVISIONS, may_change
from yantrik.memory.ingest import duplicates, lessons, placing
from yantrik.memory.ingest.classifier import Classifier, with_class
from yantrik.memory.ingest.drafts import Draft
from yantrik.memory.ingest.outcome import Outcome
from yantrik.memory.ingest.vault_redaction import VaultRedactor
from yantrik.memory.model import standing
from yantrik.memory.model.change import Change, superseded
from yantrik.memory.model.records import (
    AGENT_SOURCE,
    PRIVATE,
    Classed,
    Derivation,
    Fix,
    Memory,
    Triple,
    highest,
)
from yantrik.memory.model.user_text import Item, side_texts, texts_of
from yantrik.memory.storage import working_memory
from yantrik.memory.storage.person_files import PersonFiles
from yantrik.memory.storage.search_data import search_data
from yantrik.memory.storage.working_memory import WorkingMemory
from yantrik.memory.text import terms
from yantrik.memory.text.worth import weigh
from yantrik.redaction.echo import is_echo
from yantrik.surface.callers import PERSON
from yantrik.surface.wire import Denied, Refusal

_SAME_TEXT = "The text is the same."
_IS_PRIVATE = " It is private: only a mind with the grant recall_private can recall it."
_IS_HELD = (
    " It is held as private, since it may be about health, money or a private matter: only a mind "
    "with the grant recall_private can recall it."
)
# One reason for both, so that a mind is not told which line of the blocklist it met.
_RULED_OUT = "This is ruled out: it was forgotten, or is on the person's blocklist."


@dataclass(frozen=True)
class Pipeline:
    gate: Gate
    vault: VaultRedactor
    tombstones: Tombstones
    files: PersonFiles
    working: WorkingMemory
    classifier: Classifier
    audit: AuditLog

    @contextmanager
    def intake(self, call: Call) -> Iterator["Intake"]:
        """Admit any number of drafts. They are on disk when the block ends."""
        with self.gate.write(call) as editor:
            intake = Intake(self, editor)
            yield intake
            intake.flush()


class Intake:
    """The writes of one call. They gather in `change` until they are flushed."""

    def __init__(self, pipeline: Pipeline, editor: Editor) -> None:
        self._pipeline = pipeline
        self.editor, self.call, self.classifier = editor, editor.call, pipeline.classifier
        self.change = Change()
        self.batch: str | None = None  # the import that these writes are part of
        self._held: list[str] = []  # the ids in `change` that are private only for a doubt

    def admit(self, draft: Draft) -> Outcome:
        memory = self.redact_vault_values(draft.memory)
        redacted = draft.redacted + _kinds_redacted(draft.memory, memory)
        draft = placing.placed(self.editor, self.classifier.embedder, replace(draft, memory=memory))
        store = self._revise if draft.supersedes else self._keep
        outcome = self._precheck(draft) or store(draft)
        return replace(outcome, reason=outcome.reason + draft.remark, redacted=redacted)

    def admit_triple(self, given: Triple, *, imported: bool = False) -> Outcome:
        triple = self.redact_vault_values(given)
        if refused := self.screen(triple.text, imported=imported, item=triple):
            return refused
        self.flush()
        if known := duplicates.of_triple(self.editor, triple):
            if (again := standing.repeated(known, triple, imported=imported)) != known and (
                may_change(self.call.caller, known)
            ):
                self.editor.commit(Change(saved=[again]))
            self.raise_class(known, triple.sensitivity)
            return Outcome("duplicate", "This triple is already known.", known.id)
        self.save_new(replace(triple, batch=self.batch))
        return Outcome("stored", "This triple is new.", triple.id, _kinds_redacted(given, triple))

    def save_new(self, link: Triple | Fix) -> None:
        """Class a triple or fix that has been screened, and add it to the change."""
        self._pipeline.tombstones.release(link)
        found = self.classifier.of_record(link).classes
        self.change.saved.append(with_class(link, self.classifier.log.at_least(link), *found))

    def raise_class(self, known: Classed, sensitivity: str) -> None:
        """Add a class to a record that a write has repeated, if the writer may change it."""
        if sensitivity != "ordinary" and may_change(self.call.caller, known):
            self.classifier.log.settle([known.id])
        if with_class(known, sensitivity) != known and may_change(self.call.caller, known):
            self.flush()
            view = self.editor.unfiltered()
            fresh = (item for item in view.records([known.id]) if isinstance(item, Classed))
            raised = self.classifier.raised(view, ((item, sensitivity) for item in fresh))
            self.classifier.log.note(raised)
            self.editor.commit(Change.saving(raised))

    def knows(self, draft: Draft) -> bool:
        """Return whether the draft is a duplicate. Unlike `admit`, this changes nothing."""
        redacted = replace(draft, memory=self.redact_vault_values(draft.memory))
        return self._duplicate_of(redacted) is not None

    def redact_vault_values(self, item: Item) -> Item:
        """Ask the vault under the writing lock, so that no value can join it before the commit."""
        return self._pipeline.vault.records([item])[0]

    def flush(self) -> None:
        change, self.change = self.change, Change()
        self.editor.commit(change)
        held, self._held = self._held, []
        self.classifier.log.hold(held)  # if a kill comes first, they are plainly private

    def screen(
        self, text: str, *, force: bool = False, imported: bool = False, item: Classed | None = None
    ) -> Outcome | None:
        """Return a rejection if incognito, a tombstone or the blocklist keeps the text out."""
        if self._pipeline.gate.incognito:
            return Outcome("rejected", "Incognito is on, so nothing is kept.")
        if self._is_forgotten(text, imported, item):
            reason = "This was forgotten. See: yantrik forgotten"
        elif not force and (line := self.blocklist.match(text)):
            reason = f"This matches line {line} of the blocklist."
        else:
            return None
        return self._reject(reason if self.call.caller.is_person else _RULED_OUT)

    def _precheck(self, draft: Draft) -> Outcome | None:
        """Run the checks that can end a write before it reaches the store."""
        memory, policy = draft.memory, draft.policy
        for text in (memory.text, *side_texts(memory)):
            if refused := self.screen(
                text, force=draft.forced, imported=policy.is_history, item=memory
            ):
                return refused
        if policy.is_record:
            return None
        if memory.retry_key and (retried := self._retried(memory)):
            return retried
        if draft.forced:
            return None
        if is_echo(memory.text):
            return self._reject("This is Yantrik's own briefing.")
        return self._filter(memory) if policy.filtered and not draft.supersedes else None

    def _is_forgotten(self, text: str, imported: bool, item: Classed | None) -> bool:
        """Return whether a tombstone blocks the text. None blocks what the person wrote later."""
        caller, tombstones = self.call.caller, self._pipeline.tombstones
        if caller.is_person and not imported:
            return False
        found = tombstones.covering(text, caller.name)
        if item and item.writer == PERSON.name and item.id not in tombstones.matcher.ids:
            found = [tombstone for tombstone in found if item.recorded_at <= tombstone.at]
        return any(item is None or item.id not in tombstone.spared for tombstone in found)

    @cached_property
    def blocklist(self) -> Blocklist:
        """The blocklist, read once for the whole call."""
        return self._pipeline.files.blocklist()

    def _retried(self, memory: Memory) -> Outcome | None:
        self.flush()
        view = self.editor.view(TO_CHANGE)
        if not (earlier := view.memories(view.rows(view.having("retry_key", memory.retry_key)))):
            return None
        if earlier[0].text == memory.text:
            self.raise_class(earlier[0], memory.sensitivity)
            return Outcome("duplicate", "This is a retry of an earlier write.", earlier[0].id)
        reason = "That idempotency key was used for another text. Give each text its own key."
        return Outcome("rejected", reason, earlier[0].id, idempotency_conflict=True)

    def _filter(self, memory: Memory) -> Outcome | None:
        verdict = weigh(self.classifier.reader, memory.text)
        if verdict.outcome == "rejected":
            return self._reject(verdict.reason)
        if memory.source == AGENT_SOURCE:  # it was stored on purpose, so it is no passing talk
            return None
        if verdict.outcome == "stored" or len(memory.text) > working_memory.MAX_CHARACTERS:
            return None  # too long for working memory: keep it whole rather than cut it
        where = memory.session, memory.namespace, memory.project
        item = working_memory.Item(memory.text, memory.writer, *where, memory.recorded_at)
        self._pipeline.working.add(item)
        return Outcome("session_only", verdict.reason)

    def _reject(self, reason: str) -> Outcome:
        self._pipeline.audit.record(self.call.caller.name, self.call.action, [(None, "rejected")])
        return Outcome("rejected", reason)

    def _duplicate_of(self, draft: Draft) -> Memory | None:
        digest = terms.digest(draft.memory.text)
        if any(data.digest == digest for _, data in self.change.added):
            self.flush()
        return duplicates.of_memory(self.editor, draft)

    def _keep(self, draft: Draft) -> Outcome:
        memory = draft.memory
        # An old revision from an export is history, whatever else has the same words.
        known = None if memory.superseded_by else self._duplicate_of(draft)
        if known is None:
            added = self._add(memory, has_class=draft.policy.has_class)
            judged = draft.policy.filtered and not draft.forced
            why = "This looks worth keeping." if judged else "Stored as asked."
            return Outcome("stored", why + self._if_private(added), memory.id)
        may_update = not known.superseded_by and may_change(self.call.caller, known)
        if may_update and (again := duplicates.said_again(self.editor, known, draft)) != known:
            self.change.updated.append(again)
            self.flush()
        self.raise_class(known, memory.sensitivity)
        if known.superseded_by:
            return Outcome("duplicate", "The same text is known, and was since revised.", known.id)
        return Outcome("duplicate", _SAME_TEXT, known.id)

    def _revise(self, draft: Draft) -> Outcome:
        self.flush()
        memory, chain = draft.memory, self._chain_revised_by(draft)
        current = [member for member in chain if member.superseded_by is None]
        if not current:
            raise Refusal(
                "That is an old revision whose successor is gone. Remember the fact anew."
            )
        for known in chain:
            retry = known in current or known.at == memory.at != known.valid_until
            if known.text == memory.text and (retry or draft.policy.is_history):
                return self._supersede_with(known, current if known in current else [], memory)
        # A revision stays where the memory is filed, or it would hide the fact from that scope.
        memory = replace(memory, namespace=chain[-1].namespace, project=chain[-1].project)
        doubted = [member for member in current if member.id in self.classifier.log.held]
        memory = with_class(memory, *(m.sensitivity for m in current if m not in doubted))
        # Revisions are ordered by when they were true, so an old fact that arrives late is history.
        ended, later = self.editor.view(TO_CHANGE).lineage.split(chain, memory.at)
        copy = self._duplicate_of(replace(draft, memory=memory))
        is_separate = copy and copy not in chain and not (copy.superseded_by or later)
        if copy and is_separate and may_change(self.call.caller, copy):
            return self._supersede_with(copy, current, memory)
        for member in ended:
            self.change.supersede(member, memory.id, "correction", memory.at)
        if following := min(later, key=lambda member: member.at, default=None):
            self._add(superseded(memory, following.id, following.at))
            return Outcome("stored", "Kept as history: a newer one stays current.", memory.id)
        ids = ", ".join(member.id[:8] for member in current)
        added = self._add(memory, in_doubt=bool(doubted))
        return Outcome("stored", f"It replaces {ids}.{self._if_private(added)}", memory.id)

    def _chain_revised_by(self, draft: Draft) -> list[Memory]:
        view = self.editor.view(TO_CHANGE)
        chains = (view.lineage.chain(view.find(wanted)) for wanted in draft.supersedes)
        members = list({member.id: member for chain in chains for member in chain}.values())
        if not all(may_change(self.call.caller, member) for member in members):
            raise Denied(
                "an agent may revise only its own unconfirmed memories. Remember the new fact "
                "by itself, and the person will see the conflict."
            )
        return members

    def _supersede_with(self, known: Memory, current: list[Memory], new: Memory) -> Outcome:
        """Supersede `current` with `known`, a stored memory that already has the new text."""
        replaced = [memory for memory in current if memory != known]
        for memory in replaced:
            self.change.supersede(memory, known.id, "correction", new.at)
        self.raise_class(known, highest(*(memory.sensitivity for memory in (new, *replaced))))
        if not replaced:
            return Outcome("duplicate", _SAME_TEXT, known.id)
        ids = ", ".join(memory.id[:8] for memory in replaced)
        reason = (
            f"Another memory, {known.id[:8]}, says this already, so it now replaces {ids}. "
            f"The old text is in its history: yantrik history {known.id[:8]}"
        )
        return Outcome("duplicate", reason, known.id)

    def _add(self, memory: Memory, *, has_class: bool = False, in_doubt: bool = False) -> Memory:
        classifier = self.classifier
        self._pipeline.tombstones.release(memory)
        passages = classifier.embedder.passages(memory.text)
        memory = with_class(replace(memory, batch=self.batch), classifier.log.at_least(memory))
        if has_class:  # it may have been exported under older rules
            verdict = classifier.of_stored(memory, passages)
        else:
            verdict = classifier.of_record(memory, passages)
        memory = with_class(memory, *verdict.sure)
        if memory.sensitivity == "ordinary":
            view = self.editor.view(WITH_REVISIONS)
            lean = lessons.lean(view, classifier.log, classifier.embedder, passages)
            if in_doubt or verdict.leaning(min(lean, 0) if has_class else lean).is_held:
                memory = with_class(memory, PRIVATE)
                self._held.append(memory.id)
        self.change.added.append((memory, search_data(classifier.embedder, memory, passages)))
        if memory.superseded_by:
            self.change.derivations.append(
                Derivation(memory.id, memory.superseded_by, "correction")
            )
        return memory

    def _if_private(self, memory: Memory) -> str:
        """Return a remark if the memory was classed private, since the classifier may be wrong."""
        if PRIVATE not in memory.sensitivity:
            return ""
        undo = f" To share it: yantrik classify {memory.id[:8]} ordinary"
        remark = _IS_HELD if memory.id in self._held else _IS_PRIVATE
        return remark + (undo if self.call.caller.is_person else "")


def _kinds_redacted(given: Item, redacted: Item) -> tuple[str, ...]:
    return () if texts_of(given) == texts_of(redacted) else ("vault",)
