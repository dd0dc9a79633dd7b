"""Triples: subject, predicate, object."""

from dataclasses import replace

from pydantic import Field

from yantrik.contracts.memory.forget import Forgotten
from yantrik.contracts.memory.reads import Triples
from yantrik.contracts.memory.writes import Written
from yantrik.memory.access import presentation
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import TO_CHANGE, may_change
from yantrik.memory.api.arguments import BELIEVE, FORGET, Scoped
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.inputs import as_label
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.ingest.requests import NewTriple
from yantrik.memory.model.records import Triple
from yantrik.memory.text.terms import normalise
from yantrik.policy.rights import RECALL
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label
from yantrik.surface.wire import Denied, Refusal


class Pattern(Scoped):
    subject: Label | None = None
    predicate: Label | None = None
    object: Label | None = None

    def parts(self) -> dict[str, str]:
        given = {part: as_label(getattr(self, part)) for part in ("subject", "predicate", "object")}
        return {part: normalise(value) for part, value in given.items() if value}


class TripleListing(Pattern):
    limit: int = Field(200, ge=1, le=10_000)


@action(Grade.STANDARD, BELIEVE)
def relate_entities(call: Call, args: NewTriple, pipeline: Pipeline) -> Written:
    """Keep a triple. One that names its memory is recalled, superseded and forgotten with it."""
    with pipeline.intake(call) as intake:
        triple, redacted = drafts.triple(intake.editor.view(TO_CHANGE), args, call.caller.name)
        outcome = intake.admit_triple(triple)
        return replace(outcome, redacted=redacted + outcome.redacted).shown()


@action(Grade.SAFE, RECALL)
def list_triples(call: Call, args: TripleListing, gate: Gate) -> Triples:
    """The triples that match every part given."""
    with gate.read(call, args.scope(call)) as view:
        found = _matching(view, args.parts())
    shown = [presentation.triple(call, triple) for triple in found[: args.limit]]
    return {"triples": shown, "total": len(found), "incognito": view.incognito}


@action(Grade.SENSITIVE, FORGET)
def forget_triples(call: Call, args: Pattern, gate: Gate, forgetter: Forgetter) -> Forgotten:
    """Delete the triples that match every part given. Their memories stay."""
    gate.refuse_in_incognito()
    if not args.parts():
        raise Refusal("Give a subject, a predicate or an object: nothing means nothing, not all.")
    with gate.write(call) as editor:
        view = editor.view(replace(args.scope(call), revisions=True, own=True))
        found = _matching(view, args.parts())
        if not all(may_change(call.caller, triple) for triple in found):
            raise Denied(
                "an agent may forget only what it wrote. Ask the person to forget the rest."
            )
        if found:
            plan = forgetter.plan(view, dict.fromkeys(found, "chosen"))
            forgetter.carry_out(editor, "triples", plan)
    return {"forgotten": len(found)}


def _matching(view: View, parts: dict[str, str]) -> list[Triple]:
    return [
        t
        for t in view.triples()
        if all(normalise(vars(t)[part]) == value for part, value in parts.items())
    ]
