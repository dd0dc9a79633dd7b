"""The one holder of the state: it applies changes, saves them, and tells the shells of news."""

import logging
import secrets
import time
from collections.abc import Callable
from pathlib import Path

from yantrik.brain.clock import Clock
from yantrik.brain.core import inbox, intake
from yantrik.brain.core.records import Now, State
from yantrik.brain.storage import FORMAT, Saved, Screening, StateFile
from yantrik.errors import YantrikError
from yantrik.surface.doorbell import Doorbell, Ring
from yantrik.surface.turns import Turns

log = logging.getLogger(__name__)

Change = Callable[[State, Now], State]

_SAVE_SECONDS = 5


class Keeper:
    """`state` can be read at any time, since a change replaces it whole."""

    def __init__(self, folder: Path, doorbell: Doorbell) -> None:
        self.turns = Turns(lambda: self.revision)
        self.lock, self.turn = self.turns.lock, self.turns.turn
        self.file = StateFile(folder)
        saved = self.file.load()
        self.clock = Clock(saved.now)
        state = inbox.close_premature(inbox.restarted(saved.state, saved.now), self.clock.now())
        self.state = intake.resume(state, self.clock.now())
        self.screening = saved.screening
        self.revision = secrets.token_hex(8)
        self.failure: str | None = None  # why the last save failed
        self._doorbell = doorbell
        self._unsaved_since: float | None = None
        if self.file.needs_saving:
            self.try_saving()

    def change(self, change: Change) -> State:
        """Apply a change even if it cannot be saved: a full disk is just when notices must come.

        Urges are saved at once, so that none comes twice. What was learned follows in seconds.
        """
        with self.lock:
            before, after = self.state, change(self.state, self.clock.now())
            if after is not before:
                self._publish(after)
                self._unsaved_since = self._unsaved_since or time.monotonic()
                if after.urges != before.urges:
                    self.try_saving()
            return after

    def commit(self, change: Change) -> State:
        """Apply a change and save it. If this raises, nothing has changed."""
        with self.lock:
            self._save(after := change(self.state, self.clock.now()))
            self._publish(after)
            return after

    def note(self, screening: Screening) -> None:
        """Record how far the state has followed the memory."""
        with self.lock:
            if screening.mark != self.screening.mark:
                self.file.shred_replaced()
            if screening != self.screening:
                self.screening = screening
                self.try_saving()

    def beat(self) -> None:
        """Open what has fallen due, and save. This runs every second, whatever the ticker does."""
        with self.lock:
            self.change(inbox.close_premature)
            self.change(inbox.open_due)
            self._ring()  # quiet hours may have ended
            if self._unsaved_since and time.monotonic() - self._unsaved_since > _SAVE_SECONDS:
                self.try_saving()

    def try_saving(self) -> None:
        with self.lock:
            try:
                self._save(self.state)
            except YantrikError as error:
                if self.failure is None:
                    log.error("%s", error, extra={"YANTRIK_EVENT": "unsaved"})
                self.failure, self._unsaved_since = str(error), time.monotonic()

    def saved(self, state: State) -> Saved:
        return Saved(FORMAT, self.clock.now(), self.screening, state)

    def _save(self, state: State) -> None:
        self.file.save(self.saved(state))
        self.failure = self._unsaved_since = None

    def _publish(self, state: State) -> None:
        if state.urges != self.state.urges:
            self.revision = secrets.token_hex(8)
        self.state = state
        self._ring()

    def _ring(self) -> None:
        unseen = inbox.unseen(self.state, self.clock.now())
        if any(urge.urgent for urge in unseen):
            ring = Ring.URGENT
        elif self.screening.incognito:
            ring = Ring.NONE
        elif unseen:
            ring = Ring.NEW
        else:
            ring = Ring.WAITING if inbox.unanswered(self.state) else Ring.NONE
        self._doorbell.set(ring)
