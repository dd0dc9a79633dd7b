"""Serving one app's module, with the permits, cleaning and audit that every app gets."""

import hashlib
import json
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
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
        self._lock = threading.RLock()  # makes the actions that change things take turns
        self._thread = threading.local()  # `freeze` is this thread's hold from `frozen`
        self._revision_key = secrets.token_bytes(16)

    @property
    def revision(self) -> str:
        """Hash the state, which lives in files and units that can change behind the app's back."""
        try:
            state = self._state(kit.Call(PERSON, self._paths))
            text = json.dumps(state, sort_keys=True, default=str)
        except (Exception, SystemExit) as error:  # noqa: BLE001 - the action still needs its reply
            text = type(error).__name__
        return hashlib.blake2b(text.encode(), key=self._revision_key, digest_size=8).hexdigest()

    def state(self, caller: Caller) -> Json:
        if not caller.may(ACT):
            return {}
        with self._calling(caller) as call:
            state = self._state(call)
        return self._shown(caller, state)

    def permit(
        self, action: Action[Any], caller: Caller, args: Arguments, approval: str | None
    ) -> None:
        if isinstance(args, kit.Arguments):
            try:
                with self._calling(caller) as call:
                    args.vet(call)
            except Refusal:
                self._record(caller, action, "refused outright")
                raise
        self._permits.check(self.name, action, caller, args, approval)

    def run(self, action: Action[Any], caller: Caller, args: Arguments) -> Json:
        changes, outcome = action.grade is not Grade.SAFE, "failed"
        lock = self._lock if changes and not self._concurrent else nullcontext()
        with self._calling(caller) as call, lock:
            try:
                result = action.run(call, args)
                outcome = "done"
            finally:
                if changes:
                    self._revision_key = secrets.token_bytes(16)
                if changes or not caller.is_person:
                    self._record(caller, action, outcome)
        return self._shown(caller, result)

    def frozen(self) -> AbstractContextManager[object]:
        self._thread.freeze = freeze = ExitStack()
        freeze.enter_context(self._lock)
        return freeze

    def health(self) -> Health:
        return Health(True, self.summary)

    def close(self) -> None:
        """An app's module holds nothing open."""

    @contextmanager
    def _calling(self, caller: Caller) -> Iterator[kit.Call]:
        """Run app code, and clean its errors: they can quote a file name or a program's output."""
        try:
            yield kit.Call(caller, self._paths)
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
            raise Refusal(self._clean(cause)) from None
        except SystemExit:
            raise YantrikError(f"The {self.name} app exited. It should raise Refusal.") from None
        except YantrikError as error:
            if not caller.is_person:
                error.args = (self._clean(str(error)),)
            raise

    def _clean(self, value: Any) -> Any:
        """Cleaning calls the vault. The app's code has finished by now, so unlock it first."""
        if freeze := getattr(self._thread, "freeze", None):
            freeze.close()
        return output.clean_all(value, self._paths)

    def _shown(self, caller: Caller, result: object) -> Json:
        if not isinstance(result, dict):
            raise YantrikError(
                f"The {self.name} app gave a {type(result).__name__}. It should return a dict."
            )
        return result if caller.is_person else dict(self._clean(result))

    def _record(self, caller: Caller, action: Action[Any], outcome: str) -> None:
        self._audit.record(caller.name, f"{self.name}.{action.name}", None, outcome)
