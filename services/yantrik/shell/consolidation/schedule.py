"""The daily pass under `yantrik up`, which has no timer unit."""

import logging
import threading
import time

from yantrik.errors import YantrikError
from yantrik.host.zones import local_zone_name
from yantrik.llm.choice import model_for
from yantrik.shell.companion.reach import Reach
from yantrik.shell.companion.turns import Turn
from yantrik.shell.consolidation.runner import Pass
from yantrik.shell.parts import Parts, state_folder

log = logging.getLogger(__name__)

_DAY_SECONDS = 86_400
_LOOK_SECONDS = 5


class Schedule:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._stop = threading.Event()
        self._stamp = state_folder(parts.paths) / "consolidated"
        threading.Thread(target=self._run, name="schedule", daemon=True).start()

    def close(self) -> None:
        self._stop.set()

    def _run(self) -> None:
        pause = _LOOK_SECONDS
        while not self._stop.wait(pause):
            try:
                pause = _LOOK_SECONDS
                if self._claim_today():
                    self._consolidate()
            except (YantrikError, OSError) as error:
                log.warning("The daily consolidation failed. %s", error)
                pause = _DAY_SECONDS

    def _claim_today(self) -> bool:
        """The first day passes without one. A clock that was set back must not stop them."""
        is_new = not self._stamp.exists()
        is_due = not is_new and abs(time.time() - self._stamp.stat().st_mtime) > _DAY_SECONDS
        if is_new or is_due:
            self._stamp.touch()
        return is_due

    def _consolidate(self) -> None:
        parts = self._parts
        if (model := model_for(parts.paths, parts.keys, None)).configured:
            turn = Turn(attended=False)
            turn.cancel = self._stop
            job = Pass(Reach(parts.paths, local_zone_name()), model, turn, scheduled=True)
            done = parts.consolidator.run(job)
            log.info("%s", done["skipped"] or f"Consolidation judged {len(done['steps'])} pairs.")
