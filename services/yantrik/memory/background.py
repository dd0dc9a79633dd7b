"""The background threads: one judges memories, one judges passages, and one does the chores."""

import logging
import threading
import time
from collections.abc import Callable

from yantrik.errors import YantrikError
from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.activity.spools import Spools
from yantrik.memory.backup.backups import Backups
from yantrik.memory.conflicts.checker import ConflictChecker
from yantrik.memory.model.change import Change
from yantrik.memory.parts import Parts
from yantrik.memory.sources.judging import PassageJudge
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.damage import Damage
from yantrik.memory.storage.search_data import search_data
from yantrik.memory.storage.working_memory import Gaps, WorkingMemory
from yantrik.memory.upgrade.rules import Upgrader
from yantrik.models.on_demand import Idle
from yantrik.models.runtime import Embedder
from yantrik.purge.queue import JobQueue
from yantrik.surface.dispatch import describe_fault

log = logging.getLogger(__name__)

_IDLE_SECONDS = 0.5
_RETRY_SECONDS = 5
_SAVE_SECONDS = 10
_EXPIRE_SECONDS = 3600
_EMBED_BATCH = 64


class Loop:
    """Runs `step` again and again. `step` returns whether more work is waiting."""

    def __init__(self, name: str, step: Callable[[], bool], wake: threading.Event) -> None:
        self._step, self._wake = step, wake
        self._is_stopping = False
        self.failure: str | None = None
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._is_stopping = True
        self._wake.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._is_stopping:
            try:
                pause = 0 if self._step() else _IDLE_SECONDS
                self.failure = None
            except Exception as error:  # noqa: BLE001 - shown in health, and tried again
                cause = str(error) if isinstance(error, YantrikError) else describe_fault(error)
                if self.failure is None:
                    log.error("Upkeep failed: %s", cause, extra={"YANTRIK_EVENT": "upkeep_failed"})
                self.failure, pause = cause.splitlines()[0], _RETRY_SECONDS
            self._wake.wait(pause)
            self._wake.clear()


class Background:
    def __init__(self, parts: Parts, *, makes_backups: bool) -> None:
        # Under systemd a timer asks for the daily backup, so `makes_backups` is off there.
        self._parts, self._gate, self._makes_backups = parts, parts[Gate], makes_backups
        self._saved_at, self._expire_at = time.monotonic(), 0.0
        self._stopping = threading.Event()
        self._loops = (
            Loop("conflicts", self._check_conflicts, parts[ConflictChecker].wanted),
            Loop("passages", parts[PassageJudge].step, threading.Event()),
            Loop("chores", self._do_chores, threading.Event()),
        )

    @property
    def failure(self) -> str | None:
        return next((loop.failure for loop in self._loops if loop.failure), None)

    def close(self) -> None:
        self._stopping.set()
        for loop in self._loops:
            loop.stop()
        if not self._gate.failure:
            self._gate.save_bookkeeping()

    def _check_conflicts(self) -> bool:
        """Check some new memories, and go on with any upgrade. Return whether more waits."""
        gate = self._gate
        if not gate.incognito:
            self._parts[ConflictChecker].check_batch()
        return self._parts[Upgrader].step() or (gate.unchecked > 0 and not gate.incognito)

    def _do_chores(self) -> bool:
        parts = self._parts
        if parts[Damage].is_total:
            return False
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            parts[WorkingMemory].expire()
            parts[Gaps].expire()
            parts[Idle].release()
            self._gate.save_bookkeeping()
            self._saved_at = time.monotonic()
        parts[JobQueue].call_purger_if_due()
        if time.monotonic() >= self._expire_at:
            self._do_hourly_chores()
        parts[Spools].drain(self._stopping)
        return self._embed_some(parts[Embedder])

    def _do_hourly_chores(self) -> None:
        call, backups = Call(SERVICE, "backup"), self._parts[Backups]
        with self._gate.write(call):
            self._parts[ActivityLog].expire()
        self._expire_at = time.monotonic() + _EXPIRE_SECONDS
        if self._makes_backups and backups.is_due():
            self._gate.record(call, (backups.make(call, "daily").stem, "backed up"))

    def _embed_some(self, embedder: Embedder) -> bool:
        """Embed a batch again after a change of model. A kill loses only that batch."""
        with self._gate.read_unfiltered(passages=False) as view:
            memories = view.memories(view.rows(view.awaiting_vectors())[-_EMBED_BATCH:])
        if not memories:
            return False
        data = {memory.id: search_data(embedder, memory) for memory in memories}
        with self._gate.write(Call(SERVICE, "embed")) as editor:
            view = editor.unfiltered()
            waiting, rows = view.awaiting_vectors(), view.rows_of(list(data))
            editor.commit_unaudited(Change(embedded={i: data[i] for i in rows if waiting[rows[i]]}))
        return True
