"""Opening, changing and copying the DuckDB file. One thread at a time."""

import base64
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import duckdb
from numpy.typing import NDArray

from yantrik.memory.model.change import Change
from yantrik.memory.model.fields import MUTABLE, names_with
from yantrik.memory.model.records import Derivation, Link, Memory, Passage
from yantrik.memory.storage.store import migration, schema, swap
from yantrik.memory.storage.store.connections import (
    READ_ONLY,
    attach,
    connect,
    copy_memories,
    empty_cache,
    select,
)
from yantrik.memory.storage.store.errors import Behind, NewerFormat, StoreError, explained

Row = dict[str, Any]
Columns = dict[str, NDArray[Any]]

_TABLES: dict[type, str] = {Memory: "memories", **schema.LINK_TABLES}
# A lone insert leaves `meta` alone, which is quicker; its row counts as the change.
_CHANGES = "SELECT changes + (SELECT count(*) FROM memories WHERE seq > counted_through) FROM meta"
_LAST_SEQ = (
    "SELECT greatest((SELECT max(seq) FROM memories), checked_through, counted_through) FROM meta"
)
_SCAN_ROWS = 8192
_EMPTY_CACHE_EVERY_ROWS = 1024


class Store:
    def __init__(self, path: Path, acknowledged: int = 0) -> None:
        """Raises Behind, and touches nothing, if it holds fewer changes than were acknowledged."""
        self.path = path
        with explained(f"open {path}", reads=True):
            swap.finish(path)
            if not path.exists():
                _create(path)
            if _inspect(path, acknowledged) < schema.FORMAT:
                migration.migrate(path)
            self._db = connect(path)
            # Open for as long as the store: closing any descriptor would drop DuckDB's file lock.
            self.bytes = path.open("rb", buffering=0)
            with self.untouched_on_failure():
                self._types = {table: self._column_types(table) for table in _TABLES.values()}
                self.changes: int = self._value(_CHANGES)
                self.last_seq: int = self._value(_LAST_SEQ)
                self.checked_through: int = self._value("SELECT checked_through FROM meta")

    @contextmanager
    def untouched_on_failure(self) -> Iterator[None]:
        """If the block raises, close without a checkpoint, which would write to a damaged file."""
        try:
            yield
        except Exception:
            with suppress(StoreError):  # after a fatal error DuckDB writes nothing anyway
                self.hold_checkpoints()
            self.close()
            raise

    def close(self) -> None:
        self._db.close()
        self.bytes.close()

    def hold_checkpoints(self) -> None:
        """Keep all later changes in the write-ahead log, even on closing.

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
        """Yield every memory as columns, in the order written, a few thousand at a time."""
        query = "SELECT * EXCLUDE (origin, counter) FROM memories WHERE seq > ? AND seq <= ?"
        with explained(f"read {self.path}", reads=True):
            for after in range(0, self.last_seq, _SCAN_ROWS):
                columns: Any = self._db.execute(query, [after, after + _SCAN_ROWS]).fetchnumpy()
                empty_cache(self._db)
                if len(columns["seq"]):
                    yield columns

    def memories(self) -> Iterator[Memory]:
        """Read every memory and passage without building an index."""
        with explained(f"read {self.path}", reads=True):
            for after in range(0, self.last_seq, _SCAN_ROWS):
                source = f"memories WHERE seq > {after} AND seq <= {after + _SCAN_ROWS}"
                yield from select(self._db, Memory, f"{source} AND document IS NULL")
                yield from select(self._db, Passage, f"{source} AND document IS NOT NULL")
                empty_cache(self._db)

    def links(self) -> Iterator[Link | Derivation]:
        with explained(f"read {self.path}", reads=True):
            for record, table in schema.LINK_TABLES.items():
                yield from select(self._db, record, table)

    def apply(self, change: Change, origin: str | None = None) -> range:
        """Commit all of a change or none of it, and return the seqs of the added memories.

        The rows that it writes are stamped with `origin` and the new count of changes.
        """
        seqs = range(self.last_seq + 1, self.last_seq + 1 + len(change.added))
        # Taken even if the commit fails: it may have reached the disk all the same.
        self.last_seq += len(seqs)
        # The usual change is one INSERT, which is atomic by itself and much quicker so.
        lone = change == Change(added=change.added)
        changes = self.changes + max(len(seqs), 1)
        checked = change.checked_through or self.checked_through
        stamp = {"origin": origin, "counter": changes} if origin else {}
        with explained("save"), nullcontext() if lone else self._transaction():
            if not lone:  # first, since a memory may come back redacted
                self._replace_links(change, stamp)
            added = zip(seqs, change.added, strict=True)
            rows = ({"seq": s} | schema.NO_PASSAGE | vars(m) | vars(d) for s, (m, d) in added)
            self._insert("memories", [row | stamp for row in rows])
            if not lone:
                self._update_memories(change, stamp)
                self._db.execute(
                    "UPDATE meta SET checked_through = ?, changes = ?, counted_through = ?",
                    [checked, changes, self.last_seq],
                )
        self.checked_through, self.changes = checked, changes
        if change.embedded or any(seq % _EMPTY_CACHE_EVERY_ROWS == 0 for seq in seqs):
            empty_cache(self._db)
        return seqs

    def copy_to(self, path: Path) -> None:
        """Write a fresh, compact copy, which appears whole or not at all."""
        with explained(f"write {path}"), swap.drafted(path) as draft:
            attach(self._db, draft, "copy")
            try:
                self._db.execute("COPY FROM DATABASE store TO copy (SCHEMA)")
                copy_memories(self._db)
                for table in ("meta", *schema.LINK_TABLES.values()):
                    self._db.execute(f"INSERT INTO copy.{table} SELECT * FROM store.{table}")
                self._db.execute("CHECKPOINT copy")
            finally:
                self._db.execute("DETACH copy")
                empty_cache(self._db)

    def _replace_links(self, change: Change, stamp: Row) -> None:
        """Delete what the change removes or saves again, then insert the saved links."""
        self._delete(Derivation, change.underived)
        links: list[Link | Derivation] = [*change.saved, *change.derivations]
        for record, table in _TABLES.items():
            saved = {link.id: vars(link) | stamp for link in links if type(link) is record}
            gone = [item.id for item in change.removed if isinstance(item, record)]
            self._delete(record, [*saved, *gone])
            self._insert(table, list(saved.values()))

    def _update_memories(self, change: Change, stamp: Row) -> None:
        for record in (Memory, Passage):
            mutable = ("id", *names_with(record, MUTABLE))
            updated = (vars(memory) for memory in change.updated if type(memory) is record)
            self._update([{name: row[name] for name in mutable} | stamp for row in updated])
        self._update([{"id": m.id, "uses": m.uses, "used_at": m.used_at} for m in change.used])
        self._update([{"id": id_} | vars(data) for id_, data in change.embedded.items()])
        self._update([{"id": id_, "terms": terms} for id_, terms in change.terms.items()])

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
            names = [name for name in rows[0] if any(row[name] is not None for row in rows)]
            rows = [{name: row[name] for name in names} for row in rows]
            source = self._from_json(table, names)
            self._db.execute(f"INSERT INTO {table} BY NAME {source}", [_to_json(rows)])

    def _update(self, rows: Sequence[Row]) -> None:
        if rows:
            source = self._from_json("memories", list(rows[0]))
            settings = ", ".join(f'"{name}" = given."{name}"' for name in rows[0] if name != "id")
            matched = f"FROM ({source}) given WHERE memories.id = given.id"
            self._db.execute(f"UPDATE memories SET {settings} {matched}", [_to_json(rows)])

    def _delete(self, record: type, ids: list[str]) -> None:
        if ids:
            table, key = _TABLES[record], "parent" if record is Derivation else "id"
            wanted = """SELECT unnest(from_json(?, '["VARCHAR"]'))"""
            self._db.execute(f"DELETE FROM {table} WHERE {key} IN ({wanted})", [json.dumps(ids)])

    def _from_json(self, table: str, names: list[str]) -> str:
        """Return a query over rows passed as one JSON value, which is quicker than binding each."""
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


def read_through(path: Path) -> None:
    """Read every row, which makes DuckDB check each block. An old format is not migrated."""
    with explained(f"read {path}", reads=True):
        _inspect(path, 0)
        with connect(path, READ_ONLY) as db:
            for (table,) in db.execute("SHOW TABLES").fetchall():
                db.execute(f'SELECT max(hash(COLUMNS(*))) FROM "{table}"').fetchall()


def _create(path: Path) -> None:
    # Built aside, because a crash soon after DDL can break the replay of the log.
    with swap.drafted(path) as draft, connect(draft) as db:
        db.execute(f"{schema.CREATE} CHECKPOINT")


def _inspect(path: Path, acknowledged: int) -> int:
    """Return the file's format. It is opened read-only, so a refused store is left untouched."""
    with connect(path, READ_ONLY) as db:
        found: int = db.execute("SELECT format FROM meta").fetchall()[0][0]
        if found > schema.FORMAT:
            raise NewerFormat(
                f"{path} has format {found}, and this Yantrik reads format {schema.FORMAT}. "
                "Upgrade Yantrik to open it; the file is unchanged."
            )
        if found < migration.OLDEST_FORMAT:
            raise StoreError(
                f"{path} has format {found}, which no release of Yantrik wrote. "
                "Move it away to start afresh; the file is unchanged."
            )
        if (changes := db.execute(_CHANGES).fetchall()[0][0]) < acknowledged:
            raise Behind(acknowledged - changes)
    return found


def _to_json(rows: Sequence[Row]) -> str:
    return json.dumps(rows, default=lambda blob: base64.b64encode(blob).decode())
