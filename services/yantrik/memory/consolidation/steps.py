"""Applying a model's verdict on a pair of memories."""

from dataclasses import replace

from yantrik.contracts.memory.records import Resolution, Verdict
from yantrik.memory.access import presentation
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import WITH_REVISIONS
from yantrik.memory.conflicts import precedence
from yantrik.memory.consolidation import pairs
from yantrik.memory.consolidation.pairs import Pair
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.drafts import Draft
from yantrik.memory.ingest.pipeline import Intake, Pipeline
from yantrik.memory.model.records import (
    MERGE_SOURCE,
    Conflict,
    Consolidation,
    Memory,
    Proposal,
    Why,
    highest,
    new_id,
    now,
)
from yantrik.memory.text.duplicates import are_duplicates
from yantrik.memory.text.worth import weigh
from yantrik.policy.rights import HOUSEHOLD, RECALL
from yantrik.surface.callers import Caller
from yantrik.surface.wire import NotFound, Refusal

# The person calls, but a model chose the verdict and the words, so both count as a mind's.
COMPANION = Caller("companion", grants=frozenset({*RECALL, HOUSEHOLD}))
REASONS = {
    "update": "the companion finds that the newer replaces the older",
    "merge": "the companion finds that they tell of the same thing",
}
_LOOK_AGAIN = "Ask related_pairs again."


def unjudged_pair(view: View, one: str, other: str) -> Pair:
    """Return the pair with these ids, or raise if it cannot take a verdict."""
    try:
        pair = Pair.of(view.find(one), view.find(other))
    except NotFound:
        raise Refusal(f"STALE: one of the two is no longer current. {_LOOK_AGAIN}") from None
    if why := pairs.obstacle(pair):
        raise Refusal(f"These cannot be consolidated: {why}. Take a pair from related_pairs.")
    if view.is_judged(pair.a.id, pair.b.id):
        raise Refusal(f"STALE: this pair is judged already. {_LOOK_AGAIN}")
    return pair


def take(
    pipeline: Pipeline, view: View, pair: Pair, verdict: Verdict, text: str | None
) -> Consolidation:
    """Apply the verdict in one transaction, so that a refusal changes nothing."""
    call = replace(view.call, caller=COMPANION)
    step = Consolidation(
        id=pair.id, a=pair.a.id, b=pair.b.id, verdict=verdict, outcome="distinct", recorded_at=now()
    )
    with pipeline.intake(call) as intake:
        if verdict != "distinct":
            winner = _winner(pair, verdict, text) or _merged(intake, pair, text or "")
            if isinstance(winner, Draft):  # by this an import knows a merge that was undone
                step = replace(step, recorded_at=winner.memory.recorded_at)
            if _needs_the_person(view.under(WITH_REVISIONS), pair, winner):
                _hold(intake, pair, verdict, winner)
                step = replace(step, outcome="held")
            else:
                step = replace(step, outcome="applied", successor=_apply(intake, pair, winner))
        intake.change.saved.append(step)
    return step


def proposed(view: View, conflict: Conflict) -> list[Proposal]:
    """Return the companion's proposals on a conflict."""
    return [proposal for proposal in view.proposals(conflict) if proposal.writer == COMPANION.name]


def _needs_the_person(view: View, pair: Pair, winner: Memory | Draft) -> bool:
    """Return whether a confirmed memory would lose, or the person's words lose to an agent's."""
    losers = [side for side in pair if side != winner]
    if any(loser.confirmed_at for loser in losers):
        return True
    theirs = [side for side in pair if _is_the_persons(view, side)]
    return len(theirs) == 1 and theirs[0] in losers


def _is_the_persons(view: View, memory: Memory) -> bool:
    """Return whether the memory is the person's, or is a merge with a side that was."""
    pending = [memory]
    while pending:
        one = pending.pop()
        if precedence.is_the_persons(one):
            return True
        if one.writer == COMPANION.name and view.lineage.is_merge(one):
            pending += view.lineage.predecessors(one.id)
    return False


def _winner(pair: Pair, verdict: Verdict, text: str | None) -> Memory | None:
    """Return the side that stays, or None if the text is new."""
    if verdict == "update":
        return pair.b
    sides = [side for side in pair if text is None or are_duplicates(side.text, text)]
    return max(reversed(sides), key=lambda m: (presentation.trust(m), len(m.text)), default=None)


def _merged(intake: Intake, pair: Pair, text: str) -> Draft:
    """Draft the merge, filed like the more important side and dated like the later one."""
    call, model = intake.call, max(reversed(pair), key=lambda side: side.importance)
    draft = drafts.revision_of(call, model, text, call.iso(max(side.at for side in pair)))
    if (worth := weigh(intake.classifier.reader, draft.memory.text)).outcome != "stored":
        raise _refused(worth.reason)
    memory = replace(
        draft.memory,
        provisional=True,
        source=MERGE_SOURCE,
        session=None,
        sensitivity=highest(draft.memory.sensitivity, model.sensitivity),
    )
    # `_apply` supersedes the sides: the pipeline lets a mind revise only what it wrote.
    return replace(draft, memory=memory, supersedes=())


def _apply(intake: Intake, pair: Pair, winner: Memory | Draft) -> str:
    why: Why = "consolidation"
    if isinstance(winner, Draft):
        if intake.knows(winner):
            raise _refused("Another memory says that already.")
        if (outcome := intake.admit(winner)).outcome != "stored":
            raise _refused(outcome.reason)
        winner, why = winner.memory, "merge"
    for side in pair:
        if side.id != winner.id:
            intake.change.supersede(side, winner.id, why, winner.at)
    return winner.id


def _hold(intake: Intake, pair: Pair, verdict: Verdict, winner: Memory | Draft) -> None:
    """Put the verdict before the person, as a proposal on a conflict."""
    view = intake.editor.unfiltered()
    if (conflict := view.links.conflicts.get(pair.conflict_id)) is None:
        conflict = Conflict(
            id=pair.conflict_id,
            a=pair.a.id,
            b=pair.b.id,
            reason=REASONS[verdict],
            detected_at=now(),
        )
        intake.change.saved.append(conflict)
    proposal = Proposal(
        id=new_id(), writer=COMPANION.name, recorded_at=now(), conflict_id=conflict.id
    )
    if isinstance(winner, Draft):
        if refused := intake.screen(winner.memory.text):
            raise _refused(refused.reason)
        proposal = replace(proposal, resolution="rewrite", text=winner.memory.text)
    else:
        keep: Resolution = "keep_a" if winner.id == conflict.a else "keep_b"
        proposal = replace(proposal, resolution=keep)
    intake.change.saved.append(intake.redact_vault_values(proposal))
    intake.change.removed += proposed(view, conflict)


def _refused(reason: str) -> Refusal:
    return Refusal(f"Nothing was merged. {reason} Give other text, or none.")
