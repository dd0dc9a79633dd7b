"""Consolidation. The caller has a model judge each pair; none runs here."""

from typing import Self

from pydantic import Field, model_validator

from yantrik.contracts.memory.records import Sides, Verdict
from yantrik.contracts.memory.writes import LoggedStep, Pairs, Steps, TakenStep, Undone
from yantrik.memory.access import presentation
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import WITH_REVISIONS
from yantrik.memory.api.arguments import ById
from yantrik.memory.conflicts.checker import ConflictChecker
from yantrik.memory.consolidation import pairs, steps, undo
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.model.records import MAX_TEXT_BYTES, Consolidation
from yantrik.models.runtime import Embedder
from yantrik.policy.rights import RECALL
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Zoned
from yantrik.surface.ids import find_among


class PairListing(Zoned):
    limit: int = Field(20, ge=1, le=1000)
    look: int = Field(1000, ge=1, le=100_000, description="Start from this many of the newest")


class Judgement(Zoned):
    a: Id
    b: Id
    verdict: Verdict
    text: str | None = Field(None, max_length=MAX_TEXT_BYTES, description="To merge them into")

    @model_validator(mode="after")
    def _text_goes_with_merge(self) -> Self:
        if self.text and self.verdict != "merge":
            raise ValueError("give 'text' only with a merge")
        return self


class StepListing(Zoned):
    limit: int = Field(50, ge=1, le=10_000)


@action(Grade.SAFE, RECALL)
def related_pairs(
    call: Call, args: PairListing, gate: Gate, embedder: Embedder, checker: ConflictChecker
) -> Pairs:
    """Memories that may repeat or replace one another, newest first. `a` is the older of each."""
    checker.await_recent()
    found = pairs.related(gate, embedder, call, args.look, args.limit + 1)
    with gate.read(call) as view:
        # The search let writers in, so some may have been forgotten or hidden meanwhile.
        sides = [(view.get(a.id), view.get(b.id)) for a, b in found[: args.limit]]
        shown = [
            Sides(a=presentation.memory(view, a), b=presentation.memory(view, b))
            for a, b in sides
            if a and b
        ]
    return {"pairs": shown, "more": len(found) > args.limit}


@action(Grade.SENSITIVE)
def consolidate_pair(
    call: Call, args: Judgement, gate: Gate, pipeline: Pipeline, checker: ConflictChecker
) -> TakenStep:
    """Apply a verdict on two related memories. One that needs the person is held for review."""
    gate.refuse_in_incognito()
    checker.await_recent()
    with gate.write(call) as editor:
        view = editor.view()
        pair = steps.unjudged_pair(view, args.a, args.b)
        step = steps.take(pipeline, view, pair, args.verdict, args.text or None)
    return {
        "id": step.id,
        "verdict": step.verdict,
        "outcome": step.outcome,
        "a": step.a,
        "b": step.b,
        "kept": [step.successor] if step.successor else [step.a, step.b],
        "superseded": step.losers,
    }


@action(Grade.SAFE)
def consolidations(call: Call, args: StepListing, gate: Gate) -> Steps:
    """The verdicts on pairs and what came of each, newest first."""
    with gate.read(call, WITH_REVISIONS) as view:
        taken = sorted(view.consolidations(), key=lambda step: step.recorded_at, reverse=True)
        current = view.under()
        return {"steps": [_shown(view, current, step) for step in taken[: args.limit]]}


@action(Grade.SENSITIVE)
def undo_consolidation(call: Call, args: ById, gate: Gate) -> Undone:
    """Undo a step: restore what it superseded and delete its merge. The pair stays judged."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        taken = editor.view(WITH_REVISIONS).consolidations()
        step = find_among(args.id, taken, "step", "yantrik consolidate --log")
        undo.undo(editor, step)
    return {"id": step.id, "restored": step.losers}


def _shown(view: View, current: View, step: Consolidation) -> LoggedStep:
    return {
        "id": step.id,
        "at": view.call.iso(step.recorded_at),
        "verdict": step.verdict,
        "outcome": step.outcome,
        "undone": step.undone_at is not None,
        "a": presentation.memory(current, view.find(step.a)),
        "b": presentation.memory(current, view.find(step.b)),
        "merged": presentation.memory(current, view.find(step.merged)) if step.merged else None,
    }
