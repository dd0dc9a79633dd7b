"""The vault as the surface sees it: its actions, state and health."""

import threading
import time
from contextlib import AbstractContextManager
from typing import Any

from yantrik.errors import YantrikError
from yantrik.host import dumps
from yantrik.host.files import claim
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings
from yantrik.purger.schedule import Schedule
from yantrik.surface.actions import Action, Arguments, Health, declared_in
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Json, NotFound
from yantrik.vault.actions import audit, backup, lock, secrets
from yantrik.vault.call import Call
from yantrik.vault.copies import Copies
from yantrik.vault.keeper import Keeper

_RETRY_SECONDS = 3
_STUCK_SECONDS = 120
_UNSEARCHED = (
    "A store has not been searched for the latest secrets yet. It will be once it answers."
)


class VaultApp:
    name = "vault"
    summary = "Secrets, encrypted under a passphrase"
    actions = declared_in([lock, secrets, backup, audit])

    def __init__(self, paths: Paths, settings: Settings) -> None:
        dumps.forbid()
        folder, flags = paths.state / "vault", paths.run / "vault"
        self._claim = claim(folder, self.name)
        self._keeper = Keeper(folder, flags, settings.vault.idle_minutes * 60)
        self._copies = Copies(self._keeper, paths)
        self._health, self._checked = self._check(), time.monotonic()
        self._purges = Schedule(paths)
        self._stop = threading.Event()
        threading.Thread(target=self._retry, name="retry", daemon=True).start()

    @property
    def revision(self) -> str:
        return self._keeper.revision

    def run(self, action: Action[Any], caller: Caller, args: Arguments) -> Json:
        return action.run(Call(self._keeper, self._copies, caller, action.name), args)

    def state(self, caller: Caller) -> Json:
        if not caller.is_person:
            return {}
        with self._keeper.turns.lock:
            health = self.health()
            return {
                "exists": self._keeper.exists,
                "readable": self._keeper.exists and not self._fault(),
                "unlocked": self._keeper.contents is not None,
                "idle_minutes": self._keeper.idle_seconds / 60,
                "health": vars(health),
            }

    def frozen(self) -> AbstractContextManager[object]:
        return self._keeper.turns.frozen()

    def health(self) -> Health:
        """Return the health, and lock an idle vault: the daemon calls this every second.

        The daemon calls it on the thread that accepts connections. Waiting there for the lock would
        hold up `conceal`, so this waits only if the vault seems stuck.
        """
        stuck = time.monotonic() - self._checked > _STUCK_SECONDS
        if self._keeper.turns.lock.acquire(blocking=stuck):
            try:
                self._keeper.lock_if_idle()
                self._health, self._checked = self._check(), time.monotonic()
            finally:
                self._keeper.turns.lock.release()
        return self._health

    def close(self) -> None:
        self._stop.set()
        self._purges.close()
        with self._keeper.turns.lock:
            self._keeper.close()
            self._claim.close()

    def _check(self) -> Health:
        keeper = self._keeper
        if trouble := self._fault() or keeper.audit.failure:
            return Health(False, trouble)
        if keeper.contents:
            warnings = _UNSEARCHED if self._copies.owed else "", keeper.audit.damage
            return Health(True, "unlocked", "\n".join(filter(None, warnings)))
        summary = "locked" if keeper.exists else "not set up: yantrik vault init"
        return Health(True, summary, keeper.audit.damage)

    def _fault(self) -> str | None:
        try:
            self._keeper.read()
        except NotFound:
            return None
        except YantrikError as error:
            return str(error)
        return None

    def _retry(self) -> None:
        while not self._stop.wait(_RETRY_SECONDS):
            self._copies.catch_up()
