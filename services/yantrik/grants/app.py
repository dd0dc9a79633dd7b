"""The arbiter as the surface sees it: its actions, callers, state and health."""

import threading
from contextlib import AbstractContextManager
from typing import Any

from yantrik.errors import YantrikError
from yantrik.grants.actions import audit, backup, console, decisions, minds
from yantrik.grants.arbiter import Arbiter
from yantrik.grants.call import Call
from yantrik.grants.decisions import decide
from yantrik.host import repairs
from yantrik.host.files import claim
from yantrik.host.mounts import bound_from
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings, find_person
from yantrik.policy import reader
from yantrik.surface import recovery
from yantrik.surface.actions import Action, Arguments, Health, declared_in
from yantrik.surface.callers import Caller, Request, trusted_uids
from yantrik.surface.wire import Json

_WATCH_SECONDS = 0.25
_ADVISORY = "Grants are advisory: without systemd there is no password and no sandbox."


class GrantsApp:
    name = "grants"
    summary = "Who each caller is, and what it may do"
    actions = declared_in([decisions, minds, audit, console, backup, recovery])

    def __init__(self, paths: Paths, settings: Settings) -> None:
        self._enforced = paths.system
        person_uid, config = find_person(paths, settings)
        self._trusted = trusted_uids(person_uid, system=paths.system)
        self._config, self._bound = config, bound_from(config) if paths.system else None
        self._claim = claim(paths.state / "grants", self.name)
        self._arbiter = Arbiter(paths.state / "grants", config / reader.NAME)
        self._stop = threading.Event()
        threading.Thread(target=self._watch, name="watch", daemon=True).start()

    @property
    def revision(self) -> str:
        return self._arbiter.revision

    def identify(self, uid: int, token: str | None, request: Request | None) -> Caller:
        if token is None and uid in self._trusted:
            return self._trusted[uid]
        return decide(self._arbiter, uid, token, request)

    def run(self, action: Action[Any], caller: Caller, args: Arguments) -> Json:
        with self._arbiter.lock:
            if action is not decisions.decide:  # which reads the file itself
                self._arbiter.refresh()
            call = Call(self._arbiter, caller, action.name, self._enforced)
            return action.run(call, args)

    def state(self, caller: Caller) -> Json:
        if not caller.is_person:
            return self.run(decisions.whoami, caller, Arguments())
        return self.run(minds.show_grants, caller, Arguments()) | {"health": vars(self.health())}

    def frozen(self) -> AbstractContextManager[object]:
        return self._arbiter.lock

    def health(self) -> Health:
        arbiter = self._arbiter
        if self._bound and bound_from(self._config) != self._bound:
            # Edits would go unseen. This ends the daemon, and systemd binds the new folder.
            raise YantrikError(f"{self._config} was moved or replaced. Starting again.")
        with arbiter.lock:
            arbiter.refresh()
            if arbiter.damage:
                return Health(False, f"Every mind is denied. {arbiter.damage}")
            if trouble := arbiter.unsaved or arbiter.audit.failure:
                return Health(False, trouble)
            notes, count = arbiter.policy.warnings[:2], len(arbiter.registry.minds)
            if waiting := sorted(name for name in arbiter.policy.minds if arbiter.waiting(name)):
                notes.append(f"More for {', '.join(waiting)} waits for: yantrik grants approve.")
        notes += [*repairs.warnings(arbiter.folder), *arbiter.audit.damage]
        if not self._enforced:
            notes.append(_ADVISORY)
        return Health(True, f"{count} {'mind' if count == 1 else 'minds'}", "\n".join(notes))

    def close(self) -> None:
        self._stop.set()
        with self._arbiter.lock:
            self._claim.close()

    def _watch(self) -> None:
        """Notice edits that take rights away, even while no mind is calling."""
        while not self._stop.wait(_WATCH_SECONDS):
            with self._arbiter.lock:
                self._arbiter.refresh()
