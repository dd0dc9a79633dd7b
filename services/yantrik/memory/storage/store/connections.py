"""Connecting to a DuckDB file, and reading records from it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from yantrik.memory.model.fields import fields_of
from yantrik.memory.storage.store import schema

Connection = duckdb.DuckDBPyConnection
Stored = TypeVar("Stored")

READ_ONLY = "TYPE duckdb, READ_ONLY"
# DuckDB's one limit bounds both its work and its cache. Reads never use that cache, so the limit
# is high, and is lowered for a moment now and then to empty it.
WORKING_MEMORY, _IDLE_MEMORY = "2GB", "24MB"

_COPIED_ROWS = 16_384
_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "memory_limit": WORKING_MEMORY,
    "temp_directory": "",  # spilling would leave copies of text
    "threads": 2,
}


def connect(path: Path, options: str = schema.FILE_OPTIONS) -> Connection:
    """Open a file as the database `store`."""
    db = duckdb.connect(config=_CONFIG)
    try:
        attach(db, path, "store", options)
        db.execute("USE store")
    except duckdb.Error:
        db.close()
        raise
    return db


def attach(db: Connection, path: Path, name: str, options: str = schema.FILE_OPTIONS) -> None:
    quoted = str(path).replace("'", "''")
    db.execute(f"ATTACH '{quoted}' AS {name} ({options})")


def empty_cache(db: Connection) -> None:
    with suppress(duckdb.OutOfMemoryException):  # what is not yet checkpointed has to stay
        db.execute(f"SET memory_limit = '{_IDLE_MEMORY}'")
    db.execute(f"SET memory_limit = '{WORKING_MEMORY}'")


def copy_memories(db: Connection) -> None:
    """Copy the table `memories` from `store` to `copy`, in slices, which bounds the RAM used."""
    [(last,)] = db.execute("SELECT coalesce(max(seq), 0) FROM store.memories").fetchall()
    for after in range(0, last, _COPIED_ROWS):
        rows = f"store.memories WHERE seq > {after} AND seq <= {after + _COPIED_ROWS}"
        db.execute(f"INSERT INTO copy.memories BY NAME SELECT * FROM {rows}; CHECKPOINT copy")
        empty_cache(db)


def select(db: Connection, record: type[Stored], source: str) -> Iterator[Stored]:
    """Read records of one class. `source` is the SQL that follows FROM."""
    names = [field.name for field in fields_of(record)]
    rows = db.execute(f"SELECT {schema.columns_of(record)} FROM {source}").fetchall()
    return (record(**dict(zip(names, row, strict=True))) for row in rows)
