"""The store's tables, made from the classes in model/records.py.

There are no keys or indexes: with one, DuckDB never reclaims space. Text is left uncompressed, so
that a search of the file's bytes shows whether a text is there.
"""

from typing import get_args

from yantrik.memory.model.fields import RecordField, fields_of
from yantrik.memory.model.records import (
    Checkout,
    Conflict,
    Consolidation,
    Decision,
    Derivation,
    Document,
    Fix,
    Memory,
    Passage,
    Proposal,
    SearchData,
    Source,
    Triple,
)

FORMAT = 5  # raise it with any change to a table, or to how terms and vectors are encoded

# Small row groups keep a checkpoint from rewriting tens of megabytes of vectors.
FILE_OPTIONS = "STORAGE_VERSION 'v1.4.0', ROW_GROUP_SIZE 4096"

LINK_TABLES: dict[type, str] = {
    Triple: "triples",
    Conflict: "conflicts",
    Proposal: "proposals",
    Decision: "decisions",
    Fix: "fixes",
    Consolidation: "consolidations",
    Derivation: "derivations",
    Source: "sources",
    Document: "documents",
    Checkout: "checkouts",
}
# The columns of `memories` that are null unless the row is a passage.
PASSAGE_FIELDS = fields_of(Passage)[len(fields_of(Memory)) :]
NO_PASSAGE = dict.fromkeys(field.name for field in PASSAGE_FIELDS)

_TYPES = {
    str: "VARCHAR USING COMPRESSION uncompressed",
    bytes: "BLOB USING COMPRESSION uncompressed",
    float: "DOUBLE",
    int: "BIGINT",
    bool: "BOOLEAN",
}


def columns_of(record: type) -> str:
    return ", ".join(f'"{field.name}"' for field in fields_of(record))


def _column(field: RecordField) -> str:
    is_choice = bool(get_args(field.type))  # a Literal, which holds none of a caller's words
    kind = "VARCHAR" if is_choice else _TYPES[field.type]
    may_be_null = field.optional or any(field is other for other in PASSAGE_FIELDS)
    return f'"{field.name}" {kind}' + ("" if may_be_null else " NOT NULL")


def _columns(*records: type) -> str:
    """Return the column definitions, with `origin` and `counter` last. See watermark.py."""
    own = (_column(field) for record in records for field in fields_of(record))
    return ", ".join([*own, "origin VARCHAR", "counter BIGINT"])


CREATE = f"""
CREATE TABLE meta (
    format INTEGER NOT NULL, checked_through BIGINT NOT NULL, changes BIGINT, counted_through BIGINT
);
INSERT INTO meta VALUES ({FORMAT}, 0, 0, 0);
CREATE TABLE memories (seq BIGINT NOT NULL, {_columns(Passage, SearchData)});
""" + "".join(f"CREATE TABLE {name} ({_columns(record)});" for record, name in LINK_TABLES.items())
