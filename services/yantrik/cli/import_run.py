"""One run of `yantrik import`: sending files to the memory service, and keeping the tally."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from yantrik import readers
from yantrik.host.projects import project_of
from yantrik.host.zones import local_zone_name
from yantrik.readers import Item, Problem
from yantrik.readers.source import file_id
from yantrik.surface.client import Client
from yantrik.surface.wire import MAX_REQUEST_BYTES, Json

_BATCH_RECORDS = 32  # small, so that other writers wait only briefly
_BATCH_BYTES = MAX_REQUEST_BYTES - 4096
_LINKS = ("memory_id", "a", "b", "successor")
_MAX_LISTED = 1000
# These are edited in place. A log or an export may be written anew with other records.
_FOLLOWED = ("markdown", "mcp-memory")


class Run:
    def __init__(self, client: Client, scope: Json, on_line: Callable[[int], None]) -> None:
        self.id: str | None = None  # until something is sent
        self.counts: Counter[str] = Counter(
            stored=0, duplicate=0, rejected=0, error=0, redacted=0, triples=0
        )
        self.problems: list[Json] = []
        self.ignored: set[str] = set()  # the names of unknown fields
        self.faulty: list[Path] = []  # edited files whose old notes stay, as they have bad lines
        self._client, self._on_line = client, on_line
        self._scope = {name: value for name, value in scope.items() if value is not None}
        self._file = Path()
        self._known_as: dict[str, str] = {}  # exported ids whose text is here under another id

    def add(self, file: Path, format_: str | None) -> None:
        self._file = file
        with readers.opened(file, format_) as (found, entries):
            # An undated record gets the file's time, so that it does not pass for new.
            saved = datetime.fromtimestamp(min(file.stat().st_mtime, time.time()), UTC).isoformat()
            if found in _FOLLOWED:
                self._add_notes(list(entries), saved, has_refs=found == "markdown")
            else:
                self._add_records(entries, self._scope | {"at": saved})

    def finish(self) -> Json:
        """Remove what the files no longer hold."""
        return self._act("finish_import")

    def note(self, file: Path, line: int | None, outcome: str, reason: str) -> None:
        if line is not None:
            self.counts[outcome] += 1
        if outcome in ("error", "rejected") and (line is None or len(self.problems) < _MAX_LISTED):
            problem = {"file": str(file), "line": line, "outcome": outcome, "reason": reason}
            self.problems.append(problem)

    def _add_notes(self, entries: list[Item | Problem], saved: str, *, has_refs: bool) -> None:
        file, errors = self._file, self.counts["error"]
        is_a_pipe = not file.is_file() or file.parent in map(Path, ("/dev", "/dev/fd"))
        opened = self._act(
            "open_import_file",
            file=None if is_a_pipe else file_id(file),
            name=file.name if has_refs else None,
            saved=saved,
            **self._scope,
        )
        batches = list(self._batches(entries, _as_note))
        for batch in batches if opened["compare"] else ():
            self._act("import_notes", notes=list(map(_as_note, batch)), step="compare")
        for batch in batches:
            reply = self._act("import_notes", notes=list(map(_as_note, batch)))
            self._count(batch, reply["outcomes"])
            self.counts["triples"] += reply["triples"]
        if self.counts["error"] == errors:
            self._act("import_notes", step="close")
        elif opened["compare"]:
            self.faulty.append(file)

    def _add_records(self, entries: Iterable[Item | Problem], defaults: Json) -> None:
        for batch in self._batches(entries, lambda item: item.record | defaults):
            records = [self._prepared(item.record, defaults) for item in batch]
            reply = self._act("import_records", records=records)
            self._count(batch, reply["outcomes"])
            self.ignored.update(reply["ignored"])
            for item, result in zip(batch, reply["outcomes"], strict=True):
                if result["outcome"] == "duplicate" and item.record.get("record") == "memory":
                    self._known_as[str(item.record["id"])] = result["id"]

    def _batches(
        self, entries: Iterable[Item | Problem], as_sent: Callable[[Item], Json]
    ) -> Iterator[list[Item]]:
        """Group the items, each group of one sort of record, and note the problems."""
        batch, total = list[Item](), 0
        for item in entries:
            if isinstance(item, Problem):
                outcome = "rejected" if item.on_purpose else "error"
                self.note(self._file, item.line, outcome, item.message)
                continue
            if (size := len(json.dumps(as_sent(item))) + 2) > _BATCH_BYTES:
                reason = "It is too large. Split it into texts of under 64 KiB."
                self.note(self._file, item.line, "error", reason)
                continue
            other_sort = batch and batch[0].record.get("record") != item.record.get("record")
            if other_sort or len(batch) == _BATCH_RECORDS or total + size > _BATCH_BYTES:
                yield batch
                batch, total = [], 0
            batch.append(item)
            total += size
        if batch:
            yield batch

    def _count(self, batch: list[Item], results: list[Json]) -> None:
        for item, result in zip(batch, results, strict=True):
            if result["outcome"] != "header":
                self.note(self._file, item.line, result["outcome"], result["reason"])
            self.counts["redacted"] += bool(result.get("redacted"))
        self._on_line(batch[-1].line)

    def _prepared(self, record: Json, defaults: Json) -> Json:
        if "record" not in record:
            record = defaults | {k: v for k, v in record.items() if v is not None}
            if isinstance(project := record.get("project"), str) and project.isprintable():
                record["project"] = project and project_of(project)
            return record
        if record["record"] == "triple" and "namespace" in defaults:
            record = {"namespace": defaults["namespace"]} | record
        return record | {
            k: self._known_as.get(str(record[k]), record[k]) for k in _LINKS if k in record
        }

    def _act(self, action: str, **args: Any) -> Json:
        self.id = self.id or self._client.act("start_import")["id"]
        return self._client.act(action, run=self.id, zone=local_zone_name(), **args)


def _as_note(item: Item) -> Json:
    if item.record.get("record") == "triple":
        return {"links": [{k: v for k, v in item.record.items() if k != "record"}]}
    links = [link._asdict() for link in item.links]
    return {"record": item.record, "own": list(item.own), "links": links}
