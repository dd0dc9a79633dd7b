"""The brain as the surface sees it: its actions, state and health."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from yantrik.brain.actions import backup, calendars, inbox, previews, pulses, purge, reminders
from yantrik.brain.call import Call, Parts
from yantrik.brain.core.records import Status
from yantrik.brain.keeper import Keeper
from yantrik.brain.privacy import Privacy
from yantrik.brain.ticker import Ticker
from yantrik.errors import YantrikError
from yantrik.host import dumps, repairs
from yantrik.host.auditlog import Audit
from yantrik.host.files import claim
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings, find_person
from yantrik.host.zones import local_zone_name
from yantrik.policy.rights import RECALL
from yantrik.purge.queue import UNPURGED, JobQueue
from yantrik.surface import recovery
from yantrik.surface.actions import Action, Arguments, Health, declared_in
from yantrik.surface.arguments import Zoned
from yantrik.surface.callers import Caller
from yantrik.surface.dispatch import describe_fault
from yantrik.surface.doorbell import Doorbell
from yantrik.surface.wire import Json

log = logging.getLogger(__name__)

_BEAT_SECONDS = 1
_STUCK_SECONDS = 1200


class BrainApp:
    name = "brain"
    summary = "Notices what matters, and gets quieter when it is ignored"
    actions = declared_in([pulses, inbox, reminders, previews, calendars, purge, backup, recovery])

    def __init__(self, paths: Paths, settings: Settings) -> None:
        dumps.forbid()
        folder, self._zone = paths.state / self.name, settings.timezone
        self._claim = claim(folder, self.name)
        self._doorbell = Doorbell(paths, find_person(paths, settings)[0])
        keeper, jobs, audit = Keeper(folder, self._doorbell), JobQueue(folder), Audit(folder)
        privacy = Privacy(paths, keeper, jobs, audit)
        ticker = Ticker(keeper, privacy, settings.brain)
        self._parts = Parts(keeper, privacy, ticker, jobs, audit, {})
        self._faults: dict[str, str] = {}
        self._stop = threading.Event()
        # Two threads, so that no slow source or probe makes a reminder late.
        self._start("ticker", ticker.tick, lambda: ticker.interval)
        self._start("alarm", self._beat, lambda: _BEAT_SECONDS)

    @property
    def revision(self) -> str:
        return self._parts.keeper.revision

    def run(self, action: Action[Any], caller: Caller, args: Arguments) -> Json:
        zone = getattr(args, "zone", "") or self._zone or local_zone_name()
        return action.run(Call(self._parts, caller, action.name, zone), args)

    def state(self, caller: Caller) -> Json:
        if not caller.may(RECALL):
            return {}
        status = self.run(pulses.brain_status, caller, Zoned())
        brief = {name: status[name] for name in ("threshold", "drives", "open", "incognito")}
        return brief | ({"health": vars(self.health())} if caller.is_person else {})

    def frozen(self) -> AbstractContextManager[object]:
        return self._parts.keeper.turns.frozen()

    def health(self) -> Health:
        parts = self._parts
        if time.monotonic() - parts.ticker.ticked_at > _STUCK_SECONDS:
            raise YantrikError("No tick has ended for 20 minutes. Starting again.")
        faults = [parts.keeper.failure, parts.audit.failure, *self._faults.copy().values()]
        if trouble := next(filter(None, faults), None):
            return Health(False, trouble)
        statuses = parts.ticker.statuses.copy()
        absent = [name for name, status in statuses.items() if status.state == "absent"]
        warnings = [
            f"The source {name} is failing: {status.detail}"
            for name, status in statuses.items()
            if status.state == "failing" and name != "memory"  # which has a status of its own
        ]
        warnings += repairs.warnings(parts.keeper.file.path.parent)
        warnings += [parts.audit.damage, UNPURGED if parts.jobs.overdue() else ""]
        waiting = sum(urge.status is Status.OPEN for urge in parts.keeper.state.urges.values())
        summary = f"{waiting} in the inbox: yantrik brain" if waiting else "the inbox is empty"
        if absent:
            summary += f"; absent: {', '.join(absent)}"
        return Health(True, summary, "\n".join(filter(None, warnings)))

    def close(self) -> None:
        self._stop.set()
        self._parts.keeper.lock.acquire()  # never released, so a running tick changes nothing
        self._parts.keeper.try_saving()
        self._doorbell.close()
        self._claim.close()

    def _beat(self) -> None:
        self._parts.keeper.beat()
        self._parts.jobs.call_purger_if_due()

    def _start(self, name: str, work: Callable[[], None], pause: Callable[[], float]) -> None:
        def loop() -> None:
            while True:
                try:
                    work()
                    self._faults.pop(name, None)
                except Exception as error:  # noqa: BLE001 - shown in health, and tried again
                    if name not in self._faults:
                        log.error("The %s failed: %s", name, describe_fault(error))
                    self._faults[name] = f"The {name} hit a fault. The log has the details."
                if self._stop.wait(pause()):
                    return

        threading.Thread(target=loop, name=name, daemon=True).start()
