"""The background thread: spools, conflict checks, embedding again for a new model, bookkeeping."""

import logging
import threading
import time

import numpy as np

from yantrik.errors import YantrikError
from yantrik.memory.activity import spools
from yantrik.memory.backup import backups
from yantrik.memory.conflicts import checker
from yantrik.memory.core import SERVICE, Call, Core
from yantrik.memory.ingest.pipeline import derive
from yantrik.memory.model.records import Change
from yantrik.surface.dispatch import describe_fault

log = logging.getLogger(__name__)

_IDLE_SECONDS = 0.5
_RETRY_SECONDS = 5
_SAVE_SECONDS = 10
_EXPIRE_SECONDS = 3600
_EMBED_BATCH = 64


class Upkeep:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="upkeep", daemon=True)
        self._saved_at = time.monotonic()
        self._expire_at = 0.0
        self.failure: str | None = None
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join()
        if not self._core.library.failure:
            self._save()

    def _run(self) -> None:
        self._core.upkeep_thread, pause = threading.get_ident(), 0.0
        while not self._stop.wait(pause):
            try:
                pause = 0 if self._step() else _IDLE_SECONDS
                self.failure = None
            except Exception as error:  # noqa: BLE001 - shown in health, and tried again
                cause = str(error) if isinstance(error, YantrikError) else describe_fault(error)
                if self.failure is None:
                    log.error("Upkeep failed: %s", cause, extra={"YANTRIK_EVENT": "upkeep_failed"})
                self.failure, pause = cause.splitlines()[0], _RETRY_SECONDS

    def _step(self) -> bool:
        """Do a little. Returns whether more is waiting."""
        core = self._core
        if core.damage.is_total:
            return False
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            core.working.expire()
            core.gaps.expire()
            self._save()
        core.erasures.call_purger_if_due()
        if core.unchecked and not core.incognito:
            checker.check_some(core)
        if time.monotonic() >= self._expire_at:
            with core.library.writing:
                core.activity.expire()
            self._expire_at = time.monotonic() + _EXPIRE_SECONDS
            if not core.paths.system and backups.is_due(core):  # systemd has a timer for it
                Call(core, SERVICE, "backup").record(
                    (backups.make(core, "daily").stem, "backed up")
                )
        spools.drain(core, self._stop)
        # Checks wait for a full batch or the next pause, so that they do not slow each write.
        return self._embed_some() or (len(core.unchecked) >= checker.BATCH and not core.incognito)

    def _embed_some(self) -> bool:
        """Each batch is committed with its model's fingerprint, so a kill loses only that batch."""
        library = self._core.library
        with library.reading:
            rows = np.flatnonzero(library.index.awaiting_vectors())[-_EMBED_BATCH:]
            memories = [library.index.catalog.memory(row) for row in rows]
        if not memories:
            return False
        embed = self._core.embedder.passages
        derived = {memory.id: derive(self._core, memory, embed(memory.text)) for memory in memories}
        with library.writing:
            waiting, where = (
                library.index.awaiting_vectors(),
                library.index.catalog.positions(list(derived)),
            )
            library.commit(Change(rederived={i: derived[i] for i in where if waiting[where[i]]}))
        return True

    def _save(self) -> None:
        """Use counts and the checks' progress can be redone or spared, so they are saved lazily."""
        core, library = self._core, self._core.library
        with library.writing:
            with library.reading.alone():
                used, core.unsaved_uses = list(core.unsaved_uses), set()
                catalog = library.index.catalog
                memories = [catalog.memory(row) for row in catalog.positions(used).values()]
            done = min(core.unchecked.values(), default=library.store.last_seq + 1) - 1
            moved = done > library.store.checked_through
            library.commit(Change(updated=memories, checked_through=done if moved else None))
        self._saved_at = time.monotonic()
