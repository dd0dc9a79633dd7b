"""Checking the lines of an export. What a line may hold is worked out from the record's fields."""

from dataclasses import MISSING, fields
from typing import Annotated, Any, TypeVar

from pydantic import Field, create_model

from yantrik.memory.access.call import Call
from yantrik.memory.ingest.requests import AnyCaseSensitivity, NewMemory, NewTriple, Sha256
from yantrik.memory.model.fields import ID, LABEL, TIME, RecordField, fields_of, names_with
from yantrik.memory.model.records import (
    LOCAL_FIELDS,
    Checkout,
    Conflict,
    Consolidation,
    Document,
    Fix,
    Memory,
    Passage,
    Proposal,
    Source,
    Why,
)
from yantrik.memory.sources.requests import Name, Place
from yantrik.surface.actions import parse
from yantrik.surface.arguments import Label, Time, Zoned
from yantrik.surface.wire import Json

FORMAT = 1

Linked = TypeVar(
    "Linked", Conflict, Consolidation, Fix, Proposal, Source, Document, Passage, Checkout
)

_FullId = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
_FullIds = Annotated[str, Field(pattern=r"^[0-9a-f]{16}( [0-9a-f]{16})*$")]
_Text = Annotated[str, Field(min_length=1, max_length=16 << 10)]
_Count = Annotated[int, Field(ge=0, le=1 << 40)]


class MemoryLine(NewMemory):
    """The fields that a memory's line has beyond those of the record."""

    superseded_why: Why | None = None
    class_chosen: bool = False  # by the person, so no rule classes it again


class _Classable(Zoned):
    class_chosen: bool = False


class TripleLine(NewTriple):
    """Other tools' triples have no id, writer or time."""

    id: _FullId | None = None
    writer: Label | None = None
    recorded_at: Time | None = None


def _type_in_a_line(field: RecordField) -> Any:
    by_name: dict[str, Any] = {
        "sensitivity": AnyCaseSensitivity,
        "salt": Sha256,
        "project": _Text,
        "heading": _Text,
        "rests_on": _FullIds,
    }
    by_name |= dict.fromkeys(("position", "line", "page", "turn"), Place)
    by_name |= dict.fromkeys(("path", "format"), Name)
    by_role = (
        kind for role, kind in ((ID, _FullId), (TIME, Time), (LABEL, Label)) if role in field.roles
    )
    kind: Any = (
        by_name.get(field.name)
        or next(by_role, None)
        or {str: _Text, int: _Count}.get(field.type, field.type)
    )
    return kind | None if field.optional else kind


def _model(record: type, base: type[Zoned] = Zoned) -> type[Zoned]:
    """Add to `base` each of the record's fields that it lacks."""
    defaults = {f.name: f.default for f in fields(record) if f.default is not MISSING}
    added: dict[str, Any] = {
        field.name: (
            _type_in_a_line(field),
            defaults.get(field.name, None if field.optional else ...),
        )
        for field in fields_of(record)
        if field.name not in (*base.model_fields, *LOCAL_FIELDS)
    }
    return create_model(record.__name__, __base__=base, **added)


_MEMORY = _model(Memory, MemoryLine)
_LINKS: dict[type, type[Zoned]] = {
    record: _model(record, _Classable if record is Passage else Zoned)
    for record in (Conflict, Consolidation, Fix, Proposal, Source, Document, Passage, Checkout)
}

MODELS: dict[str | None, type[Zoned]] = {  # by a line's `record`
    None: NewMemory,
    "memory": _MEMORY,
    "triple": TripleLine,
    **{record.__name__.lower(): model for record, model in _LINKS.items()},
}


def read_link(call: Call, record: type[Linked], untrusted: Json) -> Linked:
    """Return the record as the line gives it. Its texts are not yet redacted."""
    given = parse(_LINKS[record], untrusted, "field").model_dump(exclude={"zone", "class_chosen"})
    return record(**_with_times(call, record, given))


def read_memory(call: Call, untrusted: Json) -> tuple[MemoryLine, Json]:
    """Return the line as a request to remember, and the fields that only a stored memory has."""
    line: Any = parse(_MEMORY, untrusted, "field")
    history = line.model_dump(exclude=set(MemoryLine.model_fields))
    return line, _with_times(call, Memory, history)


def _with_times(call: Call, record: type, given: Json) -> Json:
    times = (name for name in names_with(record, TIME) if given.get(name) is not None)
    return given | {name: call.start_of(name, given[name]) for name in times}
