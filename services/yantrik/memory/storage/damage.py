"""Opening a store that may be damaged. A damaged store is set aside, and the person is told."""

import logging
import os
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from yantrik.errors import Exit, YantrikError
from yantrik.host import repairs
from yantrik.host.files import sync, write_whole
from yantrik.memory.model.records import now
from yantrik.memory.storage.repository import Repository
from yantrik.memory.storage.store import swap
from yantrik.memory.storage.store.errors import Behind, Damaged
from yantrik.memory.storage.store.watermark import Watermark
from yantrik.models.library import Card
from yantrik.purge.shred import shred

log = logging.getLogger(__name__)

_MAX_STEPS = 5  # cut the log, drop it, accept its loss, drop the file, open a new one


class Loss(BaseModel):
    """A record of lost data. It is kept until the person restores a backup or accepts the loss."""

    format: Literal[1] = 1
    at: float
    total: bool  # the whole store; else its last changes
    summary: str


class Lost(YantrikError):
    """Raised instead of answering from an empty store, as if nothing had been remembered."""

    exit_code = Exit.UNAVAILABLE


class Damage:
    def __init__(self, store: Path) -> None:
        self._store, self._note = store, store.with_name("loss.json")
        self._watermark = Watermark(store)
        self.aside = store.with_name(repairs.SET_ASIDE)
        self._kept_in: Path | None = None
        self.loss = self._read_note()

    @property
    def is_total(self) -> bool:
        return bool(self.loss and self.loss.total)

    def open_repository(self, embedder: Card) -> Repository:
        swap.finish(self._store)
        was_there = self._watermark.read() is not None or swap.log_of(self._store).exists()
        if was_there and not self._store.exists():
            self._start_empty("The store's file is missing")
        for _ in range(_MAX_STEPS):
            try:
                repository = Repository(self._store, embedder, self._watermark)
            except Behind as behind:
                lost = "change is" if behind.missing == 1 else f"{behind.missing:,} changes are"
                self._keep_what_is_left(f"The store's log was damaged, and the last {lost} lost")
                self._watermark.reset()
            except Damaged as damaged:
                self._take_out(damaged)
            else:
                self._watermark.create_if_missing()
                return repository
        raise YantrikError(f"Even a new {self._store} is damaged at once. Check the disk.")

    def settle(self) -> None:
        self._note.unlink(missing_ok=True)
        sync(self._note.parent)
        self.loss = None

    def files(self) -> list[Path]:
        return repairs.files_aside(self.aside.parent)

    def erase_files(self) -> int:
        for path in (found := self.files()):
            shred(path)
        with suppress(FileNotFoundError):
            shutil.rmtree(self.aside)
        return len(found)

    def _take_out(self, damaged: Damaged) -> None:
        wal, sound = swap.log_of(self._store), damaged.sound_log_bytes
        if sound is not None and wal.exists() and (size := wal.stat().st_size):
            self._keep_what_is_left("The store's log was damaged, and its last changes may be lost")
            os.truncate(wal, sound if sound < size else 0)
        else:
            self._start_empty("The store's file is damaged")

    def _keep_what_is_left(self, summary: str) -> None:
        if self._kept_in is None:
            folder = self._new_folder()
            try:
                for path in self._present():
                    sync(Path(shutil.copy(path, folder)))
            except OSError as error:
                shutil.rmtree(folder)
                raise YantrikError(
                    f"{summary}. It is untouched, as no copy could be set aside: {error.strerror}. "
                    "Free some space, and start the service again."
                ) from error
            sync(folder)
        self._record(f"{summary}. A copy is in {self._kept_in}.", total=False)

    def _start_empty(self, summary: str) -> None:
        if present := self._present():
            folder = self._new_folder()
            self._record(f"{summary}. What is left of it is in {folder}.", total=True)
            for path in present:
                path.rename(folder / path.name)
            sync(folder)
        elif not self.is_total:
            self._record(f"{summary}.", total=True)
        self._watermark.reset()

    def _present(self) -> list[Path]:
        """Return the store's files, log first: an old log must never stay beside a new file."""
        return list(filter(Path.exists, (swap.log_of(self._store), self._store)))

    def _new_folder(self) -> Path:
        self._kept_in = self.aside / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}Z"
        self._kept_in.mkdir(parents=True)
        for folder in (self.aside, self.aside.parent):
            sync(folder)
        return self._kept_in

    def _record(self, summary: str, *, total: bool) -> None:
        log.error("%s", summary, extra={"YANTRIK_EVENT": "damaged"})
        self.loss = Loss(at=now(), total=total or self.is_total, summary=summary)
        write_whole(self._note, self.loss.model_dump_json().encode())

    def _read_note(self) -> Loss | None:
        try:
            return Loss.model_validate_json(self._note.read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError as error:
            if any(finding["loc"] == ("format",) for finding in error.errors()):
                raise YantrikError(
                    f"{self._note} was written by a newer Yantrik. Upgrade to open it."
                ) from None
            summary = f"The store was damaged, and so is {self._note}, which said how badly."
            return Loss(at=now(), total=True, summary=summary)
