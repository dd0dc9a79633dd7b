"""Proposals to forget. The person accepts one by forgetting, and it goes with what it named."""

from dataclasses import replace
from typing import Self

from pydantic import Field, model_validator

from yantrik.memory.access import presentation, revisions
from yantrik.memory.access.gate import WITH_REVISIONS, View
from yantrik.memory.api.arguments import FORGET
from yantrik.memory.core import Call
from yantrik.memory.forget import topics
from yantrik.memory.forget.live import plan_forgetting
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.pipeline import Intake, Outcome, intake
from yantrik.memory.model.records import Proposal, new_id, now
from yantrik.memory.text.terms import terms
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Zoned
from yantrik.surface.wire import Json, Refusal

_MAX_WAITING = 50  # of one writer


class Unwanted(Zoned):
    id: Id | None = Field(None, description="A memory that you can see")
    topic: str | None = Field(None, max_length=500)

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if (self.id is None) == (self.topic is None):
            raise ValueError("give either 'id' or 'topic'")
        return self


@action(Grade.STANDARD, FORGET)
def propose_forgetting(call: Call, args: Unwanted) -> Json:
    """Suggest that a memory or a topic be forgotten. Nothing changes until the person agrees."""
    call.refuse_in_incognito()
    with intake(call) as batch:
        proposal = Proposal(id=new_id(), writer=call.caller.name, recorded_at=now())
        return {"id": admit(call, batch, proposal, args).id, "outcome": "proposed"}


def admit(
    call: Call, batch: Intake, blank: Proposal, args: Unwanted, *, imported: bool = False
) -> Outcome:
    """Give a proposal its subject and keep it, unless its writer has proposed the same."""
    view = call.view(WITH_REVISIONS)
    proposal = replace(
        blank,
        memory_id=None if args.id is None else view.find(args.id).id,
        text=None if args.topic is None else _topic(call, batch, args.topic, imported=imported),
    )
    waiting = [p for p in view.index.links.proposals if p.is_to_forget and p.writer == blank.writer]
    same = [p for p in waiting if _subject(p) == _subject(proposal)]
    if same and (imported or not _is_outdated(view, same[0])):
        return Outcome("duplicate", "This is proposed already.", same[0].id)
    if len(waiting) - len(same) >= _MAX_WAITING:
        raise Refusal(
            f"{_MAX_WAITING} proposals to forget are waiting already. Ask the person to run: "
            "yantrik review"
        )
    batch.change.removed += same
    batch.change.saved.append(proposal)
    return Outcome("stored", "Stored as asked.", proposal.id)


@action(Grade.SAFE)
def forgetting_proposals(call: Call, args: Zoned) -> Json:
    """What minds would like forgotten: a `topic`, or a `memory` and what `also` goes with it."""
    with call.core.library.reading:
        view = call.view(WITH_REVISIONS)
        return {"proposals": [_shown(call, view, proposal) for proposal in waiting_in(view)]}


def waiting_in(view: View) -> list[Proposal]:
    """Oldest first. Only for the person."""
    waiting = (p for p in view.index.links.proposals if p.is_to_forget and view.open)
    return sorted(waiting, key=lambda proposal: (proposal.recorded_at, proposal.id))


def _topic(call: Call, batch: Intake, untrusted: str, *, imported: bool) -> str:
    """It is stored, so it passes what any text does."""
    topic = topics.check(untrusted)
    # Redacted, it would match every memory that once held a secret.
    if drafts.clean(topic)[1] or call.core.concealer.text(topic) != topic:
        raise Refusal("That topic holds a secret. Name what the secret is for.")
    if refused := batch.screen(topic, imported=imported):
        raise Refusal(refused.reason)
    return topic


def _subject(proposal: Proposal) -> str | set[str]:
    return proposal.memory_id or {term for term, _ in terms(proposal.text or "")}


def _shown(call: Call, view: View, proposal: Proposal) -> Json:
    shown = {
        "id": proposal.id,
        "writer": proposal.writer,
        "recorded_at": call.iso(proposal.recorded_at),
        "topic": proposal.text,
    }
    if proposal.memory_id is None:
        return shown | {"memory": None, "also": [], "outdated": False}
    memory, current = view.find(proposal.memory_id), call.view()
    plan = plan_forgetting(call, {memory: "chosen"}, whole={memory.id})
    return shown | {
        "memory": presentation.memory(call, current, memory),
        "also": [presentation.memory(call, current, one) for one in plan.memories if one != memory],
        "outdated": _is_outdated(view, proposal),
    }


def _is_outdated(view: View, proposal: Proposal) -> bool:
    """Whether its memory was corrected afterwards. The correction would go too, unproposed."""
    if not (memory := view.get(proposal.memory_id) if proposal.memory_id else None):
        return False
    versions = revisions.versions(view, memory)
    ids = {version.id for version in versions}
    revised = (one for one in versions if one.superseded_by in ids)
    return any(
        (one.superseded_at or 0) > proposal.recorded_at
        for one in revised
        if not revisions.outvoted(view.index.links, one)
    )
