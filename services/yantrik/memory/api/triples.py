"""Triples: subject, predicate, object."""

from dataclasses import replace

from pydantic import Field

from yantrik.memory.access import presentation
from yantrik.memory.access.gate import TO_CHANGE, Scope
from yantrik.memory.api.arguments import BELIEVE, FORGET, AnyCaseSensitivity, Scoped
from yantrik.memory.api.scopes import scope_of
from yantrik.memory.core import Call
from yantrik.memory.forget import forget, may_forget
from yantrik.memory.ingest.drafts import clean_label, namespace_for
from yantrik.memory.ingest.pipeline import intake
from yantrik.memory.model import fields
from yantrik.memory.model.records import Triple, new_id, now
from yantrik.memory.text.terms import normalise
from yantrik.policy.rights import RECALL
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Label, Zoned
from yantrik.surface.wire import Denied, Json, Refusal

_PARTS = ("subject", "predicate", "object")


class NewTriple(Zoned):
    subject: Label
    predicate: Label
    object: Label
    memory_id: Id | None = Field(None, description="The memory that it came from")
    namespace: Label | None = Field(None, description="Default: that memory's")
    sensitivity: AnyCaseSensitivity | None = Field(None, description="Only ever raises the class")


class Pattern(Scoped):
    subject: Label | None = None
    predicate: Label | None = None
    object: Label | None = None


class TripleListing(Pattern):
    limit: int = Field(200, ge=1, le=10_000)


def draft_triple(call: Call, args: NewTriple, writer: str) -> tuple[Triple, tuple[str, ...]]:
    """The triple, and the kinds of secret taken out of it."""
    subject, predicate, object_ = (clean_label(getattr(args, part)) for part in _PARTS)
    if not (subject and predicate and object_):
        raise Refusal("A triple needs a subject, a predicate and an object. One is empty.")
    object_ = fields.redact_object(subject, predicate, object_)
    redacted = fields.kinds_redacted(f"{subject} {predicate} {object_}")
    source = call.view(TO_CHANGE).find(args.memory_id) if args.memory_id else None
    namespace = source.namespace if source else namespace_for(call, args.namespace)
    triple = Triple(
        id=new_id(),  # not derived from its words: the audit log keeps ids
        subject=subject,
        predicate=predicate,
        object=object_,
        memory_id=source.id if source else None,
        namespace=namespace,
        writer=writer,
        recorded_at=now(),
        sensitivity=args.sensitivity or "ordinary",
    )
    return triple, redacted


@action(Grade.STANDARD, BELIEVE)
def relate_entities(call: Call, args: NewTriple) -> Json:
    """Keep a triple. One that names its memory is recalled, superseded and forgotten with it."""
    with intake(call) as batch:
        triple, redacted = draft_triple(call, args, call.caller.name)
        outcome = batch.admit_triple(triple)
        return replace(outcome, redacted=redacted + outcome.redacted).as_json()


@action(Grade.SAFE, RECALL)
def list_triples(call: Call, args: TripleListing) -> Json:
    """The triples that match every part given."""
    with call.core.library.reading:
        found = _matching(call, args, scope_of(call, args))
    return {
        "triples": [presentation.record(call, t) for t in found[: args.limit]],
        "total": len(found),
        "incognito": call.core.incognito,
    }


@action(Grade.SENSITIVE, FORGET)
def forget_triples(call: Call, args: Pattern) -> Json:
    """Delete the triples that match every part given. Their memories stay."""
    call.refuse_in_incognito()
    if not any(clean_label(getattr(args, part)) for part in _PARTS):
        raise Refusal("Give a subject, a predicate or an object: nothing means nothing, not all.")
    asked = scope_of(call, args)
    with call.core.library.writing:
        found = _matching(call, args, replace(asked, revisions=True, own=True))
        if not all(may_forget(call, triple) for triple in found):
            raise Denied(
                "an agent may forget only what it wrote. Ask the person to forget the rest."
            )
        if found:
            forget(call, "triples", found)
    return {"forgotten": len(found)}


def _matching(call: Call, args: Pattern, scope: Scope) -> list[Triple]:
    given = {part: clean_label(getattr(args, part)) for part in _PARTS}
    wanted = {part: normalise(value) for part, value in given.items() if value}
    return [
        triple
        for triple in call.view(scope).triples()
        if all(normalise(getattr(triple, part)) == value for part, value in wanted.items())
    ]
