"""Listing and settling conflicts."""

from dataclasses import replace
from typing import Literal, Self

from pydantic import Field, model_validator

from yantrik.contracts.memory.records import Resolution
from yantrik.contracts.memory.writes import ConflictQueue, Conflicts, Paired, Proposed, Resolved
from yantrik.memory.access import presentation
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.api.arguments import Scoped
from yantrik.memory.conflicts import resolution
from yantrik.memory.conflicts.checker import ConflictChecker
from yantrik.memory.ingest.inputs import as_text
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.model.records import MAX_TEXT_BYTES
from yantrik.memory.review import proposals, queue
from yantrik.memory.review.decisions import deciding
from yantrik.memory.storage.class_log import ClassLog
from yantrik.policy.rights import RECALL, REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Label, Zoned

_MOST_IDS = 1000


class ConflictListing(Scoped):
    status: Literal["open", "resolved", "all"] = "open"
    limit: int = Field(200, ge=1, le=10_000)


class QueuePage(Zoned):
    writer: Label | None = Field(None, description="Only those whose newer side this one wrote")
    card: Id | None = Field(None, description="Give the page with this conflict or proposal")
    limit: int = Field(20, ge=1, le=200)
    offset: int = Field(0, ge=0, le=1 << 30)


class Two(Zoned):
    a: Id
    b: Id


class Settlement(Zoned):
    id: Id = Field(description="The conflict's id")
    resolution: Resolution
    text: str | None = Field(None, max_length=MAX_TEXT_BYTES, description="For a rewrite")

    @model_validator(mode="after")
    def _text_goes_with_rewrite(self) -> Self:
        if (self.resolution == "rewrite") != bool(self.text):
            raise ValueError("give 'text' with a rewrite, and only then")
        return self


@action(Grade.SAFE, RECALL)
def conflicts(call: Call, args: ConflictListing, gate: Gate, checker: ConflictChecker) -> Conflicts:
    """Pairs of memories that cannot both be true, newest first. `a` is the older of each."""
    checker.await_batch()
    with gate.read(call, replace(args.scope(call), revisions=args.status != "open")) as view:
        found = view.under().open_conflicts(view.conflicts()) if args.status != "resolved" else []
        if args.status != "open":
            found += [conflict for conflict in view.conflicts() if conflict.resolution]
        found.sort(key=lambda conflict: conflict.detected_at, reverse=True)
        shown = [presentation.conflict(view, conflict) for conflict in found[: args.limit]]
    return {"conflicts": shown, "total": len(found), "incognito": view.incognito}


@action(Grade.SAFE)
def conflict_queue(
    call: Call, args: QueuePage, gate: Gate, checker: ConflictChecker
) -> ConflictQueue:
    """A page of the open conflicts, and how many each writer's memories have raised."""
    checker.await_batch()
    with gate.read(call) as view:
        groups = queue.by_writer(view)
        found = [c for writer in groups if args.writer in (None, writer) for c in groups[writer]]
        found.sort(key=lambda conflict: -conflict.detected_at)
        place = queue.place_of(view, found, args.card) if args.card else None
        offset = queue.page_start(args.offset if place is None else place, args.limit, len(found))
        page = [presentation.conflict(view, one) for one in found[offset : offset + args.limit]]
    return {
        "conflicts": page,
        "total": len(found),
        "offset": offset,
        "groups": [{"writer": writer, "total": len(group)} for writer, group in groups.items()],
        "ids": [conflict.id for conflict in found[:_MOST_IDS]],
        "incognito": view.incognito,
    }


@action(Grade.STANDARD)
def pair_memories(call: Call, args: Two, gate: Gate, log: ClassLog) -> Paired:
    """Raise a conflict between two memories that cannot both be true."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor, deciding(editor, log, "paired") as made:
        made.about(*(sides := [editor.view().find(one) for one in (args.a, args.b)]))
        conflict = resolution.pair(editor, *sides)
    return {"id": conflict.id, "decision": made.id}


@action(Grade.SENSITIVE)
def resolve_conflict(call: Call, args: Settlement, gate: Gate, pipeline: Pipeline) -> Resolved:
    """Keep one side, keep both, or replace both with new text. A loser stays in the history."""
    gate.refuse_in_incognito()
    with pipeline.intake(call) as intake:
        conflict = resolution.find_open(view := intake.editor.view(), args.id)
        with deciding(intake.editor, intake.classifier.log, "settled", args.resolution) as made:
            made.about(view.find(conflict.a), view.find(conflict.b))
            kept = resolution.resolve(intake, conflict, args.resolution, args.text)
            intake.flush()
    return {"id": conflict.id, "resolution": args.resolution, "kept": kept, "decision": made.id}


@action(Grade.STANDARD, REMEMBER)
def propose_resolution(call: Call, args: Settlement, pipeline: Pipeline) -> Proposed:
    """Suggest how to settle a conflict. Nothing changes until the person agrees."""
    text = as_text(args.text) if args.text else None
    with pipeline.intake(call) as intake:
        conflict = resolution.find_open(intake.editor.view(), args.id)
        proposal = replace(
            proposals.blank(call), conflict_id=conflict.id, resolution=args.resolution, text=text
        )
        proposals.admit(intake, proposal)
    return {"id": proposal.id, "outcome": "proposed"}
