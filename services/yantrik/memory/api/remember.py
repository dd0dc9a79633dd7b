"""Adding, correcting and classing memories."""

from dataclasses import replace

from pydantic import Field

from yantrik.memory.access import revisions
from yantrik.memory.access.gate import TO_CHANGE
from yantrik.memory.api.arguments import AnyCaseSensitivity, NewMemory, OneMemory
from yantrik.memory.consolidation import merges
from yantrik.memory.core import Call
from yantrik.memory.ingest import classifier, drafts
from yantrik.memory.ingest.pipeline import Intake, Outcome, intake
from yantrik.memory.model import metadata
from yantrik.memory.model.records import Memory, highest
from yantrik.memory.storage.class_log import Classed
from yantrik.policy.rights import REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Time
from yantrik.surface.wire import Denied, Json, Refusal


class Correction(OneMemory):
    text: str | None = None
    at: Time | None = Field(None, description="When the new text became true. Default: now")
    importance: float | None = Field(None, ge=0, le=1)
    metadata: Json | None = Field(None, description="Fields to set; the others stay")
    keep_class: bool = Field(False, description="Refuse a text that would raise the class")
    only_current: bool = Field(False, description="Refuse if it has been revised since")


class Classing(OneMemory):
    sensitivity: AnyCaseSensitivity


@action(Grade.STANDARD, REMEMBER)
def remember(call: Call, args: NewMemory) -> Json:
    """Keep a fact. The outcome is stored, duplicate, session_only or rejected, with a reason."""
    draft = drafts.draft(call, args)
    with intake(call) as batch:
        return batch.admit(draft).as_json()


@action(Grade.STANDARD, REMEMBER)
def correct(call: Call, args: Correction) -> Json:
    """Replace a memory's text with a new revision. The old one stays in its history."""
    call.refuse_in_incognito()
    with intake(call) as batch:
        view = call.view(TO_CHANGE)
        current = revisions.chain(view, named := view.find(args.id))[-1]
        if args.only_current and named.superseded_by:
            raise Refusal("STALE: this memory has been revised meanwhile. Look at it again.")
        refiled = _refiled(call, current, args)
        if args.text is None or (args.text.strip() == current.text and refiled != current):
            return _refile(call, batch, refiled).as_json()
        outcome = batch.admit(drafts.revision_of(call, refiled, args.text, args.at))
        classes = {memory.sensitivity for memory, _ in batch.change.added}
        if args.keep_class and classes - {current.sensitivity}:
            raise Refusal("The new text would raise the memory's class. Store it on its own.")
        return outcome.as_json()


@action(Grade.SENSITIVE)
def set_sensitivity(call: Call, args: Classing) -> Json:
    """Set the class of a memory with its revisions and triples. No writer can lower one."""
    with call.core.library.writing:
        view, chosen = call.view(TO_CHANGE), args.sensitivity
        chain = revisions.versions(view, view.find(args.id))
        triples = [t for memory in chain for t in view.index.links.triples.under(memory.id)]
        records: list[Classed] = [*chain, *triples]
        named = [replace(item, sensitivity=chosen) for item in records]
        merged = [  # a merge tells of its other side too, so its class can only rise
            replace(merge, sensitivity=highest(merge.sensitivity, chosen))
            for merge in merges.made_from(chain, view.get, view.index.links)
        ]
        call.core.classes.note(named, chosen=True)
        call.core.classes.note(merged)
        call.commit(classifier.saving([*named, *merged]))
    return {"id": chain[-1].id, "sensitivity": chosen}


def _refiled(call: Call, memory: Memory, args: Correction) -> Memory:
    if (args.text, args.importance, args.metadata) == (None, None, None):
        raise Refusal("Give the new 'text', 'importance' or 'metadata'.")
    if args.importance is not None:
        memory = replace(memory, importance=args.importance)
    if args.metadata:
        packed = metadata.pack((metadata.unpack(memory.metadata) or {}) | args.metadata)
        sensitivity = highest(memory.sensitivity, *classifier.classes_in(call.core, packed or ""))
        memory = replace(memory, metadata=packed, sensitivity=sensitivity)
    return memory


def _refile(call: Call, batch: Intake, memory: Memory) -> Outcome:
    """The text stands, so there is no new revision."""
    if not batch.may_revise(memory):
        raise Denied("an agent may revise only its own unconfirmed memories.")
    concealed = batch.conceal(memory)
    memory = replace(memory, metadata=concealed.metadata, sensitivity=concealed.sensitivity)
    if refused := next(filter(None, map(batch.screen, metadata.strings(memory.metadata))), None):
        return refused
    call.core.classes.note([memory])
    batch.change.updated.append(memory)
    return Outcome("stored", "Updated in place: its text is unchanged.", memory.id)
