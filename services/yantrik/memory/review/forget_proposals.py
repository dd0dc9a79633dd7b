"""Proposals to forget. The person accepts one by forgetting, and it goes with what it named."""

from dataclasses import replace
from typing import Self

from pydantic import Field, model_validator

from yantrik.contracts.memory.writes import ForgetProposal
from yantrik.memory.access import presentation
from yantrik.memory.access.view import UnfilteredView, View
from yantrik.memory.access.visibility import WITH_REVISIONS
from yantrik.memory.forget import topics
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.ingest import inputs
from yantrik.memory.ingest.outcome import Outcome
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.model.records import DAY, Proposal, now
from yantrik.memory.text.terms import terms
from yantrik.surface.arguments import Id, Zoned
from yantrik.surface.wire import Refusal

_MAX_WAITING = 50  # of one writer
_DAYS_DECLINED = 7


class ForgetSubject(Zoned):
    id: Id | None = Field(None, description="A memory that you can see")
    topic: str | None = Field(None, max_length=500)

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if (self.id is None) == (self.topic is None):
            raise ValueError("give either 'id' or 'topic'")
        return self


def admit(
    intake: Intake, blank: Proposal, args: ForgetSubject, *, imported: bool = False
) -> Outcome:
    """Give a proposal its subject and keep it, unless its writer has proposed the same."""
    view = intake.editor.view(WITH_REVISIONS)
    proposal = replace(blank, memory_id=None if args.id is None else view.find(args.id).id)
    if args.topic is not None:
        proposal = _with_topic(intake, proposal, args.topic, imported=imported)
    earlier = [p for p in waiting(intake.editor.unfiltered()) if p.writer == blank.writer]
    same = [p for p in earlier if _subject(p) == _subject(proposal)]
    if same and (imported or not _is_outdated(view, same[0])):
        return Outcome("duplicate", "This is proposed already.", same[0].id)
    if not imported and _was_declined(intake.editor.unfiltered(), proposal):
        raise Refusal(
            f"The person declined this within the last {_DAYS_DECLINED} days. If they have changed "
            "their mind, they can undo that in Review, or forget it themselves."
        )
    if len(earlier) - len(same) >= _MAX_WAITING:
        raise Refusal(
            f"{_MAX_WAITING} proposals to forget are waiting already. Ask the person to run: "
            "yantrik review"
        )
    intake.change.removed += same
    intake.change.saved.append(proposal)
    return Outcome("stored", "Stored as asked.", proposal.id)


def waiting(view: View) -> list[Proposal]:
    found = (proposal for proposal in view.proposals() if proposal.is_to_forget)
    return sorted(found, key=lambda proposal: (proposal.recorded_at, proposal.id))


def shown(view: View, forgetter: Forgetter, proposal: Proposal, *, also: bool) -> ForgetProposal:
    """Return the proposal with all that would be forgotten. `view` must include revisions."""
    result = ForgetProposal(
        id=proposal.id,
        writer=proposal.writer,
        recorded_at=view.call.iso(proposal.recorded_at),
        topic=proposal.text,
        memory=None,
        also=[],
        outdated=_is_outdated(view, proposal),
    )
    if proposal.memory_id:
        memory, current = view.find(proposal.memory_id), view.under()
        result["memory"] = presentation.memory(current, memory)
        if also:
            going = forgetter.plan(view, {memory: "chosen"}, with_corrections={memory.id}).memories
            result["also"] = [presentation.memory(current, one) for one in going if one != memory]
    return result


def _with_topic(intake: Intake, blank: Proposal, untrusted: str, *, imported: bool) -> Proposal:
    """Return the proposal with its topic, which is stored and so is checked like any text."""
    topic = topics.check(untrusted)
    proposal = replace(blank, text=topic)
    # Redacted, it would match every memory that once held a secret.
    if inputs.redact_text(topic)[1] or intake.redact_vault_values(proposal) != proposal:
        raise Refusal("That topic holds a secret. Name what the secret is for.")
    if refused := intake.screen(topic, imported=imported):
        raise Refusal(refused.reason)
    return proposal


def _was_declined(view: UnfilteredView, new: Proposal) -> bool:
    """Only the writer's own proposals count, so that it learns nothing of another's."""
    own = (p for p in view.links.proposals if p.is_to_forget and p.writer == new.writer)
    closers = (p.closed_by for p in own if p.closed_by and _subject(p) == _subject(new))
    decisions = filter(None, map(view.links.decisions.get, closers))
    return any(d.kind == "declined" and 0 <= now() - d.at < _DAYS_DECLINED * DAY for d in decisions)


def _subject(proposal: Proposal) -> str | set[str]:
    return proposal.memory_id or {term for term, _ in terms(proposal.text or "")}


def _is_outdated(view: View, proposal: Proposal) -> bool:
    """Return whether its memory was corrected afterwards. The correction would go too."""
    if not (memory := view.get(proposal.memory_id) if proposal.memory_id else None):
        return False
    revisions = view.lineage.revisions(memory)
    ids = {revision.id for revision in revisions}
    revised = (one for one in revisions if one.superseded_by in ids and not view.lineage.lost(one))
    return any((one.superseded_at or 0) > proposal.recorded_at for one in revised)
