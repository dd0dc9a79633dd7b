"""import and export."""

import json
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from yantrik import readers
from yantrik.cli.connection import LONG_WAIT, connect, memory, scope_options
from yantrik.cli.tables import progress
from yantrik.errors import Exit
from yantrik.host.outputs import private_output, starts_with
from yantrik.host.projects import project_of
from yantrik.host.zones import local_zone_name
from yantrik.readers import Item, Problem
from yantrik.redaction.advice import TO_THE_VAULT
from yantrik.surface.client import Client
from yantrik.surface.wire import MAX_REQUEST_BYTES, Json
from yantrik.terminal.output import counted, json_option, print_json, print_result, warn

_BATCH_RECORDS = 32  # small, so that other writers wait only briefly
_BATCH_BYTES = MAX_REQUEST_BYTES - 4096
_LINKS = ("memory_id", "a", "b", "successor")
_MAX_LISTED = 1000


class Importer:
    """Sends records in batches and keeps the tally."""

    def __init__(self, client: Client, defaults: Json) -> None:
        self.counts: Counter[str] = Counter(stored=0, duplicate=0, rejected=0, error=0, redacted=0)
        self.problems: list[Json] = []
        self._client = client
        self._defaults = {name: value for name, value in defaults.items() if value is not None}
        self._batch: list[Item] = []
        self._bytes = 0
        self._known_as: dict[str, str] = {}  # exported ids whose text is here under another id

    def add(self, item: Item | Problem) -> None:
        if isinstance(item, Problem):
            self._note(item.line, "rejected" if item.on_purpose else "error", item.message)
            return
        size = len(json.dumps(item.record | self._defaults)) + 2
        if size > _BATCH_BYTES:
            self._note(item.line, "error", "It is too large. Split it into texts of under 64 KiB.")
            return
        kind = item.record.get("record")
        other_kind = self._batch and self._batch[0].record.get("record") != kind
        if other_kind or len(self._batch) == _BATCH_RECORDS or self._bytes + size > _BATCH_BYTES:
            self.flush()
        self._batch.append(item)
        self._bytes += size

    def flush(self) -> None:
        batch, self._batch, self._bytes = self._batch, [], 0
        records = [self._prepared(item.record) for item in batch]
        reply = self._client.act("import_records", records=records, zone=local_zone_name())
        for item, result in zip(batch, reply["outcomes"], strict=True):
            if result["outcome"] != "header":
                self._note(item.line, result["outcome"], result["reason"])
            self.counts["redacted"] += bool(result.get("redacted"))
            if result["outcome"] == "duplicate" and item.record.get("record") == "memory":
                self._known_as[str(item.record["id"])] = result["id"]

    def _prepared(self, record: Json) -> Json:
        if "record" not in record:
            record = self._defaults | {k: v for k, v in record.items() if v is not None}
            if isinstance(project := record.get("project"), str) and project.isprintable():
                record["project"] = project and project_of(project)
            return record
        if record["record"] == "triple" and "namespace" in self._defaults:
            record = {"namespace": self._defaults["namespace"]} | record
        return record | {
            k: self._known_as.get(str(record[k]), record[k]) for k in _LINKS if k in record
        }

    def _note(self, line: int, outcome: str, reason: str) -> None:
        self.counts[outcome] += 1
        if outcome in ("error", "rejected") and len(self.problems) < _MAX_LISTED:
            self.problems.append({"line": line, "outcome": outcome, "reason": reason})


@click.command("import")
@click.argument(
    "file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
)
@click.option("--format", "format_", type=click.Choice(readers.FORMATS), help="Default: detect.")
@scope_options
@json_option
def import_(file: Path, format_: str | None, as_json: bool, **defaults: Any) -> None:
    """Bring in notes or another memory's export. Safe to run again.

    It reads Yantrik's JSONL, Markdown notes, a mem0 export, and the reference MCP memory
    server's file. Bad lines are named and the rest goes in. Give - to read standard input.
    """
    file = Path("/dev/stdin") if file == Path("-") else file
    with connect("memory", LONG_WAIT) as client, progress() as bar:
        # An undated record gets the file's time, so that it does not pass for new.
        saved = datetime.fromtimestamp(min(file.stat().st_mtime, time.time()), UTC)
        importer = Importer(client, defaults | {"at": saved.isoformat()})
        task = bar.add_task("Importing, line", total=_count_lines(file))
        for item in readers.read(file, format_):
            importer.add(item)
            bar.update(task, completed=item.line)
        importer.flush()
    counts, problems = importer.counts, sorted(importer.problems, key=lambda p: p["line"])
    for problem in problems:
        warn(f"{file}, line {problem['line']}: {problem['reason']}")
    if as_json:
        print_json({**counts, "problems": problems})
    else:
        click.echo(
            f"Stored {counts['stored']:,}, already known {counts['duplicate']:,}, "
            f"kept out {counts['rejected']:,}, {counted(counts['error'], 'bad line')}."
        )
    if counts["redacted"]:
        held = counted(counts["redacted"], "note")
        warn(f"{held} held a secret, which was redacted. {file} is unchanged. {TO_THE_VAULT}")
    if counts["error"]:
        sys.exit(Exit.FAILED)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True), default="-")
@json_option
def export(file: str, as_json: bool) -> None:
    """Write everything as JSONL, to FILE or standard output."""
    if file == "-" and as_json:
        print_json({"records": list(_records()), "next": None})
    elif file == "-":
        sys.stdout.buffer.writelines(_lines(_records()))
    else:
        written = -1  # the header is no record
        with private_output(Path(file), "an export", _is_an_export) as output:
            for line in _lines(_records()):
                output.write(line)
                written += 1
        said = f"Wrote {counted(written, 'record')} to {file}. Forgetting cannot reach it."
        print_result({"file": file, "exported": written}, as_json, said)


def _is_an_export(path: Path) -> bool:
    return starts_with(path, b'{"record": "header"')


def _records() -> Iterator[Json]:
    after: int | None = 0
    while after is not None:
        page = memory("export_records", after=after)
        yield from page["records"]
        after = page["next"]


def _lines(records: Iterable[Json]) -> Iterator[bytes]:
    return (json.dumps(record, ensure_ascii=False).encode() + b"\n" for record in records)


def _count_lines(file: Path) -> int | None:
    if not file.is_file():  # a pipe can be read only once
        return None
    with file.open("rb") as content:
        return sum(block.count(b"\n") for block in iter(lambda: content.read(1 << 20), b""))
