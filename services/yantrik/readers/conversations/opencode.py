"""OpenCode's database. Version 1 has a row for each part of a message, version 2 for the whole."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from yantrik.hooks import edits
from yantrik.readers.content import Unreadable
from yantrik.readers.conversations.log import HELD_CHARACTERS, Found, Log, own_words
from yantrik.readers.conversations.tools import file_edits, first
from yantrik.readers.conversations.values import (
    Record,
    integer,
    joined,
    moment,
    parsed,
    record,
    records,
    string,
    texts,
)
from yantrik.readers.items import Problem

MAGIC = b"SQLite format 3\0"
MAX_IN_MEMORY = 256 << 20

_TABLE = re.compile(rb"CREATE TABLE [`\"]?(\w+)")
_DAMAGED = "This OpenCode database is damaged or in use. Close OpenCode and try again."
_UNSEEN = "The newest messages are in a -wal file without its -shm file. Start OpenCode once."

# A message's id, its fields and its parts.
_Message = tuple[str, Record, list[Record]]


def matches(name: str, head: bytes) -> bool:
    """The name counts too, since the schema of a new database may be only in its WAL."""
    tables = set(_TABLE.findall(head))
    has_messages = {b"session", b"message", b"part"} <= tables or b"session_message" in tables
    return (has_messages and b"time_created" in head) or bool(re.fullmatch(r"opencode.*\.db", name))


def read(stream: BinaryIO, path: Path | None) -> Iterator[Found]:
    started = False
    try:
        with closing(_open(path.resolve()) if path else _load(stream)) as database:
            database.text_factory = lambda raw: raw.decode(errors="replace")
            database.row_factory = sqlite3.Row
            if path and _has(path.resolve(), "-wal") and not _has(path.resolve(), "-shm"):
                yield Problem(1, _UNSEEN)
            for event in _events(database):
                started = True
                yield event
    except sqlite3.Error:
        if not started:
            raise Unreadable(_DAMAGED) from None
        yield Problem(1, _DAMAGED)


def _has(path: Path, suffix: str) -> bool:
    file = path.with_name(path.name + suffix)
    return file.is_file() and file.stat().st_size > 0


def _open(path: Path) -> sqlite3.Connection:
    """With mode=ro alone, SQLite would create the -wal and -shm files, and write to the latter."""
    option = "readonly_shm" if _has(path, "-wal") and _has(path, "-shm") else "immutable"
    return sqlite3.connect(f"{path.as_uri()}?mode=ro&{option}=1", uri=True)


def _load(stream: BinaryIO) -> sqlite3.Connection:
    data = bytearray(stream.read(MAX_IN_MEMORY + 1))
    if len(data) > MAX_IN_MEMORY:
        raise Unreadable(f"This database is over {MAX_IN_MEMORY >> 20} MiB. Unpack it first.")
    data[18:20] = b"\1\1"  # the header's mark for "no WAL", which a database in memory cannot have
    database = sqlite3.connect(":memory:")
    database.deserialize(data)
    return database


def _events(database: sqlite3.Connection) -> Iterator[Found]:
    names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    tables = {row["name"] for row in names}
    sessions = dict[str, tuple[Record, bool]]()
    for table in filter(
        tables.__contains__, ("session", "session_v2")
    ):  # a migrated one is in both
        for row in database.execute(f"SELECT * FROM {table} ORDER BY time_created, id").fetchall():
            sessions[string(row["id"])] = dict(row), table == "session" and "part" in tables
    if not tables & {"session", "session_v2"}:
        raise Unreadable("This database has no OpenCode sessions. Add OpenCode's own opencode.db.")
    for name, (session, has_parts) in sessions.items():
        if not session.get("parent_id"):  # else it is a subagent's
            yield from _session(session, (_in_parts if has_parts else _whole)(database, name))


def _in_parts(database: sqlite3.Connection, session: str) -> Iterator[_Message]:
    query = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    for name, data in database.execute(query, [session]):
        parts = database.execute("SELECT data FROM part WHERE message_id = ? ORDER BY id", [name])
        yield string(name), parsed(data), [parsed(part["data"]) for part in parts]


def _whole(database: sqlite3.Connection, session: str) -> Iterator[_Message]:
    query = "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq"
    for name, role, data in database.execute(query, [session]):
        message = parsed(data)
        parts = records(message.get("content")) or [{"text": message.get("text")}]
        yield string(name), message | {"role": role}, parts


def _session(session: Record, messages: Iterator[_Message]) -> Iterator[Found]:
    log = Log(first(session, "id"), first(session, "directory"), first(session, "title"))
    undone = parsed(session.get("revert")).get("messageID")
    is_fork = session.get("fork_session_id") or "(fork #" in log.title
    forked = moment(session.get("time_created")) if is_fork else None
    for ref, message, parts in messages:
        if ref == undone:
            break
        log.at = moment(record(message, "time").get("created"))
        if forked and log.at and log.at < forked:  # copied from the parent
            continue
        said = texts([part for part in parts if not (part.get("synthetic") or part.get("ignored"))])
        if message.get("role") == "user":
            log.say("user", own_words(said), ref)
        elif message.get("role") == "assistant" and not message.get("summary"):
            log.reply("\n\n".join(said), ref)
            for part in parts:
                _tool(log, part)
        yield from log.release(HELD_CHARACTERS)
    yield from log.release()


def _tool(log: Log, part: Record) -> None:
    call, name, state = (
        first(part, "callID", "id"),
        first(part, "tool", "name"),
        record(part, "state"),
    )
    given, details = record(state, "input"), record(state, "metadata")
    completed = state.get("status") == "completed"
    if name in ("bash", "shell"):
        log.start_command(call, first(given, "command"), first(given, "workdir"))
        output = first(state, "output") or joined(records(state.get("content"))[:1])
        finished = completed and not details.get("timeout")
        log.end_command(call, integer(details.get("exit")) if finished else None, output)
    elif completed and name in ("edit", "multiedit", "write", "patch", "apply_patch"):
        patch = first(given, "patchText")
        log.start_edits(call, edits.of_patch(patch) if patch else file_edits(given))
        log.confirm_edits(call)
