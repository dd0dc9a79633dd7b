"""Opening, changing and copying the DuckDB file. One thread at a time."""

import base64
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import duckdb
from numpy.typing import NDArray

from yantrik.host.files import move_into_place
from yantrik.memory.model.records import (
    Change,
    Conflict,
    Consolidation,
    Fix,
    Link,
    Memory,
    Proposal,
    Triple,
)
from yantrik.memory.storage.store import schema, swap
from yantrik.memory.storage.store.errors import Behind, NewerFormat, StoreError, explained

Row = dict[str, Any]
Columns = dict[str, NDArray[Any]]

_TABLES = {
    Memory: "memories",
    Triple: "triples",
    Conflict: "conflicts",
    Proposal: "proposals",
    Fix: "fixes",
    Consolidation: "consolidations",
}
_MUTABLE = (
    *("valid_until", "superseded_by", "superseded_at", "restated_at"),
    *("confirmed_at", "salt", "used_at", "uses", "project"),
    *("importance", "sensitivity", "provisional", "metadata"),
)
# A lone insert leaves `meta` alone, which is quicker; its row counts as the change.
_CHANGES = "SELECT changes + (SELECT count(*) FROM memories WHERE seq > counted_through) FROM meta"
_LAST_SEQ = (
    "SELECT greatest((SELECT max(seq) FROM memories), checked_through, counted_through) FROM meta"
)
_SCAN_ROWS = 8192
# DuckDB's one limit bounds both its work and its cache. Reads never use that cache, so the limit
# is high, and is lowered for a moment now and then to empty it.
_WORKING_MEMORY, _IDLE_MEMORY = "2GB", "24MB"
_SHED_EVERY_ROWS = 1024
_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "memory_limit": _WORKING_MEMORY,
    "temp_directory": "",  # spilling would leave copies of text
    "threads": 2,
}


class Store:
    def __init__(self, path: Path, acknowledged: int = 0) -> None:
        """Raises Behind, and touches nothing, if it holds fewer changes than were acknowledged."""
        self.path = path
        with explained(f"open {path}", reads=True):
            swap.finish(path)
            if not path.exists():
                _create(path)
            if (found := _inspect(path, acknowledged)) < schema.FORMAT:
                _migrate(path, found)
            self._db = _attach(path, schema.FILE_OPTIONS)
            # Open for as long as the store: closing any descriptor would drop DuckDB's file lock.
            self.bytes = path.open("rb", buffering=0)
            with self.untouched_on_failure():
                self._types = {table: self._column_types(table) for table in _TABLES.values()}
                self.changes: int = self._value(_CHANGES)
                self.last_seq: int = self._value(_LAST_SEQ)
                self.checked_through: int = self._value("SELECT checked_through FROM meta")

    @contextmanager
    def untouched_on_failure(self) -> Iterator[None]:
        """Then it closes with no checkpoint, which would write into a damaged file."""
        try:
            yield
        except Exception:
            with suppress(StoreError):  # a poisoned instance writes nothing anyway
                self.hold_checkpoints()
            self.close()
            raise

    def close(self) -> None:
        self._db.close()
        self.bytes.close()

    def hold_checkpoints(self) -> None:
        """From now on changes stay in the write-ahead log, and closing leaves that as it is.

        A checkpoint would delete the log, and so put its blocks out of reach of an overwrite.
        """
        with explained(f"rewrite {self.path}"):
            self._db.execute(
                "PRAGMA disable_checkpoint_on_shutdown; SET wal_autocheckpoint = '1TB'"
            )

    def count(self) -> int:
        with explained(f"read {self.path}", reads=True):
            return int(self._value("SELECT count(*) FROM memories"))

    def scan(self) -> Iterator[Columns]:
        """Every memory in the order written, a few thousand at a time."""
        query = "SELECT * FROM memories WHERE seq > ? AND seq <= ?"  # they lie in order
        with explained(f"read {self.path}", reads=True):
            for after in range(0, self.last_seq, _SCAN_ROWS):
                columns: Any = self._db.execute(query, [after, after + _SCAN_ROWS]).fetchnumpy()
                self._shed_cache()
                if len(columns["seq"]):
                    yield columns

    def memories(self, wanted: Callable[[str], bool]) -> Iterator[Memory]:
        """Those whose id is wanted, without building an index."""
        names = [field.name for field in fields(Memory)]
        columns = ", ".join(f'"{name}"' for name in names)
        query = f"SELECT {columns} FROM memories WHERE seq > ? AND seq <= ?"
        with explained(f"read {self.path}", reads=True):
            for after in range(0, self.last_seq, _SCAN_ROWS):
                rows = self._db.execute(query, [after, after + _SCAN_ROWS]).fetchall()
                self._shed_cache()
                yield from (
                    Memory(**dict(zip(names, r, strict=True))) for r in rows if wanted(r[0])
                )

    def links(self) -> Iterator[Link]:
        with explained(f"read {self.path}", reads=True):
            for record in (Triple, Conflict, Proposal, Fix, Consolidation):
                table = _TABLES[record]
                for row in self._db.execute(f"SELECT * FROM {table}").fetchall():
                    yield record(**dict(zip(self._types[table], row, strict=True)))

    def apply(self, change: Change) -> range:
        """Commit all of a change or none of it. Returns the seqs of the added memories."""
        seqs = range(self.last_seq + 1, self.last_seq + 1 + len(change.added))
        # Taken even if the commit fails: it may have reached the disk all the same.
        self.last_seq += len(seqs)
        # The usual change is one INSERT, which is atomic by itself and much quicker so.
        lone = change == Change(added=change.added)
        changes = self.changes + max(len(seqs), 1)
        checked = change.checked_through or self.checked_through
        with explained("save"), nullcontext() if lone else self._transaction():
            for record, table in _TABLES.items():  # first, since a memory may come back redacted
                saved = [link for link in change.saved if isinstance(link, record)]
                gone = [item for item in change.removed if isinstance(item, record)]
                self._delete(table, [vars(item)["id"] for item in (*saved, *gone)])
                self._insert(table, [vars(link) for link in saved])
            added = zip(seqs, change.added, strict=True)
            self._insert("memories", [{"seq": s} | vars(m) | vars(d) for s, (m, d) in added])
            self._update([{k: vars(m)[k] for k in ("id", *_MUTABLE)} for m in change.updated])
            self._update([{"id": id_} | vars(d) for id_, d in change.rederived.items()])
            self._update([{"id": id_, "terms": terms} for id_, terms in change.terms.items()])
            if not lone:
                self._db.execute(
                    "UPDATE meta SET checked_through = ?, changes = ?, counted_through = ?",
                    [checked, changes, self.last_seq],
                )
        self.checked_through, self.changes = checked, changes
        if change.rederived or any(seq % _SHED_EVERY_ROWS == 0 for seq in seqs):
            self._shed_cache()
        return seqs

    def copy_to(self, path: Path) -> None:
        """Write a fresh, compact copy, which appears whole or not at all."""
        with explained(f"write {path}"), _drafted(path) as draft:
            self._db.execute(f"ATTACH {_literal(draft)} AS copy ({schema.FILE_OPTIONS})")
            try:
                self._db.execute("COPY FROM DATABASE store TO copy; CHECKPOINT copy")
            finally:
                self._db.execute("DETACH copy")
                self._shed_cache()

    def _shed_cache(self) -> None:
        with suppress(duckdb.OutOfMemoryException):  # what is not yet checkpointed has to stay
            self._db.execute(f"SET memory_limit = '{_IDLE_MEMORY}'")
        self._db.execute(f"SET memory_limit = '{_WORKING_MEMORY}'")

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.begin()
        try:
            yield
            self._db.commit()
        except BaseException:
            with suppress(duckdb.TransactionException):  # a failed commit has already ended it
                self._db.rollback()
            raise

    def _insert(self, table: str, rows: Sequence[Row]) -> None:
        if len(rows) == 1:  # the usual case, and quicker to plan this way
            given = {f'"{name}"': value for name, value in rows[0].items() if value is not None}
            target = f"{table} ({', '.join(given)}) VALUES ({', '.join('?' * len(given))})"
            self._db.execute(f"INSERT INTO {target}", list(given.values()))
        elif rows:
            source = self._from_json(table, list(self._types[table]))
            self._db.execute(f"INSERT INTO {table} {source}", [_to_json(rows)])

    def _update(self, rows: Sequence[Row]) -> None:
        if rows:
            source = self._from_json("memories", list(rows[0]))
            settings = ", ".join(f'"{name}" = given."{name}"' for name in rows[0] if name != "id")
            matched = f"FROM ({source}) given WHERE memories.id = given.id"
            self._db.execute(f"UPDATE memories SET {settings} {matched}", [_to_json(rows)])

    def _delete(self, table: str, ids: list[str]) -> None:
        if ids:
            wanted = """SELECT unnest(from_json(?, '["VARCHAR"]'))"""
            self._db.execute(f"DELETE FROM {table} WHERE id IN ({wanted})", [json.dumps(ids)])

    def _from_json(self, table: str, names: list[str]) -> str:
        """A query over rows passed as one JSON value, which beats binding each field."""
        types = {name: self._types[table][name] for name in names}
        shape = json.dumps([{n: "VARCHAR" if t == "BLOB" else t for n, t in types.items()}])
        fields = [
            f'from_base64("{n}") "{n}"' if t == "BLOB" else f'"{n}"' for n, t in types.items()
        ]
        rows = f"SELECT unnest(from_json_strict(?, '{shape}'), recursive := true)"
        return f"SELECT {', '.join(fields)} FROM ({rows})"

    def _column_types(self, table: str) -> dict[str, str]:
        return {row[0]: row[1] for row in self._db.execute(f"DESCRIBE {table}").fetchall()}

    def _value(self, query: str) -> Any:
        return self._db.execute(query).fetchall()[0][0]


def _create(path: Path) -> None:
    # Built aside, because a crash soon after DDL can break the replay of the log.
    with _drafted(path) as draft, _attach(draft, schema.FILE_OPTIONS) as db:
        db.execute(f"{schema.CREATE} CHECKPOINT")


def _migrate(path: Path, found: int) -> None:
    """On a copy, so that a kill or a full disk leaves the old file whole."""
    with (
        _drafted(swap.successor_of(path)) as draft,
        _attach(path, "TYPE duckdb, READ_ONLY") as db,
    ):
        db.execute(f"ATTACH {_literal(draft)} AS copy ({schema.FILE_OPTIONS})")
        db.execute("COPY FROM DATABASE store TO copy; USE copy")
        db.execute(f"{schema.upgrade(found)} CHECKPOINT copy")
    swap.finish(path)
    swap.shred_retired(path.parent)


def _inspect(path: Path, acknowledged: int) -> int:
    """Its format. Read-only, so that a store we must refuse is left untouched."""
    with _attach(path, "TYPE duckdb, READ_ONLY") as db:
        found: int = db.execute("SELECT format FROM meta").fetchall()[0][0]
        changes: int = db.execute(_CHANGES).fetchall()[0][0] if found == schema.FORMAT else 0
    if found > schema.FORMAT:
        raise NewerFormat(
            f"{path} has format {found}, and this Yantrik reads format {schema.FORMAT}. "
            "Upgrade Yantrik to open it; the file is unchanged."
        )
    if found == schema.FORMAT and changes < acknowledged:
        raise Behind(acknowledged - changes)
    return found


def _attach(path: Path, options: str) -> duckdb.DuckDBPyConnection:
    db = duckdb.connect(config=_CONFIG)
    try:
        db.execute(f"ATTACH {_literal(path)} AS store ({options}); USE store")
    except duckdb.Error:
        db.close()
        raise
    return db


@contextmanager
def _drafted(path: Path) -> Iterator[Path]:
    draft = swap.draft_in(path.parent)
    swap.discard(draft)
    try:
        yield draft
        move_into_place(draft, path)
    finally:
        swap.discard(draft)


def _to_json(rows: Sequence[Row]) -> str:
    return json.dumps(rows, default=lambda blob: base64.b64encode(blob).decode())


def _literal(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"
