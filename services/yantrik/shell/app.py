"""The shell as the surface sees it: its actions, callers, state and health."""

import threading
from contextlib import AbstractContextManager, ExitStack, closing
from typing import Any

from yantrik.errors import YantrikError
from yantrik.host import dumps
from yantrik.host.auditlog import Audit
from yantrik.host.files import claim
from yantrik.host.paths import Paths
from yantrik.host.settings import Settings, find_person
from yantrik.llm.choice import model_for
from yantrik.llm.keys import Keys
from yantrik.policy.rights import ACT
from yantrik.shell.actions import approvals as approving
from yantrik.shell.actions import audit as auditing
from yantrik.shell.actions import chat, consolidation, maintenance, windows
from yantrik.shell.actions import model as choosing
from yantrik.shell.app_host import HostedApp
from yantrik.shell.approvals import Approvals
from yantrik.shell.background import Upkeep
from yantrik.shell.companion.bond import Bond
from yantrik.shell.consolidation.runner import Consolidator
from yantrik.shell.consolidation.schedule import Schedule
from yantrik.shell.parts import Call, Parts, state_folder
from yantrik.shell.permits import Permits
from yantrik.shell.shelf import Shelf
from yantrik.surface.actions import Action, Arguments, Health, declared_in
from yantrik.surface.arbitration import ask_the_arbiter
from yantrik.surface.callers import Caller, Identify
from yantrik.surface.wire import Json


class ShellApp:
    name = "shell"
    summary = "The companion, the apps, and the approvals that guard them"
    actions = declared_in(
        [windows, chat, approving, auditing, consolidation, choosing, maintenance]
    )

    def __init__(self, paths: Paths, settings: Settings) -> None:
        dumps.forbid()  # it holds a conversation, and perhaps a key
        person_uid, _ = find_person(paths, settings)
        patience = settings.surface.stall_seconds

        def callers_of(app: str) -> Identify:
            return ask_the_arbiter(paths, person_uid, patience, app)

        self.identify = callers_of(self.name)
        self._lock = threading.RLock()
        with ExitStack() as held:
            held.enter_context(claim(state_folder(paths), self.name))
            audit = Audit(state_folder(paths))
            approvals = Approvals(audit)
            permits = Permits(paths, approvals, audit)
            shelf = Shelf(
                paths,
                lambda name, module: HostedApp(name, module, paths, permits, audit),
                callers_of,
                patience,
            )
            held.enter_context(closing(shelf))
            keys, bond = Keys(paths), Bond(state_folder(paths))
            self._parts = Parts(
                paths, audit, approvals, permits, shelf, keys, bond, Consolidator(audit)
            )
            held.enter_context(closing(Upkeep(self._parts)))
            if not paths.system:
                held.enter_context(closing(Schedule(self._parts)))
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
            if caller.is_person or request.wish.mind == caller.name
        ]
        apps = {name: app.summary for name, app in parts.shelf.apps.items()}
        seen: Json = {"apps": apps, "open": list(parts.opened), "approvals": waiting}
        return seen | {"health": vars(self.health())} if caller.is_person else seen

    def permit(
        self, action: Action[Any], caller: Caller, args: Arguments, approval: str | None
    ) -> None:
        self._parts.permits.check(self.name, action, caller, args, approval)

    def run(self, action: Action[Any], caller: Caller, args: Arguments) -> Json:
        return action.run(Call(self._parts, caller), args)

    def frozen(self) -> AbstractContextManager[object]:
        return self._lock

    def health(self) -> Health:
        parts = self._parts
        if parts.audit.failure:
            return Health(False, parts.audit.failure)
        try:
            model = model_for(parts.paths, parts.keys, None)
            talks = f"the model {model.name}" if model.configured else "no model: yantrik setup"
        except YantrikError as error:
            return Health(False, str(error))
        warnings = filter(None, [*parts.shelf.faults, parts.audit.damage])
        return Health(True, f"{len(parts.shelf.apps)} apps; {talks}", "\n".join(warnings))

    def close(self) -> None:
        self._held.close()
