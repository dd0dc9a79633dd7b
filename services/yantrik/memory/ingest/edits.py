"""Changing a stored memory: its text, its other fields or its class, or confirming it."""

from dataclasses import replace

from pydantic import Field

from yantrik.contracts.memory.records import Sensitivity
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.visibility import (
    ANY_ROW_TO_CHANGE,
    TO_CHANGE,
    WITH_REVISIONS,
    may_change,
)
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.classifier import with_class
from yantrik.memory.ingest.inputs import as_label
from yantrik.memory.ingest.outcome import Outcome
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.model import metadata
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Classed, Memory, new_id, now
from yantrik.memory.storage.class_log import ClassLog
from yantrik.memory.storage.witness_log import WitnessLog
from yantrik.surface.arguments import Id, Label, Time, Zoned
from yantrik.surface.wire import Denied, Json, Refusal


class Correction(Zoned):
    id: Id
    text: str | None = None
    at: Time | None = Field(None, description="When the new text became true. Default: now")
    importance: float | None = Field(None, ge=0, le=1)
    metadata: Json | None = Field(None, description="Fields to set; the others stay")
    branch: Label | None = Field(None, description="The git branch, unless it is the main line")
    typo: bool = Field(False, description="The fact is the same: keep its date and its triples")
    keep_class: bool = Field(False, description="Refuse a text that would raise the class")
    only_current: bool = Field(False, description="Refuse if it has been revised since")


def correct(intake: Intake, args: Correction) -> Outcome:
    view = intake.editor.view(TO_CHANGE)
    named = view.find(args.id)
    current = view.lineage.chain(named)[-1]
    if args.only_current and named.superseded_by:
        raise Refusal("STALE: this memory has been revised meanwhile. Look at it again.")
    if args.typo and args.at:
        raise Refusal("A typo keeps the memory's date. Give 'typo' or 'at', not both.")
    edited = _with_new_fields(intake, current, args)
    if args.text is None or (args.text.strip() == current.text and edited != current):
        return _update_in_place(intake, edited)
    on_branch = (
        replace(edited, branch=as_label(args.branch)) if args.branch and edited.project else edited
    )
    if args.typo:
        outcome = _mend_typo(intake, on_branch, args.text)
    else:
        outcome = intake.admit(drafts.revision_of(intake.call, on_branch, args.text, args.at))
    classes = {memory.sensitivity for memory, _ in intake.change.added}
    if args.keep_class and classes - {current.sensitivity}:
        raise Refusal("The new text would raise the memory's class. Store it on its own.")
    return outcome


def set_class(editor: Editor, log: ClassLog, memory_ids: list[str], chosen: Sensitivity) -> None:
    """Class these memories, each with its revisions and triples."""
    view = editor.view(ANY_ROW_TO_CHANGE)
    chains = [view.lineage.revisions(view.find(memory_id)) for memory_id in memory_ids]
    revisions = {memory.id: memory for chain in chains for memory in chain}
    records: list[Classed] = [*revisions.values(), *view.triples_of(revisions)]
    named = [replace(item, sensitivity=chosen) for item in records]
    # A merge tells of its other side too, so its class can only rise. So can a drawn memory's.
    drawn = view.memories(view.rows(view.matching("drawn_from", revisions.__contains__)))
    derived = [*view.lineage.merges_of(revisions.values()), *drawn]
    merges = [with_class(merge, chosen) for merge in derived if merge.id not in revisions]
    log.note(named, chosen=True)
    log.note(merges)
    log.settle(merge.id for merge in merges if chosen != "ordinary")
    editor.commit(Change.saving([*named, *merges]))


def confirm(editor: Editor, witness: WitnessLog, untrusted_id: str) -> Memory:
    memory = editor.view(WITH_REVISIONS).find(untrusted_id)
    if memory.superseded_by:
        raise Refusal(f"That is an old revision. Confirm its successor, {memory.superseded_by}.")
    moment = now()
    salt = memory.salt if witness.has_signed(memory) else witness.sign(memory.text, moment)
    memory = replace(memory, confirmed_at=moment, salt=salt, provisional=False)
    editor.commit(Change(updated=[memory]))
    return memory


def _mend_typo(intake: Intake, old: Memory, text: str) -> Outcome:
    """Revise a memory as of its own date. The new revision gets copies of its triples."""
    triples = intake.editor.view(TO_CHANGE).triples_of([old.id])
    draft = drafts.revision_of(intake.call, old, text, intake.call.iso(old.at))
    memory = replace(draft.memory, at=old.at, restated_at=old.restated_at)
    outcome = intake.admit(replace(draft, memory=memory))
    if outcome.outcome == "stored" and any(new.id == memory.id for new, _ in intake.change.added):
        intake.change.saved += [
            replace(triple, id=new_id(), memory_id=memory.id, stands_in=None, batch=None)
            for triple in triples
            if may_change(intake.call.caller, triple)
        ]
    return outcome


def _with_new_fields(intake: Intake, memory: Memory, args: Correction) -> Memory:
    if (args.text, args.importance, args.metadata) == (None, None, None):
        raise Refusal("Give the new 'text', 'importance' or 'metadata'.")
    if args.importance is not None:
        memory = replace(memory, importance=args.importance)
    if args.metadata:
        packed = metadata.pack((metadata.unpack(memory.metadata) or {}) | args.metadata)
        verdict = intake.classifier.of_metadata(packed or "")
        if verdict.sure and may_change(intake.call.caller, memory):
            intake.classifier.log.settle([memory.id])
        memory = with_class(replace(memory, metadata=packed), *verdict.classes)
    return memory


def _update_in_place(intake: Intake, memory: Memory) -> Outcome:
    """Save new importance or metadata. The text is unchanged, so there is no new revision."""
    if not may_change(intake.call.caller, memory):
        raise Denied("an agent may revise only its own unconfirmed memories.")
    redacted = intake.redact_vault_values(memory)
    memory = replace(memory, metadata=redacted.metadata, sensitivity=redacted.sensitivity)
    for text in metadata.strings(memory.metadata):
        if refused := intake.screen(text):
            return refused
    intake.classifier.log.note([memory])
    intake.change.updated.append(memory)
    return Outcome("stored", "Updated in place: its text is unchanged.", memory.id)
