"""Conflicts, and proposals: an agent may suggest, and only the person decides."""

from dataclasses import replace
from typing import Literal, Self

from pydantic import Field, model_validator

from yantrik.memory.access import machine_notes, presentation, revisions
from yantrik.memory.access.gate import View
from yantrik.memory.api.arguments import Scoped
from yantrik.memory.api.scopes import scope_of
from yantrik.memory.conflicts import checker
from yantrik.memory.conflicts.precedence import is_the_persons
from yantrik.memory.core import Call
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.pipeline import Intake, intake
from yantrik.memory.model.records import (
    MAX_TEXT_BYTES,
    Change,
    Conflict,
    Memory,
    Proposal,
    Resolution,
    new_id,
    now,
)
from yantrik.policy.rights import RECALL, RECALL_ORDINARY, REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Zoned
from yantrik.surface.wire import Denied, Json, NotFound, Refusal


class ConflictListing(Scoped):
    status: Literal["open", "resolved", "all"] = "open"
    limit: int = Field(200, ge=1, le=10_000)


class Settlement(Zoned):
    id: Id = Field(description="The conflict's id")
    resolution: Resolution
    text: str | None = Field(None, max_length=MAX_TEXT_BYTES, description="For a rewrite")

    @model_validator(mode="after")
    def _text_goes_with_rewrite(self) -> Self:
        if (self.resolution == "rewrite") != bool(self.text):
            raise ValueError("give 'text' with a rewrite, and only then")
        return self


class NewNotes(Zoned):
    text: str = Field(max_length=MAX_TEXT_BYTES, description="The whole file as it should be")


class Verdict(Zoned):
    id: str = Field(max_length=64)
    accepted: bool


@action(Grade.SAFE, RECALL)
def conflicts(call: Call, args: ConflictListing) -> Json:
    """Pairs of memories that cannot both be true, newest first. `a` is the older of each."""
    checker.await_checks(call.core)
    scope = replace(scope_of(call, args), revisions=args.status != "open")
    with call.core.library.reading:
        view, current = call.view(scope), call.view()
        found = current.open_conflicts(view.conflicts()) if args.status != "resolved" else []
        if args.status != "open":
            found += [conflict for conflict in view.conflicts() if conflict.resolution]
        found.sort(key=lambda conflict: conflict.detected_at, reverse=True)
        shown = [presentation.conflict(call, view, conflict) for conflict in found[: args.limit]]
    return {"conflicts": shown, "total": len(found), "incognito": call.core.incognito}


@action(Grade.SENSITIVE)
def resolve_conflict(call: Call, args: Settlement) -> Json:
    """Keep one side, keep both, or replace both with new text. A loser stays in the history."""
    call.refuse_in_incognito()
    with intake(call) as batch:
        view = call.view()
        conflict = _find_open(view, args.id)
        kept = _settle(call, batch, args, view.find(conflict.a), view.find(conflict.b))
        batch.change.saved.append(replace(conflict, resolution=args.resolution, resolved_at=now()))
        batch.change.removed += view.index.links.proposals.under(conflict.id)
    return {"id": conflict.id, "resolution": args.resolution, "kept": kept}


@action(Grade.STANDARD, REMEMBER)
def propose_resolution(call: Call, args: Settlement) -> Json:
    """Suggest how to settle a conflict. Nothing changes until the person agrees."""
    text = drafts.clean(args.text)[0] if args.text else None
    with call.core.library.writing:
        conflict = _find_open(call.view(), args.id)
        return _propose(call, conflict_id=conflict.id, resolution=args.resolution, text=text)


@action(Grade.STANDARD, REMEMBER)
def propose_machine_notes(call: Call, args: NewNotes) -> Json:
    """Suggest a new MACHINE.md. The person sees it as a diff, and only they can accept it."""
    if not call.caller.may(RECALL_ORDINARY):  # it could otherwise test guesses about the file
        raise Denied(f"propose_machine_notes also needs the grant {RECALL_ORDINARY!r}.")
    notes, text = machine_notes.read(call.core.person_config), drafts.clean(args.text)[0] + "\n"
    if not notes.diff(text):
        raise Refusal("MACHINE.md already says that, so there is nothing to propose.")
    return _propose(call, text=text, based_on=notes.hash)


@action(Grade.SAFE)
def notes_proposals(call: Call, args: Zoned) -> Json:
    """Proposed changes to MACHINE.md, each as a diff against the file as it is now."""
    with call.core.library.reading:
        view = call.view()
        waiting = [p for p in view.index.links.proposals if p.based_on and view.open]
    notes = machine_notes.read(call.core.person_config)
    return {
        "file": str(call.core.person_config / machine_notes.NAME),
        "proposals": [
            presentation.record(call, proposal)
            | {"diff": notes.diff(proposal.text or ""), "outdated": proposal.based_on != notes.hash}
            for proposal in waiting
        ],
    }


@action(Grade.STANDARD)
def close_proposal(call: Call, args: Verdict) -> Json:
    """Drop a proposal and log the verdict. Accepting one for MACHINE.md means writing the file."""
    with call.core.library.writing:
        proposal = call.core.library.index.links.proposals.get(args.id)
        if proposal is None:
            raise NotFound("No proposal has that id. See them with: yantrik review")
        upheld = [] if args.accepted else _upheld(call.view(), proposal)
        call.commit(Change(updated=upheld, removed=[proposal]))
        call.record((proposal.id, "accepted" if args.accepted else "declined"))
    return {"id": proposal.id, "accepted": args.accepted}


def _upheld(view: View, declined: Proposal) -> list[Memory]:
    """The person's side of a conflict, as said again now, if the proposal would have replaced it.

    The conflict stays open, since declining does not say that the other side is wrong.
    """
    conflict = view.index.links.conflicts.get(declined.conflict_id or "")
    if conflict is None or not view.open_conflicts([conflict]):
        return []
    a, b = view.find(conflict.a), view.find(conflict.b)
    losers = {"keep_a": [b], "keep_b": [a]}.get(declined.resolution or "", [a, b])
    theirs = list(filter(is_the_persons, losers))
    return [replace(theirs[0], restated_at=now())] if len(theirs) == 1 else []


def _propose(
    call: Call,
    *,
    text: str | None,
    conflict_id: str | None = None,
    resolution: Resolution | None = None,
    based_on: str | None = None,
) -> Json:
    proposal = Proposal(
        # Always a new id, so that the person can only accept the text that they were shown.
        id=new_id(),
        writer=call.caller.name,
        recorded_at=now(),
        conflict_id=conflict_id,
        resolution=resolution,
        text=text,
        based_on=based_on,
    )
    with intake(call) as batch:
        if text and (refused := batch.screen(text)):
            raise Refusal(refused.reason)
        # It replaces the writer's last one on the same subject, so they cannot pile up.
        earlier = [
            old
            for old in call.core.library.index.links.proposals
            if (old.writer, old.conflict_id) == (proposal.writer, conflict_id)
            and not old.is_to_forget
        ]
        batch.change = Change(saved=[batch.conceal(proposal)], removed=list(earlier))
    return {"id": proposal.id, "outcome": "proposed"}


def _find_open(view: View, untrusted_id: str) -> Conflict:
    prefix = untrusted_id.strip().lower()
    found = view.open_conflicts(c for c in view.index.links.conflicts if c.id.startswith(prefix))
    if len(prefix) < 4 or len(found) != 1:
        raise NotFound("No one open conflict has that id. See them with: yantrik review --list")
    return found[0]


def _settle(call: Call, batch: Intake, args: Settlement, a: Memory, b: Memory) -> list[str]:
    """Returns the ids of the memories that stay current."""
    if args.resolution == "keep_both":
        return [a.id, b.id]
    if args.text:
        draft = drafts.revision_of(call, max(a, b, key=lambda side: side.at), args.text)
        outcome = batch.admit(replace(draft, supersedes=(a.id, b.id)))
        if outcome.id is None:
            raise Refusal(f"The new text was not stored. {outcome.reason}")
        return [outcome.id]
    winner, loser = (a, b) if args.resolution == "keep_a" else (b, a)
    batch.change.updated.append(revisions.retire(loser, winner.id, winner.at))
    return [winner.id]
