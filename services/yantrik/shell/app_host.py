"""An app's module as the surface sees it, with the guards that every app gets."""

import hashlib
import json
import secrets
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from types import ModuleType
from typing import Any

from yantrik.errors import YantrikError
from yantrik.host.auditlog import Audit
from yantrik.host.paths import Paths
from yantrik.policy.rights import ACT
from yantrik.shell import kit, output
from yantrik.shell.permits import Permits
from yantrik.surface.actions import Action, Arguments, Grade, Health, declared_in
from yantrik.surface.callers import PERSON, Caller
from yantrik.surface.wire import Json, Refusal


class HostedApp:
    def __init__(
        self, name: str, module: ModuleType, paths: Paths, permits: Permits, audit: Audit
    ) -> None:
        self.name = name
        self.summary = (module.__doc__ or name).strip().splitlines()[0].rstrip(".")
        self.actions = declared_in([module])
        self._state: Callable[[kit.Call], Json] = getattr(module, "state", lambda call: {})
        self._concurrent: bool = getattr(module, "CONCURRENT", False)
        self._paths, self._permits, self._audit = paths, permits, audit
        self._lock = threading.RLock()
        self._changed = secrets.token_bytes(16)

    @property
    def revision(self) -> str:
        """The state lives in files and units that change behind the app's back, so it is hashed."""
        try:
            state = json.dumps(self.state(PERSON), sort_keys=True, default=str)
        except Exception as error:  # noqa: BLE001 - an action that has run must still be answered
            state = type(error).__name__
        return hashlib.blake2b(state.encode(), key=self._changed, digest_size=8).hexdigest()

    def state(self, caller: Caller) -> Json:
        return self._shown(caller, self._as(caller, self._state)) if caller.may(ACT) else {}

    def permit(
        self, action: Action[Any], caller: Caller, args: Arguments, approval: str | None
    ) -> None:
        if isinstance(args, kit.Arguments):
            try:
                self._as(caller, args.vet)
            except Refusal:
                self._record(caller, action, "refused outright")
                raise
        self._permits.check(self.name, action, caller, args, approval)

    def run(self, action: Action[Any], caller: Caller, args: Arguments) -> Json:
        changes, outcome = action.grade is not Grade.SAFE, "failed"
        with self._lock if changes and not self._concurrent else nullcontext():
            try:
                result = self._as(caller, lambda call: action.run(call, args))
                outcome = "done"
                return self._shown(caller, result)
            finally:
                if changes:
                    self._changed = secrets.token_bytes(16)
                if changes or not caller.is_person:
                    self._record(caller, action, outcome)

    def frozen(self) -> AbstractContextManager[object]:
        return self._lock

    def health(self) -> Health:
        return Health(True, self.summary)

    def close(self) -> None:
        """An app's module holds nothing open."""

    def _as(self, caller: Caller, work: Callable[[kit.Call], Any]) -> Any:
        """An error can quote a file's name or a program's words, so it is cleaned too."""
        try:
            return work(kit.Call(caller, self._paths))
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
            raise Refusal(output.clean(cause, self._paths)) from None
        except SystemExit:
            raise YantrikError(f"The {self.name} app exited. It should raise Refusal.") from None
        except YantrikError as error:
            if not caller.is_person:
                error.args = (output.clean(str(error), self._paths),)
            raise

    def _shown(self, caller: Caller, result: object) -> Json:
        if not isinstance(result, dict):
            raise YantrikError(
                f"The {self.name} app gave a {type(result).__name__}. It should return a dict."
            )
        return result if caller.is_person else dict(output.clean_all(result, self._paths))

    def _record(self, caller: Caller, action: Action[Any], outcome: str) -> None:
        self._audit.record(caller.name, f"{self.name}.{action.name}", None, outcome)
