"""Reading a line that another program wrote: with fields of its own, and numbers in quotes."""

from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from yantrik.memory.ingest.inputs import as_label
from yantrik.memory.transfer.lines import MODELS
from yantrik.surface.wire import Json

_MAX_NAMED = 20
_LONGEST_NAME = 40
_SCALARS = (float, int, bool, float | None, int | None, bool | None)


def tidied(untrusted: Json, ignored: set[str]) -> Json:
    """Return the line as its model takes it. The names of unknown fields are added to `ignored`."""
    sort = untrusted.get("record")
    if not isinstance(sort, str | None) or sort not in MODELS:
        return untrusted
    known, line = MODELS[sort].model_fields, dict[str, Any]()
    for name, value in untrusted.items():
        if name in known:
            line[name] = _unquoted(known[name].annotation, value)
        elif name == "record":
            line[name] = value
        elif len(ignored) < _MAX_NAMED:
            ignored.add((as_label(name) or '""')[:_LONGEST_NAME])
    return line


def _unquoted(kind: Any, value: object) -> object:
    if kind in _SCALARS and isinstance(value, str):
        if value == "":  # an empty cell of a table
            return None
        with suppress(ValidationError):  # the model then says what is wrong with it
            return _reader(kind).validate_python(value)
    return value


@cache
def _reader(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
