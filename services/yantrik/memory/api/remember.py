"""Adding, correcting, classing and confirming memories."""

from pydantic import Field

from yantrik.contracts.memory.records import TreeHead
from yantrik.contracts.memory.writes import Classified, Confirmed, Corrected, Summarised, Written
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.visibility import ANY_ROW_TO_CHANGE
from yantrik.memory.api.arguments import ById
from yantrik.memory.ingest import drafts, edits, summary
from yantrik.memory.ingest.edits import Correction
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.ingest.requests import AnyCaseSensitivity, FilePath, NewMemory
from yantrik.memory.review.decisions import deciding
from yantrik.memory.storage.class_log import ClassLog
from yantrik.memory.storage.witness_log import WitnessLog
from yantrik.policy.rights import REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Label, Zoned


class NewClass(ById):
    sensitivity: AnyCaseSensitivity
    more: list[Id] = Field([], max_length=1000, description="Others to class in the same decision")


class Summary(Zoned):
    summary: str = Field(description="One fact a sentence, each naming its subject")
    namespace: Label | None = None
    domain: Label | None = None
    project: FilePath | None = Field(None, description="A path in the project that it is about")
    session: Label | None = None


@action(Grade.STANDARD, REMEMBER)
def remember(call: Call, args: NewMemory, pipeline: Pipeline) -> Written:
    """Keep a fact. The outcome is stored, duplicate, session_only or rejected, with a reason."""
    draft = drafts.draft(call, args)
    with pipeline.intake(call) as intake:
        return intake.admit(draft).shown()


@action(Grade.STANDARD, REMEMBER)
def correct(call: Call, args: Correction, gate: Gate, pipeline: Pipeline) -> Corrected:
    """Replace a memory's text with a new revision. The old one stays in its history."""
    gate.refuse_in_incognito()
    log, choice = pipeline.classifier.log, "typo" if args.typo else None
    with pipeline.intake(call) as intake, deciding(intake.editor, log, "corrected", choice) as made:
        outcome = edits.correct(intake, args)
        intake.flush()
    return {**outcome.shown(), "decision": made.id}


@action(Grade.STANDARD, REMEMBER)
def end_session(call: Call, args: Summary, gate: Gate, pipeline: Pipeline) -> Summarised:
    """Split a session's summary into provisional facts, and keep those that are new."""
    gate.refuse_in_incognito()
    filing = args.model_dump(exclude={"summary", "zone"})
    return summary.keep(pipeline, call, args.summary, filing).shown()


@action(Grade.SENSITIVE)
def set_sensitivity(call: Call, args: NewClass, gate: Gate, classes: ClassLog) -> Classified:
    """Set the class of a memory with its revisions and triples. No writer can lower one."""
    with gate.write(call) as editor:
        view = editor.view(ANY_ROW_TO_CHANGE)
        newest = view.lineage.revisions(named := view.find(args.id))[-1]
        with deciding(editor, classes, "classed", args.sensitivity) as made:
            edits.set_class(editor, classes, [named.id, *args.more], args.sensitivity)
    return {"id": newest.id, "sensitivity": args.sensitivity, "decision": made.id}


@action(Grade.SENSITIVE)
def confirm(call: Call, args: ById, gate: Gate, log: WitnessLog) -> Confirmed:
    """Vouch for a memory: sign its present text into the witness log."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        memory = edits.confirm(editor, log, args.id)
        return {"id": memory.id, "text": memory.text, "proof": log.prove(memory)}


@action(Grade.SAFE)
def witness(call: Call, args: Zoned, log: WitnessLog) -> TreeHead:
    """The witness log's public key, size and signed root."""
    return log.head()
