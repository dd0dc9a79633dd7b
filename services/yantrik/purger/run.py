"""One purge: call every store's `erase`, search the files' bytes, and write up the result."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import compress
from pathlib import Path
from typing import Any

from yantrik.contracts.common import Stay
from yantrik.contracts.purger import Outcome, Receipt
from yantrik.errors import YantrikError, cause_and_fix
from yantrik.host.batches import batched
from yantrik.host.paths import Paths
from yantrik.purge import jobs, notes, receipts
from yantrik.purge.jobs import Job, JobEntry
from yantrik.purge.needles import (
    Needles,
    is_searchable,
    pieces,
    short_phrases,
    short_words,
    words_in_prose,
)
from yantrik.purge.stores import stores
from yantrik.purge.vault_values import VaultValues
from yantrik.purger import locations
from yantrik.surface.client import Client
from yantrik.surface.wire import Json

_IF_HIT = (
    "Delete a stray copy or a backup, never the store or a log, and run `yantrik purge` again. "
    "If the copy may stay, add --accept-hits."
)
_TIMEOUT_SECONDS = 1800
_TEXTS_A_CALL = 1500  # of 48 characters, within a request's 1 MiB however they are escaped


class Purge:
    def __init__(self, paths: Paths, started: datetime) -> None:
        self._paths, self._started = paths, started
        self._done: dict[str, Json] = {}  # each store's answer
        self._purged = JobEntry()
        self._sought: dict[str, set[str]] = {}  # the pieces of text, by job
        self._checked: dict[Path, int] = {}
        self._accounted_for: set[str] = set()
        self._hits: dict[Path, set[str]] = {}
        self._stays: list[Stay] = []
        self._error: str | None = None

    def rewrite_and_search(self) -> None:
        try:
            for store in stores(self._paths):
                self._done[store] = done = self._ask(store, "erase")
                for job_id in done["jobs"]:
                    note = Job(self._paths.state / store / jobs.FOLDER, job_id).read()
                    self._sought[job_id] = _pieces_of(note)
                    self._purged.absorb(replace(note, counts={}))
                self._purged.absorb(JobEntry(done["erased"]))  # the store's counts cover its jobs'
            if self._all("jobs"):
                self._search()
                self._find_what_stays()
        except YantrikError as error:
            self._error = str(error)
        except OSError as error:
            self._error = f"Cannot read {error.filename}: {cause_and_fix(error)}"

    def end_jobs(self) -> bool:
        """End each job whose texts were not found, and return whether that worked."""
        left = set[str]().union(*self._hits.values())
        try:
            for store, done in self._done.items():
                if clean := [job for job in done["jobs"] if left.isdisjoint(self._sought[job])]:
                    self._ask(store, "end_erasure", jobs=clean)
        except YantrikError as error:
            self._error = f"A job's key was not destroyed. {error}"
        return self._error is None

    def receipt(self) -> Receipt:
        outcome, summary = self._outcome()
        texts = {*self._purged.texts, *self._purged.secrets}
        sought = set[str]().union(*self._sought.values())
        receipt: Receipt = {
            "id": f"{self._started:%Y%m%dT%H%M%S.%f}Z",
            "started_at": self._started.isoformat(),
            "finished_at": datetime.now(UTC).isoformat(),
            "ok": outcome in ("clean", "idle"),
            "outcome": outcome,
            "summary": summary,
            "jobs": {store: done["jobs"] for store, done in self._done.items() if done["jobs"]},
            "erased": self._purged.counts,
            "rewritten": self._all("rewritten"),
            "unreadable": self._all("unreadable"),
            "checked": [{"path": str(p), "bytes": size} for p, size in self._checked.items()],
            "sought": len(sought),
            "too_short": sum(not is_searchable(text) for text in texts - sought),
            "still_held": len(self._accounted_for),
            "hits": [{"path": str(path), "pieces": len(seen)} for path, seen in self._hits.items()],
            "out_of_reach": locations.beyond(self._paths),
            "stays": [],
            "stays_total": 0,
        }
        return receipts.with_stays(receipt, self._stays)

    def _search(self) -> None:
        """Find the purged texts in the files. One that a kept record also has is no hit."""
        words = short_words(self._purged.said)
        needles = Needles(set[str]().union(*self._sought.values()) - words)
        found: dict[Path, set[str]] = {}
        for path in locations.files(self._paths):
            try:
                seen, self._checked[path] = needles.in_file(path), path.stat().st_size
                seen |= words_in_prose(words, path) if words else set()
                found[path] = {text for text in seen if not locations.belongs(text, path)}
            except FileNotFoundError:  # such as a write-ahead log, which comes and goes
                continue
        # Asked afterwards, so that what was written during the search counts too.
        self._accounted_for = set(self._still_held(sorted(set[str]().union(*found.values()))))
        self._hits = {
            path: seen - self._accounted_for
            for path, seen in found.items()
            if seen - self._accounted_for
        }

    def _find_what_stays(self) -> None:
        """Find the notes, reminders, records and damaged files that still hold forgotten text."""
        # Under systemd the purger cannot read the person's home, so `yantrik forget` has looked.
        system = self._paths.system
        in_notes = self._purged.in_notes if system else notes.holding(self._paths, self._still_said)
        self._stays = [notes.IN_A_NOTE] if in_notes else []
        self._stays += [*self._done["memory"]["stays"], *self._in_reminders(), *self._set_aside()]

    def _still_said(self, texts: list[str]) -> list[bool]:
        return list(self._ask("memory", "still_said", texts=texts)["repeats"])

    def _in_reminders(self) -> Iterator[Stay]:
        kept = self._done.get("brain", {}).get("reminders", {})
        for batch in notes.batches(kept.items()):
            repeats = self._still_said([text for _, text in batch])
            yield from (receipts.reminder(name) for name, _ in compress(batch, repeats))

    def _set_aside(self) -> Iterator[Stay]:
        said = self._purged.said
        needles = Needles(
            [*(piece for text in said for piece in pieces(text)), *short_phrases(said)]
        )
        for folder in locations.set_aside(self._paths):
            for path in sorted(filter(Path.is_file, folder.rglob("*"))):
                if needles.in_file(path):
                    remove = "yantrik doctor --erase-damaged"
                    yield receipts.stay("damaged file", str(path), remove)

    def _still_held(self, texts: list[str]) -> Iterator[str]:
        for store, done in self._done.items():
            for part in batched(texts, _TEXTS_A_CALL):
                yield from self._ask(store, "still_held", texts=part, jobs=done["jobs"])["held"]

    def _outcome(self) -> tuple[Outcome, str]:
        if self._error:
            return "failed", f"The purge did not finish, and stays pending. {self._error}"
        if self._hits:
            files = ", ".join(map(str, self._hits))
            return "hits", f"Erased text is still in {files}. {_IF_HIT}"
        if not self._all("jobs"):
            return "idle", "Nothing waits to be erased."
        return "clean", ""  # receipts.with_stays writes this summary

    def _all(self, key: str) -> list[str]:
        return [value for done in self._done.values() for value in done[key]]

    def _ask(self, store: str, action: str, /, **args: Any) -> Json:
        hint = "See: yantrik status"
        with Client(self._paths.socket(store), timeout=_TIMEOUT_SECONDS, hint=hint) as client:
            return client.act(action, **args)


def _pieces_of(note: JobEntry) -> set[str]:
    texts = (*note.texts, *VaultValues(note.secrets).spellings)
    short = short_phrases(note.said) | short_words(note.said)
    return short | {piece for text in texts for piece in pieces(text)}
