"""Proposals to change MACHINE.md or to forget, and the person's answer to a proposal."""

from dataclasses import replace

from pydantic import Field

from yantrik.contracts.memory.writes import (
    Closed,
    ForgetProposals,
    NotesProposal,
    NotesProposals,
    Proposed,
)
from yantrik.memory.access import presentation
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.visibility import WITH_REVISIONS
from yantrik.memory.api.arguments import FORGET
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.ingest.inputs import as_text
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.model.records import MAX_TEXT_BYTES
from yantrik.memory.review import forget_proposals, proposals, queue, replaced_notes
from yantrik.memory.review.decisions import deciding
from yantrik.memory.review.forget_proposals import ForgetSubject
from yantrik.memory.storage.person_files import PersonFiles
from yantrik.policy.rights import RECALL_ORDINARY, REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.wire import Denied, Refusal


class NewNotes(Zoned):
    text: str = Field(max_length=MAX_TEXT_BYTES, description="The whole file as it should be")


class Decision(Zoned):
    id: str = Field(max_length=64)
    accepted: bool
    replaced: str | None = Field(
        None, max_length=MAX_TEXT_BYTES, description="What MACHINE.md said before, for an undo"
    )


class Waiting(Zoned):
    card: str | None = Field(None, max_length=64, description="Give the page with this proposal")
    with_also: bool = Field(True, description="Work out `also`, which takes a search for each")
    limit: int = Field(10_000, ge=1, le=10_000)
    offset: int = Field(0, ge=0, le=1 << 30)


@action(Grade.STANDARD, REMEMBER)
def propose_machine_notes(
    call: Call, args: NewNotes, pipeline: Pipeline, files: PersonFiles
) -> Proposed:
    """Suggest a new MACHINE.md. The person sees it as a diff, and only they can accept it."""
    if not call.caller.may(RECALL_ORDINARY):  # it could otherwise test guesses about the file
        raise Denied(f"propose_machine_notes also needs the grant {RECALL_ORDINARY!r}.")
    notes, text = files.machine_notes(), as_text(args.text) + "\n"
    if not notes.diff(text):
        raise Refusal("MACHINE.md already says that, so there is nothing to propose.")
    proposal = replace(proposals.blank(call), text=text, based_on=notes.hash)
    with pipeline.intake(call) as intake:
        proposals.admit(intake, proposal)
    return {"id": proposal.id, "outcome": "proposed"}


@action(Grade.SAFE)
def notes_proposals(call: Call, args: Zoned, gate: Gate, files: PersonFiles) -> NotesProposals:
    """Proposed changes to MACHINE.md, each as a diff against the file as it is now."""
    with gate.read(call) as view:
        waiting = [proposal for proposal in view.proposals() if proposal.based_on]
    notes = files.machine_notes()
    shown: list[NotesProposal] = [
        {
            **presentation.proposal(call, p),
            "diff": notes.diff(p.text or ""),
            "outdated": p.based_on != notes.hash,
        }
        for p in waiting
    ]
    return {"file": str(files.notes_path), "proposals": shown}


@action(Grade.STANDARD, FORGET)
def propose_forgetting(call: Call, args: ForgetSubject, gate: Gate, pipeline: Pipeline) -> Proposed:
    """Suggest that a memory or a topic be forgotten. Nothing changes until the person agrees."""
    gate.refuse_in_incognito()
    with pipeline.intake(call) as intake:
        outcome = forget_proposals.admit(intake, proposals.blank(call), args)
    return {"id": outcome.id, "outcome": "proposed"}


@action(Grade.SAFE)
def forgetting_proposals(
    call: Call, args: Waiting, gate: Gate, forgetter: Forgetter
) -> ForgetProposals:
    """What minds would like forgotten: a `topic`, or a `memory` and what `also` goes with it."""
    with gate.read(call, WITH_REVISIONS) as view:
        waiting = forget_proposals.waiting(view)
        place = next((n for n, p in enumerate(waiting) if p.id == args.card), args.offset)
        offset = queue.page_start(place, args.limit, len(waiting))
        page = waiting[offset : offset + args.limit]
        shown = [forget_proposals.shown(view, forgetter, p, also=args.with_also) for p in page]
    return {"proposals": shown, "total": len(waiting), "offset": offset}


@action(Grade.STANDARD)
def close_proposal(call: Call, args: Decision, pipeline: Pipeline) -> Closed:
    """Close a proposal and log the decision. For MACHINE.md, the caller writes the file itself."""
    with pipeline.intake(call) as intake:
        editor, log = intake.editor, intake.classifier.log
        proposal = proposals.find_open(editor, args.id)
        kept = None
        if args.accepted and proposal.based_on:
            kept = replaced_notes.to_keep(intake, pipeline.tombstones, proposal, args.replaced)
            if kept is None:  # without the earlier file there is nothing to go back to
                proposals.close(editor, proposal, accepted=True)
                return {"id": proposal.id, "accepted": True, "decision": None}
        with deciding(editor, log, "accepted" if args.accepted else "declined") as made:
            made.about(*proposals.subjects(editor, proposal))
            if kept:
                made.keep(kept)
            proposals.close(editor, proposal, accepted=args.accepted)
    return {"id": proposal.id, "accepted": args.accepted, "decision": made.id}
