"""The roles of a record's fields.

Each field in records.py names its roles once. The store's columns, the index, redaction, export
and the way times are shown are all worked out from them.
"""

from dataclasses import dataclass
from enum import Flag, auto
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints


class Role(Flag):
    TEXT = auto()  # a caller's words, which are redacted and purged
    SIDE_TEXT = auto()  # such as a ref or a domain; tombstones are checked against it too
    LABEL = auto()  # its values repeat, so the index holds it as a number and can filter by it
    TIME = auto()  # seconds since the epoch, shown as ISO 8601
    ID = auto()  # the id of a record
    MUTABLE = auto()  # it can change after the memory is written


TEXT, LABEL, TIME, ID, MUTABLE = Role.TEXT, Role.LABEL, Role.TIME, Role.ID, Role.MUTABLE
SIDE_TEXT = Role.TEXT | Role.SIDE_TEXT


@dataclass(frozen=True)
class RecordField:
    name: str
    type: Any  # without None
    optional: bool
    roles: Role


_FIELDS: dict[type, tuple[RecordField, ...]] = {}
_NAMES: dict[tuple[type, Role], tuple[str, ...]] = {}


def fields_of(record: type) -> tuple[RecordField, ...]:
    if record not in _FIELDS:
        hints = get_type_hints(record, include_extras=True)
        _FIELDS[record] = tuple(_field(name, hint) for name, hint in hints.items())
    return _FIELDS[record]


def names_with(record: type, roles: Role) -> tuple[str, ...]:
    """Return the names of the record's fields that have all of these roles."""
    if (key := (record, roles)) not in _NAMES:
        _NAMES[key] = tuple(field.name for field in fields_of(record) if roles in field.roles)
    return _NAMES[key]


def _field(name: str, hint: Any) -> RecordField:
    kind, roles = get_args(hint) if get_origin(hint) is Annotated else (hint, Role(0))
    choices = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    return RecordField(name, choices[0], NoneType in choices, roles)
