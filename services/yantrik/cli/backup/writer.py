"""Gathering a backup file's parts from the services."""

import base64
import json
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from yantrik.archive import layout, own_files
from yantrik.archive.layout import Member
from yantrik.cli.connection import LONG_WAIT, ask, memory
from yantrik.errors import YantrikError
from yantrik.host.paths import locate
from yantrik.surface.wire import Json, Refusal

SERVICES = {"vault": "vault", "brain": "brain", "minds": "grants"}  # by part
OPTIONAL = (*SERVICES, "files")

_STORE_TABLES = {
    *("meta", "memories", "derivations", "triples"),
    *("conflicts", "proposals", "fixes", "consolidations"),
    *("sources", "documents", "checkouts", "decisions"),
}


def is_backup(path: Path) -> bool:
    """Return whether the file is our backup archive, or a bare store as earlier releases wrote."""
    return layout.is_archive(path) or _is_copy_of_a_store(path)


def write(output: BinaryIO, without: Collection[str], passphrase: str | None, daily: bool) -> Json:
    """Write a backup file. Return the managed backup made for it, and the parts that it holds."""
    memory("list_backups")  # the brain needs the memory too, so name that outage first
    found = {part: _members(part) for part in OPTIONAL if part not in without}
    made = memory("backup", LONG_WAIT, scheduled=daily)
    # After the store, so that the logs know of everything in it.
    logs = Member.of(layout.LOGS, json.dumps(memory("backup_logs")).encode())
    store = Member(layout.STORE, made["bytes"], _download(made["name"], made["bytes"]))
    layout.write(output, chain(*found.values(), [logs, store]), passphrase)
    return made | {"holds": ["memory", *(part for part in found if found[part])]}


def _members(part: str) -> list[Member]:
    if part == "files":
        return [Member.of(layout.CONFIG + name, text) for name, text in own_files.gather().items()]
    if not locate().has_run(SERVICES[part]):
        return []
    try:
        answer = ask(SERVICES[part], "backup")
    except YantrikError as error:
        error.args = (f"{error}\nNo backup was written. To leave this part out: --without {part}",)
        raise
    if part == "vault":
        return [Member.of(layout.VAULT, base64.b64decode(answer["data"]))] if answer["data"] else []
    if part == "brain":
        return [Member.of(layout.BRAIN, answer["state"].encode())]
    return [Member.of(layout.MINDS, json.dumps(answer).encode())]


def _download(name: str, size: int) -> Iterator[bytes]:
    offset, versions = 0, set()
    while (part := memory("download_backup", name=name, offset=offset))["data"]:
        yield (chunk := base64.b64decode(part["data"]))
        offset += len(chunk)
        versions.add(part["version"])
    if versions != {part["version"]} or offset != size:
        raise Refusal("A purge rewrote the backup while it was copied. Run this again.")


def _is_copy_of_a_store(path: Path) -> bool:
    """Recognise a copied store. A live one has the same tables, but a watermark file beside it."""
    import duckdb

    beside = (path.with_suffix(".watermark"), path.with_name(f"{path.name}.wal"))
    with path.open("rb") as file:
        if file.read(12)[8:] != b"DUCK" or any(map(Path.exists, beside)):
            return False
    try:
        with duckdb.connect(path, read_only=True) as db:
            rows = db.execute("SHOW ALL TABLES").fetchall()
    except duckdb.Error:
        return False
    columns = {name: set(names) for _, _, name, names, *_ in rows}
    is_ours = {"format", "checked_through"} <= columns.get("meta", set()) and "memories" in columns
    return is_ours and len(rows) == len(columns) and columns.keys() <= _STORE_TABLES
