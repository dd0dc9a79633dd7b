"""Consolidation. The caller has a model judge each pair; none runs here."""

from typing import Self

from pydantic import Field, model_validator

from yantrik.memory.access import presentation
from yantrik.memory.access.gate import WITH_REVISIONS, View
from yantrik.memory.conflicts import checker
from yantrik.memory.consolidation import pairs, steps, undo
from yantrik.memory.consolidation.pairs import Pair
from yantrik.memory.core import Call
from yantrik.memory.model.records import MAX_TEXT_BYTES, Consolidation, Memory, Verdict
from yantrik.policy.rights import RECALL
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Zoned
from yantrik.surface.wire import Json, NotFound, Refusal

_LOOK_AGAIN = "Ask related_pairs again."


class Looking(Zoned):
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


class OneStep(Zoned):
    id: Id


@action(Grade.SAFE, RECALL)
def related_pairs(call: Call, args: Looking) -> Json:
    """Memories that may repeat or replace one another, newest first. `a` is the older of each."""
    checker.settle(call.core)
    found = pairs.related(call, args.look, args.limit + 1)
    with call.core.library.reading:
        view = call.view()
        # The search let writers in, so some may have been forgotten or hidden meanwhile.
        sides = [(view.get(a.id), view.get(b.id)) for a, b in found[: args.limit]]
        shown = [
            {"a": presentation.memory(call, view, a), "b": presentation.memory(call, view, b)}
            for a, b in sides
            if a and b
        ]
    return {"pairs": shown, "more": len(found) > args.limit}


@action(Grade.SENSITIVE)
def consolidate_pair(call: Call, args: Judgement) -> Json:
    """Apply a verdict on two related memories. One that needs the person is held for review."""
    call.refuse_in_incognito()
    checker.settle(call.core)
    with call.core.library.writing:
        view = call.view()
        pair = Pair.of(_current(view, args.a), _current(view, args.b))
        if why := pairs.obstacle(pair):
            raise Refusal(f"These cannot be consolidated: {why}. Take a pair from related_pairs.")
        if pairs.is_judged(view.index.links, pair):
            raise Refusal(f"STALE: this pair is judged already. {_LOOK_AGAIN}")
        step = steps.take(call, pair, args.verdict, args.text or None)
    return {name: vars(step)[name] for name in ("id", "verdict", "outcome", "a", "b")} | {
        "kept": [step.successor] if step.successor else [step.a, step.b],
        "superseded": step.losers,
    }


@action(Grade.SAFE)
def consolidations(call: Call, args: StepListing) -> Json:
    """The verdicts on pairs and what came of each, newest first."""
    with call.core.library.reading:
        view, current = call.view(WITH_REVISIONS), call.view()
        taken = sorted(view.consolidations(), key=lambda step: step.recorded_at, reverse=True)
        return {"steps": [_shown(call, view, current, step) for step in taken[: args.limit]]}


@action(Grade.SENSITIVE)
def undo_consolidation(call: Call, args: OneStep) -> Json:
    """Make a step's losers current again and drop what it wrote. The pair is not offered again."""
    call.refuse_in_incognito()
    prefix = args.id.strip().lower()
    with call.core.library.writing:
        view = call.view(WITH_REVISIONS)
        found = [step for step in view.consolidations() if step.id.startswith(prefix)]
        if len(prefix) < 4 or len(found) != 1:
            raise NotFound(
                "No one step has that id. Give at least its first 4 characters, as "
                "`yantrik consolidate --log` shows them."
            )
        return {"id": found[0].id, "restored": undo.undo(call, view, found[0])}


def _current(view: View, untrusted_id: str) -> Memory:
    try:
        return view.find(untrusted_id)
    except NotFound:
        raise Refusal(f"STALE: one of the two is no longer current. {_LOOK_AGAIN}") from None


def _shown(call: Call, view: View, current: View, step: Consolidation) -> Json:
    sides = {"a": step.a, "b": step.b, "merged": step.merged}
    return {
        "id": step.id,
        "at": call.iso(step.recorded_at),
        "verdict": step.verdict,
        "outcome": step.outcome,
        "undone": step.undone_at is not None,
    } | {
        name: side and presentation.memory(call, current, view.find(side))
        for name, side in sides.items()
    }
