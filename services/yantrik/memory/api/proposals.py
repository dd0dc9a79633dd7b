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
from yantrik.memory.review import forget_proposals, proposals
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
    call: Call, args: Zoned, gate: Gate, forgetter: Forgetter
) -> ForgetProposals:
    """What minds would like forgotten: a `topic`, or a `memory` and what `also` goes with it."""
    with gate.read(call, WITH_REVISIONS) as view:
        waiting = forget_proposals.waiting(view)
        return {"proposals": [forget_proposals.shown(view, forgetter, p) for p in waiting]}


@action(Grade.STANDARD)
def close_proposal(call: Call, args: Decision, gate: Gate) -> Closed:
    """Close a proposal and log the decision. For MACHINE.md, the caller writes the file itself."""
    with gate.write(call) as editor:
        closed = proposals.close(editor, args.id, accepted=args.accepted)
    return {"id": closed.id, "accepted": args.accepted}
