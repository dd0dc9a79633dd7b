"""Applying a verdict on a pair. Needs the writing lock."""

from dataclasses import replace

from yantrik.memory.access import presentation, revisions
from yantrik.memory.access.gate import WITH_REVISIONS, View
from yantrik.memory.conflicts import precedence
from yantrik.memory.consolidation import merges
from yantrik.memory.consolidation.pairs import Pair
from yantrik.memory.core import Call
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.drafts import Draft
from yantrik.memory.ingest.pipeline import Intake, intake
from yantrik.memory.model.records import (
    MERGE_SOURCE,
    Conflict,
    Consolidation,
    Memory,
    Proposal,
    Resolution,
    Verdict,
    highest,
    new_id,
    now,
)
from yantrik.memory.text.duplicates import are_duplicates
from yantrik.memory.text.worth import judge
from yantrik.policy.rights import HOUSEHOLD, RECALL
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Refusal

# The person calls, but a model chose the verdict and the words, so both count as a mind's.
COMPANION = Caller("companion", grants=frozenset({*RECALL, HOUSEHOLD}))
REASONS = {
    "update": "the companion finds that the newer replaces the older",
    "merge": "the companion finds that they tell of the same thing",
}


def take(call: Call, pair: Pair, verdict: Verdict, text: str | None) -> Consolidation:
    """One transaction, so that a refusal changes nothing."""
    view, call = call.view(WITH_REVISIONS), replace(call, caller=COMPANION)
    step = Consolidation(
        id=pair.id, a=pair.a.id, b=pair.b.id, verdict=verdict, outcome="distinct", recorded_at=now()
    )
    with intake(call) as batch:
        if verdict != "distinct":
            winner = _winner(pair, verdict, text) or _merged(call, pair, text or "")
            if isinstance(winner, Draft):  # by this an import knows a merge that was undone
                step = replace(step, recorded_at=winner.memory.recorded_at)
            if _needs_the_person(view, pair, winner):
                _hold(call, batch, pair, verdict, winner)
                step = replace(step, outcome="held")
            else:
                step = replace(step, outcome="applied", successor=_apply(batch, pair, winner))
        batch.change.saved.append(step)
    return step


def _needs_the_person(view: View, pair: Pair, winner: Memory | Draft) -> bool:
    """A confirmed memory would lose; or the person's words would, to what an agent wrote."""
    losers = [side for side in pair if side != winner]
    if any(loser.confirmed_at for loser in losers):
        return True
    theirs = [side for side in pair if _is_the_persons(view, side)]
    return len(theirs) == 1 and theirs[0] in losers


def _is_the_persons(view: View, memory: Memory) -> bool:
    """A merge is whose its sides were."""
    pending = [memory]
    while pending:
        one = pending.pop()
        if precedence.is_the_persons(one):
            return True
        if (one.writer, one.source) == (COMPANION.name, MERGE_SOURCE):
            pending += merges.replaced_by(view, one.id)
    return False


def _winner(pair: Pair, verdict: Verdict, text: str | None) -> Memory | None:
    """The side that stays, unless the text is new."""
    if verdict == "update":
        return pair.b
    sides = [side for side in pair if text is None or are_duplicates(side.text, text)]
    return max(reversed(sides), key=lambda m: (presentation.trust(m), len(m.text)), default=None)


def _merged(call: Call, pair: Pair, text: str) -> Draft:
    """Filed as the side that matters more, and true from when the later one was said."""
    model = max(reversed(pair), key=lambda side: side.importance)
    draft = drafts.revision_of(call, model, text, call.iso(max(side.at for side in pair)))
    if (worth := judge(draft.memory.text)).outcome != "stored":
        raise _refused(worth.reason)
    memory = replace(
        draft.memory,
        provisional=True,
        source=MERGE_SOURCE,
        session=None,
        sensitivity=highest(draft.memory.sensitivity, model.sensitivity),
    )
    # The losers are retired here: to the pipeline, a mind may revise only what it wrote.
    return replace(draft, memory=memory, supersedes=())


def _apply(batch: Intake, pair: Pair, winner: Memory | Draft) -> str:
    if isinstance(winner, Draft):
        if batch.knows(winner):
            raise _refused("Another memory says that already.")
        if (outcome := batch.admit(winner)).outcome != "stored":
            raise _refused(outcome.reason)
        winner = winner.memory
    losers = (side for side in pair if side.id != winner.id)
    batch.change.updated += [revisions.retire(loser, winner.id, winner.at) for loser in losers]
    return winner.id


def _hold(call: Call, batch: Intake, pair: Pair, verdict: Verdict, winner: Memory | Draft) -> None:
    """The verdict goes to the person's review."""
    links = call.core.library.index.links
    if (conflict := links.conflicts.get(pair.conflict_id)) is None:
        conflict = Conflict(
            id=pair.conflict_id,
            a=pair.a.id,
            b=pair.b.id,
            reason=REASONS[verdict],
            detected_at=now(),
        )
        batch.change.saved.append(conflict)
    proposal = Proposal(
        id=new_id(), writer=COMPANION.name, recorded_at=now(), conflict_id=conflict.id
    )
    if isinstance(winner, Draft):
        if refused := batch.screen(winner.memory.text):
            raise _refused(refused.reason)
        proposal = replace(proposal, resolution="rewrite", text=winner.memory.text)
    else:
        keep: Resolution = "keep_a" if winner.id == conflict.a else "keep_b"
        proposal = replace(proposal, resolution=keep)
    batch.change.saved.append(batch.conceal(proposal))
    batch.change.removed += proposed(call, conflict.id)


def proposed(call: Call, conflict_id: str) -> list[Proposal]:
    waiting = call.core.library.index.links.proposals.under(conflict_id)
    return [proposal for proposal in waiting if proposal.writer == COMPANION.name]


def _refused(reason: str) -> Refusal:
    return Refusal(f"Nothing was merged. {reason} Give other text, or none.")
