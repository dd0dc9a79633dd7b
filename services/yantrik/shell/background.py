"""The shell's background threads."""

import logging
import threading
import time

from yantrik.errors import YantrikError
from yantrik.host.zones import local_zone_name
from yantrik.policy.rights import COMPANION
from yantrik.shell.companion import transcript
from yantrik.shell.companion.services import Services
from yantrik.shell.consolidation.runner import Job
from yantrik.shell.parts import Parts, state_folder
from yantrik.surface.client import Client
from yantrik.surface.wire import Json

log = logging.getLogger(__name__)

_REMINDER = "An agent waits for your approval. See what for: yantrik approve"
_UPKEEP_SECONDS = 0.5
_SAVE_SECONDS = 3
_BRAIN_TIMEOUT_SECONDS = 5
_SCHEDULE_POLL_SECONDS = 5
_DAY_SECONDS = 86_400


class Upkeep:
    """Looks after conversations, and keeps one reminder set while any mind waits for approval."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._reminder: Json | None = None  # empty if the brain did not answer
        self._next_save = 0.0
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="upkeep", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join()
        self._parts.conversations.close()
        self._cancel_reminder()

    def _run(self) -> None:
        while not self._stop.wait(_UPKEEP_SECONDS):
            # The companion needs no reminder: it asks in its own terminal.
            if all(request.call.mind == COMPANION for request in self._parts.approvals.waiting()):
                self._cancel_reminder()
            elif self._reminder is None:
                self._reminder = self._brain("set_reminder", text=_REMINDER, at="now")
            self._parts.conversations.sweep()
            self._save_conversations()

    def _save_conversations(self) -> None:
        """Hand the memory what was said while it was away."""
        waiting = [one for one in self._parts.conversations.all() if one.waiting()]
        if waiting and time.monotonic() > self._next_save:
            self._next_save = time.monotonic() + _SAVE_SECONDS
            services = Services(self._parts.paths, local_zone_name())
            for conversation in waiting:
                transcript.save_waiting(services, conversation)

    def _cancel_reminder(self) -> None:
        if self._reminder:
            self._brain("cancel_reminder", id=self._reminder["id"])
        self._reminder = None

    def _brain(self, action: str, **args: str) -> Json:
        try:
            with Client(self._parts.paths.socket("brain"), timeout=_BRAIN_TIMEOUT_SECONDS) as brain:
                return brain.act(action, **args)
        except YantrikError as error:
            log.warning("The brain was not told about waiting approvals. %s", error)
            return {}


class DailyConsolidation:
    """Stands in for the timer unit under `yantrik up`."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._stop = threading.Event()
        self._stamp = state_folder(parts.paths) / "consolidated"
        threading.Thread(target=self._run, name="schedule", daemon=True).start()

    def close(self) -> None:
        self._stop.set()

    def _run(self) -> None:
        while not self._stop.wait(_SCHEDULE_POLL_SECONDS):
            try:
                if self._claim_today() and (model := self._parts.model()).configured:
                    services = Services(self._parts.paths, local_zone_name())
                    job = Job(services, model, self._stop, scheduled=True)
                    done = self._parts.consolidator.run(job)
                    judged = f"Consolidation judged {len(done['steps'])} pairs."
                    log.info("%s", done["skipped"] or judged)
            except (YantrikError, OSError) as error:
                log.warning("The daily consolidation failed. %s", error)
                self._stop.wait(_DAY_SECONDS)

    def _claim_today(self) -> bool:
        """Return whether a run is due. None is on the first day; a clock set back makes one due."""
        is_new = not self._stamp.exists()
        is_due = not is_new and abs(time.time() - self._stamp.stat().st_mtime) > _DAY_SECONDS
        if is_new or is_due:
            self._stamp.touch()
        return is_due
