"""Import and export. docs/import-export.md gives the format of the records."""

from dataclasses import replace
from datetime import UTC
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import Field

from yantrik.memory.access import presentation, revisions
from yantrik.memory.access.gate import WITH_REVISIONS, View
from yantrik.memory.api import proposals
from yantrik.memory.api.arguments import AnyCaseSensitivity, FilePath, NewMemory, Sha256
from yantrik.memory.api.triples import NewTriple, draft_triple
from yantrik.memory.conflicts import checker, origins
from yantrik.memory.consolidation.pairs import step_id
from yantrik.memory.core import Call
from yantrik.memory.fixes import attempts as keeping
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.classifier import PRIVATE
from yantrik.memory.ingest.pipeline import Intake, Outcome, intake
from yantrik.memory.model import fields as scrubbing
from yantrik.memory.model.records import (
    IMPORTED,
    MERGE_SOURCE,
    Conflict,
    Consolidation,
    Fix,
    FixOutcome,
    Link,
    Memory,
    Proposal,
    Resolution,
    StepOutcome,
    Triple,
    Verdict,
    highest,
)
from yantrik.surface.actions import Grade, action, parse
from yantrik.surface.arguments import Label, Time, Zoned
from yantrik.surface.wire import Json, Refusal

FORMAT = 1

Exported = TypeVar("Exported", Memory, Triple, Fix)
FullId = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
Steps = Annotated[str, Field(min_length=1, max_length=16 << 10)]
Count = Annotated[int, Field(ge=0, le=1 << 40)]


class Records(Zoned):
    records: list[Json] = Field(max_length=256)


class Page(Zoned):
    after: int = Field(0, ge=0, le=1 << 62, description="The `next` of the page before")


class ExportedMemory(NewMemory):
    id: FullId
    writer: Label
    event_start: Time
    event_end: Time
    recorded_at: Time
    valid_until: Time | None = None
    superseded_by: FullId | None = None
    superseded_at: Time | None = None
    restated_at: Time | None = None
    confirmed_at: Time | None = None
    salt: Sha256 | None = None
    retry_key: FullId | None = None
    used_at: Time | None = None
    uses: Count = 0
    class_chosen: bool = False  # by the person, so no rule classes it again


class ExportedTriple(NewTriple):
    id: FullId | None = None
    writer: Label | None = None
    recorded_at: Time | None = None


class ExportedConflict(Zoned):
    id: FullId
    a: FullId
    b: FullId
    reason: str = Field(max_length=4096)
    detected_at: Time
    resolution: Resolution | None = None
    resolved_at: Time | None = None


class ExportedConsolidation(Zoned):
    id: FullId
    a: FullId
    b: FullId
    verdict: Verdict
    outcome: StepOutcome
    successor: FullId | None = None
    recorded_at: Time
    undone_at: Time | None = None


class ExportedProposal(Zoned):
    id: FullId
    writer: Label
    recorded_at: Time
    memory_id: FullId | None = None
    text: str | None = None  # a topic


class ExportedFix(Zoned):
    id: FullId
    error: Steps
    attempt: Steps
    command: Steps | None = None
    committed: Steps | None = None
    outcome: FixOutcome
    attempts: Count
    successes: Count
    failures: Count
    namespace: Label
    project: FilePath | None = None
    writer: Label
    recorded_at: Time
    tried_at: Time
    sensitivity: AnyCaseSensitivity = "ordinary"


@action(Grade.SENSITIVE)
def import_records(call: Call, args: Records) -> Json:
    """Keep `remember` arguments or exported records as history. Gives one outcome for each."""
    call.refuse_in_incognito()
    with intake(call) as batch:
        outcomes = [_import_one(call, batch, record) for record in args.records]
    # Checked here, so that a long import cannot run ahead of its conflict checks.
    for _ in range(0, len(outcomes), checker.BATCH):
        checker.check_some(call.core)
    return {"outcomes": outcomes}


@action(Grade.SENSITIVE)
def export_records(call: Call, args: Page) -> Json:
    """A page of records: header, every memory and revision, then all other sorts of record.

    The pages together show the store as it was at the first one, less what is forgotten meanwhile.
    """
    call.refuse_in_incognito()
    in_utc = replace(call, zone=UTC)
    library = call.core.library
    with library.reading:
        view = call.view(WITH_REVISIONS)
        cursor = args.after or library.exports.start(view, library.revision)
        snapshot, memories, following = library.exports.read(view, cursor)
        items = memories if following else snapshot.as_they_were(_links(view))
    header = [] if args.after else [{"record": "header", "format": FORMAT}]
    return {"records": header + [_export(in_utc, item) for item in items], "next": following}


def _links(view: View) -> list[Link]:
    return [
        *sorted(view.triples(), key=lambda triple: (triple.recorded_at, triple.id)),
        *sorted(view.conflicts(), key=lambda found: (found.detected_at, found.id)),
        *sorted(view.fixes(), key=lambda fix: (fix.recorded_at, fix.id)),
        *sorted(view.consolidations(), key=lambda step: (step.recorded_at, step.id)),
        *proposals.waiting_in(view),
    ]


def _export(call: Call, item: Memory | Link) -> Json:
    fields = {
        name: value for name, value in presentation.record(call, item).items() if value is not None
    }
    if isinstance(item, Memory) and item.id in call.core.classes.chosen:
        fields["class_chosen"] = True
    return {"record": type(item).__name__.lower(), **fields}


def _import_one(call: Call, batch: Intake, untrusted: Json) -> Json:
    with call.core.library.reading:  # an import is in no hurry: waiting readers go first
        fields = dict(untrusted)
    sort = fields.pop("record", None)
    if sort == "header":
        if fields.get("format") != FORMAT:
            raise Refusal("This export comes from a newer Yantrik. Upgrade to import it.")
        return {"outcome": "header"}
    try:
        return _admit(call, batch, sort, fields).as_json()
    except Refusal as error:
        return {"outcome": "error", "reason": str(error)}


def _admit(call: Call, batch: Intake, sort: Any, fields: Json) -> Outcome:
    if sort is None:
        return batch.admit(drafts.draft(call, parse(NewMemory, fields, "field"), imported=True))
    if sort == "memory":
        return _import_memory(call, batch, parse(ExportedMemory, fields, "field"))
    batch.flush()  # a link may point to a memory of this batch
    if sort == "triple":
        return _import_triple(call, batch, parse(ExportedTriple, fields, "field"))
    if sort == "conflict":
        args_ = parse(ExportedConflict, fields, "field")
        return _import_conflict(call, batch, call.view(WITH_REVISIONS), args_)
    if sort == "fix":
        return _import_fix(call, batch, parse(ExportedFix, fields, "field"))
    if sort == "consolidation":
        return _import_step(call, batch, parse(ExportedConsolidation, fields, "field"))
    if sort == "proposal":
        return _import_proposal(call, batch, parse(ExportedProposal, fields, "field"))
    raise Refusal(
        "Unknown 'record'. Use memory, triple, conflict, fix, consolidation or proposal, or leave "
        "it out."
    )


def _import_triple(call: Call, batch: Intake, args: ExportedTriple) -> Outcome:
    triple, _ = draft_triple(call, args, drafts.clean_label(args.writer) or IMPORTED)
    if args.id:  # from an export; other formats give none
        triple = _hiding_credentials(replace(triple, object=drafts.clean_exported(args.object)[0]))
        if not call.core.library.index.links.triples.get(args.id):
            triple = replace(triple, id=args.id)
    return batch.admit_triple(replace(triple, **_times(call, args)), imported=True)


def _hiding_credentials(item: Exported) -> Exported:
    if scrubbing.by_rules(item) is item:
        return item
    return replace(item, sensitivity=highest(item.sensitivity, PRIVATE))


def _import_memory(call: Call, batch: Intake, args: ExportedMemory) -> Outcome:
    if args.superseded_by or any(added.id == args.id for added, _ in batch.change.added):
        batch.flush()
    view, draft = call.view(WITH_REVISIONS), drafts.draft(call, args, imported=True, exported=True)
    memory = replace(
        draft.memory,
        id=args.id,
        writer=drafts.clean_label(args.writer) or IMPORTED,
        project=args.project and drafts.clean(args.project)[0],  # resolved where it was written
        superseded_by=args.superseded_by,
        salt=args.salt,
        retry_key=args.retry_key,
        sensitivity=args.sensitivity or draft.memory.sensitivity,
        uses=args.uses,
        **_times(call, args),
    )
    known = view.get(args.id)
    if known is None and revisions.leads_to(view, memory.superseded_by, memory.id):
        raise Refusal("Its 'superseded_by' leads back to itself. Mend or remove that field.")
    if known:
        if not _is_overtaken(call, memory):
            _catch_up(batch, view, known, memory)
        batch.raise_class(known, memory.sensitivity)
        return Outcome("duplicate", "This memory is already here.", args.id)
    if memory.source == MERGE_SOURCE and any(
        step.undone_at and step.recorded_at == memory.recorded_at
        for step in view.index.links.consolidations
    ):
        return Outcome("rejected", "This merge was undone.")
    if args.class_chosen and args.id not in call.core.classes.latest:
        call.core.classes.note([memory], chosen=True)
    memory = memory if args.class_chosen else _hiding_credentials(memory)
    outcome = batch.admit(replace(draft, memory=memory, classed=args.sensitivity is not None))
    if outcome.id not in (None, args.id):  # its text is here under another id: its past goes there
        batch.flush()
        view = call.view(WITH_REVISIONS)
        replaced = view.memories(
            np.flatnonzero(view.index.catalog.having("superseded_by", args.id))
        )
        batch.change.updated += [replace(old, superseded_by=outcome.id) for old in replaced]
    return outcome


def _is_overtaken(call: Call, incoming: Memory) -> bool:
    """Whether what replaced it in the export has since been forgotten or undone here."""
    steps = call.core.library.index.links.consolidations.under(incoming.id)
    retired = incoming.superseded_at or 0
    return incoming.superseded_by in call.core.tombstones.marks.ids or any(
        step.undone_at and step.recorded_at <= retired <= step.undone_at for step in steps
    )


def _catch_up(batch: Intake, view: View, known: Memory, incoming: Memory) -> None:
    """A later export may say that a memory which an earlier one brought has been revised."""
    successor = incoming.superseded_by
    if successor and not known.superseded_by and not revisions.leads_to(view, successor, known.id):
        retired = revisions.retire(known, successor, incoming.valid_until or known.at)
        batch.change.updated.append(retired)
        batch.flush()


def _import_conflict(call: Call, batch: Intake, view: View, args: ExportedConflict) -> Outcome:
    if not (view.get(args.a) and view.get(args.b)):
        return Outcome("rejected", "One of its two memories is not here.")
    conflict = Conflict(
        id=checker.conflict_id(args.a, args.b),
        a=args.a,
        b=args.b,
        reason=drafts.clean(args.reason)[0],
        resolution=args.resolution,
        **_times(call, args),
    )
    if origins.is_false(conflict, view.find(args.a), view.find(args.b)):
        reason = "Both memories are here. They are parts of one document, and so do not conflict."
        return Outcome("duplicate", reason, conflict.id)
    # The import may just have flagged the pair afresh; a decision made here is never undone.
    known = view.index.links.conflicts.get(conflict.id)
    if known and (known.resolution or known == conflict):
        return Outcome("duplicate", "This conflict is already known.", conflict.id)
    batch.change.saved.append(batch.conceal(conflict))
    return Outcome("stored", "Stored as asked.", conflict.id)


def _import_step(call: Call, batch: Intake, args: ExportedConsolidation) -> Outcome:
    step = Consolidation(**args.model_dump(exclude={"zone"}) | _times(call, args))
    step, view = replace(step, id=step_id(step.a, step.b)), call.view(WITH_REVISIONS)
    if view.index.links.consolidations.get(step.id):
        return Outcome("duplicate", "This pair is already judged.", step.id)
    if not all(map(view.get, filter(None, (step.a, step.b, step.successor)))):
        return Outcome("rejected", "One of its memories is not here.")
    batch.change.saved.append(step)
    return Outcome("stored", "Stored as asked.", step.id)


def _import_proposal(call: Call, batch: Intake, args: ExportedProposal) -> Outcome:
    view = call.view(WITH_REVISIONS)
    if view.index.links.proposals.get(args.id):
        return Outcome("duplicate", "This is proposed already.", args.id)
    if args.memory_id and not view.get(args.memory_id):
        return Outcome("rejected", "Its memory is not here.")
    writer = drafts.clean_label(args.writer) or IMPORTED
    blank = Proposal(id=args.id, writer=writer, **_times(call, args))
    subject = parse(proposals.Unwanted, {"id": args.memory_id, "topic": args.text}, "field")
    try:
        return proposals.admit(call, batch, blank, subject, imported=True)
    except Refusal as error:  # such as a topic that is forgotten by now, which is no bad line
        return Outcome("rejected", str(error))


def _import_fix(call: Call, batch: Intake, args: ExportedFix) -> Outcome:
    if known := call.core.library.index.links.fixes.get(args.id):
        batch.raise_class(known, args.sensitivity)
        return Outcome("duplicate", "This fix is already here.", args.id)
    fix = Fix(**args.model_dump(exclude={"zone"}) | _times(call, args))
    fix = _hiding_credentials(scrubbing.reworded(fix, lambda text: drafts.clean_exported(text)[0]))
    filing = drafts.namespace_for(call, fix.namespace), drafts.clean_label(fix.writer) or IMPORTED
    return keeping.admit(call, batch, replace(fix, namespace=filing[0], writer=filing[1]), None)


def _times(call: Call, args: Zoned) -> dict[str, Any]:
    given = {name: getattr(args, name, None) for name in presentation.TIMES}
    return {name: call.start_of(name, value) for name, value in given.items() if value}
