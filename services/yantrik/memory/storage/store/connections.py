"""Connecting to a DuckDB file, and reading records from it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from yantrik.memory.model.fields import fields_of
from yantrik.memory.storage.store import schema

Connection = duckdb.DuckDBPyConnection
Stored = TypeVar("Stored")

READ_ONLY = "TYPE duckdb, READ_ONLY"
WORKING_MEMORY = "2GB"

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


def select(db: Connection, record: type[Stored], source: str) -> Iterator[Stored]:
    """Read records of one class. `source` is the SQL that follows FROM."""
    names = [field.name for field in fields_of(record)]
    rows = db.execute(f"SELECT {schema.columns_of(record)} FROM {source}").fetchall()
    return (record(**dict(zip(names, row, strict=True))) for row in rows)
