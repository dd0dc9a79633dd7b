"""The memory service as the surface sees it: its actions, state and health."""

from contextlib import AbstractContextManager
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import numpy as np

from yantrik.host import repairs
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings
from yantrik.memory import api as topics
from yantrik.memory import forget
from yantrik.memory.activity import spools
from yantrik.memory.api import memories
from yantrik.memory.api.arguments import Scoped
from yantrik.memory.background import Upkeep
from yantrik.memory.backup import backups
from yantrik.memory.core import SERVICE, Call, Core
from yantrik.memory.overview import samples
from yantrik.memory.storage.damage import Lost
from yantrik.memory.upgrade import rules
from yantrik.purge.queue import UNPURGED
from yantrik.surface.actions import Action, Arguments, Health, declared_in
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Denied, Json

ACTIONS = declared_in(
    import_module(found.name) for found in iter_modules(topics.__path__, f"{topics.__name__}.")
)
_WITHOUT_A_STORE = {
    *("damage", "accept_loss", "erase_damaged", "audit", "incognito"),
    *("list_backups", "download_backup", "upload_backup", "restore", "check_backups"),
}
_SEE_DOCTOR = "For the ways on, run: yantrik doctor"


class MemoryApp:
    name = "memory"
    summary = "One memory for every agent on this machine"
    actions = ACTIONS

    def __init__(self, paths: Paths, settings: Settings) -> None:
        self._core = Core(paths, settings)
        backups.tidy(self._core)
        forget.finish_interrupted(Call(self._core, SERVICE, "start"))
        rules.at_start(self._core)
        self._upkeep = Upkeep(self._core)

    @property
    def revision(self) -> str:
        return self._core.library.revision

    def run(self, action: Action[Any], caller: Caller, args: Arguments) -> Json:
        if self._core.damage.is_total and action.name not in _WITHOUT_A_STORE:
            raise Lost(f"The memory's store was lost, and waits for the person. {_SEE_DOCTOR}")
        zone = self._core.zone(getattr(args, "zone", ""))
        call = Call(self._core, caller, action.name, zone)
        try:
            result = action.run(call, args)
        except Denied:  # the arbiter allowed the action, and this part of it is not allowed
            self._core.audit.record(caller.name, action.name, [(None, "denied")])
            raise
        if not caller.is_person:
            self._core.reads.note(caller.name, action.name, call.opened, result)
        return result

    def state(self, caller: Caller) -> Json:
        stats = memories.memory_stats.run(Call(self._core, caller, "describe"), Scoped())
        if not caller.is_person:
            return stats
        with self._core.library.reading:
            proposals = () if self._core.incognito else self._core.library.index.links.proposals
            waiting = sum(proposal.conflict_id is None for proposal in proposals)
            made_up = len(samples.among(Call(self._core, caller, "describe").view()))
        return stats | {"proposals": waiting, "samples": made_up, "health": vars(self.health())}

    def frozen(self) -> AbstractContextManager[object]:
        return self._core.library.writing

    def health(self) -> Health:
        library, loss = self._core.library, self._core.damage.loss
        if loss and loss.total:
            return Health(False, f"{loss.summary} {_SEE_DOCTOR}")
        if failure := library.failure:
            if failure.fatal:  # only a restart helps
                raise failure
            return Health(False, f"writes are failing. {failure}")
        if (
            trouble := self._core.audit.failure
            or self._core.activity.failure
            or self._upkeep.failure
            or self._core.check_blocklist()
        ):
            return Health(False, trouble)
        with library.reading:
            active = np.count_nonzero(library.index.catalog["current"])
            total = np.count_nonzero(library.index.catalog["present"])
            waiting = np.count_nonzero(library.index.awaiting_vectors())
        notes = [f"{active:,} {'memory' if active == 1 else 'memories'}"]
        if waiting:
            notes.append(f"embedding again for a new model, {total - waiting:,} of {total:,} done")
        if self._core.incognito:
            notes.append("incognito is on")
        warnings = (
            f"{loss.summary} {_SEE_DOCTOR}" if loss else None,
            *repairs.warnings(self._core.folder),
            self._core.audit.damage,
            spools.warning(self._core),
            self._core.backup_failure,
            UNPURGED if self._core.erasures.overdue() else None,
        )
        return Health(True, "; ".join(notes), "\n".join(filter(None, warnings)))

    def close(self) -> None:
        try:
            self._upkeep.close()
        finally:
            self._core.library.close()
            self._core.claim.close()
