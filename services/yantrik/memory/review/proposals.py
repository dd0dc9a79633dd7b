"""Proposals to settle a conflict or to change MACHINE.md, and closing any proposal."""

from dataclasses import replace

from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.view import View
from yantrik.memory.conflicts.precedence import is_the_persons
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Conflict, Memory, Proposal, new_id, now
from yantrik.surface.wire import NotFound, Refusal


def blank(call: Call) -> Proposal:
    """Return an empty proposal. Its id is new, so the person accepts only what they were shown."""
    return Proposal(id=new_id(), writer=call.caller.name, recorded_at=now())


def admit(intake: Intake, proposal: Proposal) -> None:
    """Keep a proposal in place of its writer's last on the same subject, so that none pile up."""
    if proposal.text and (refused := intake.screen(proposal.text)):
        raise Refusal(refused.reason)
    intake.change.saved.append(intake.redact_vault_values(proposal))
    intake.change.removed += [
        old
        for old in intake.editor.unfiltered().proposals()
        if (old.writer, old.conflict_id) == (proposal.writer, proposal.conflict_id)
        and not old.is_to_forget
    ]


def find_open(editor: Editor, proposal_id: str) -> Proposal:
    proposal = editor.unfiltered().links.proposals.get(proposal_id)
    if proposal is None or proposal.closed_by:
        raise NotFound("No proposal has that id. See them with: yantrik review")
    return proposal


def subjects(editor: Editor, proposal: Proposal) -> list[Memory | Conflict]:
    """Return the memory that it would forget, or its conflict with both sides."""
    view = editor.unfiltered()
    if conflict := view.links.conflicts.get(proposal.conflict_id or ""):
        return [conflict, view.find(conflict.a), view.find(conflict.b)]
    return [view.find(proposal.memory_id)] if proposal.memory_id else []


def close(editor: Editor, proposal: Proposal, *, accepted: bool) -> None:
    upheld = [] if accepted else _upheld(editor.view(), proposal)
    editor.commit(Change(updated=upheld, removed=[proposal]))
    editor.record((proposal.id, "accepted" if accepted else "declined"))


def _upheld(view: View, declined: Proposal) -> list[Memory]:
    """Return the person's side of a conflict as said again now, if the proposal went against it.

    The conflict stays open, since declining does not say that the other side is wrong.
    """
    conflict = next((c for c in view.open_conflicts() if c.id == declined.conflict_id), None)
    if conflict is None:
        return []
    a, b = view.find(conflict.a), view.find(conflict.b)
    losers = {"keep_a": [b], "keep_b": [a]}.get(declined.resolution or "", [a, b])
    theirs = list(filter(is_the_persons, losers))
    return [replace(theirs[0], restated_at=now())] if len(theirs) == 1 else []
