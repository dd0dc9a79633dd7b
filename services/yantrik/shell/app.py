"""The shell service: it wires the parts together, and gives the server its actions and state."""

import threading
from contextlib import AbstractContextManager, ExitStack, closing
from typing import Any

from yantrik.errors import YantrikError
from yantrik.host import dumps
from yantrik.host.auditlog import Audit
from yantrik.host.files import claim
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings, find_person
from yantrik.llm.keys import Keys
from yantrik.llm.local.server import LocalServer
from yantrik.policy.rights import ACT
from yantrik.shell.actions import agents, approvals, chat, maintenance, model, sources, windows
from yantrik.shell.approvals import Approvals
from yantrik.shell.background import DailyConsolidation, Upkeep
from yantrik.shell.companion.bond import Bond
from yantrik.shell.consolidation.runner import Consolidator
from yantrik.shell.parts import Call, Parts, state_folder
from yantrik.shell.permits import Permits
from yantrik.shell.registry import AppRegistry
from yantrik.sources.follower import Follower
from yantrik.surface.actions import Action, Arguments, Health, declared_in
from yantrik.surface.arbitration import ask_the_arbiter
from yantrik.surface.callers import Caller, Identify
from yantrik.surface.wire import Json


class ShellApp:
    name = "shell"
    summary = "The companion, the apps, and the approvals that guard them"
    actions = declared_in([windows, chat, approvals, model, maintenance, sources, agents])

    def __init__(self, paths: Paths, settings: Settings) -> None:
        dumps.forbid()  # a core dump would hold conversations, and perhaps a key
        person_uid, _ = find_person(paths, settings)
        timeout = settings.surface.stall_seconds

        def callers_of(app: str) -> Identify:
            return ask_the_arbiter(paths, person_uid, timeout, app)

        self.identify = callers_of(self.name)
        self._expecting = threading.Lock()
        with ExitStack() as held:
            held.enter_context(claim(state_folder(paths), self.name))
            audit = Audit(state_folder(paths))
            requests = Approvals(audit)
            permits = Permits(paths, requests, audit)
            registry = AppRegistry(paths, permits, audit, callers_of, timeout)
            held.enter_context(closing(registry))
            keys, bond = Keys(paths), Bond(state_folder(paths))
            follower = held.enter_context(closing(Follower(paths)))
            local = held.enter_context(closing(LocalServer(paths)))
            consolidator = Consolidator(audit)
            self._parts = Parts(
                paths, audit, requests, permits, registry, keys, bond, consolidator, follower, local
            )
            held.enter_context(closing(Upkeep(self._parts)))
            if not paths.system:
                held.enter_context(closing(DailyConsolidation(self._parts)))
            self._held = held.pop_all()

    @property
    def revision(self) -> str:
        waiting = [request.id for request in self._parts.approvals.waiting()]
        return f"{hash((*self._parts.opened, *waiting)) & 0xFFFF_FFFF_FFFF:012x}"

    def state(self, caller: Caller) -> Json:
        if not caller.may(ACT):
            return {}
        parts = self._parts
        waiting = [
            request.as_json()
            for request in parts.approvals.waiting()
            if caller.is_person or request.call.mind == caller.name
        ]
        apps = {name: app.summary for name, app in parts.registry.apps.items()}
        seen: Json = {"apps": apps, "open": list(parts.opened), "approvals": waiting}
        return seen | {"health": vars(self.health())} if caller.is_person else seen

    def permit(
        self, action: Action[Any], caller: Caller, args: Arguments, approval: str | None
    ) -> None:
        self._parts.permits.check(self.name, action, caller, args, approval)

    def run(self, action: Action[Any], caller: Caller, args: Arguments) -> Json:
        return action.run(Call(self._parts, caller), args)

    def frozen(self) -> AbstractContextManager[object]:
        """Only calls with `expect_revision` take this lock, and no service makes one."""
        return self._expecting

    def health(self) -> Health:
        parts = self._parts
        if parts.audit.failure:
            return Health(False, parts.audit.failure)
        try:
            chosen = parts.model()
            talks = f"the model {chosen.name}" if chosen.configured else "no model: yantrik setup"
        except YantrikError as error:
            return Health(False, str(error))
        warnings = filter(
            None, [*parts.registry.faults, parts.audit.damage, *parts.follower.troubles()]
        )
        return Health(True, f"{len(parts.registry.apps)} apps; {talks}", "\n".join(warnings))

    def close(self) -> None:
        self._held.close()
