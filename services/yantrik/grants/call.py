"""One caller's handle on the arbiter."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.grants.arbiter import Arbiter
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Denied, NotFound


@dataclass(frozen=True)
class Call:
    arbiter: Arbiter
    caller: Caller
    action: str
    enforced: bool  # under systemd, where the person's programs cannot touch the baseline

    @property
    def folder(self) -> Path:
        return self.arbiter.folder

    def need_password(self) -> None:
        """Refuse all but root. Any of the person's programs can call, but root takes a password."""
        if self.enforced and not self.caller.is_root:
            raise Denied(f"{self.action} needs the person's password. Use the yantrik command.")

    def need_mind(self, name: str) -> None:
        if name not in self.arbiter.names:
            raise NotFound(f"No mind is named {name}. See them with: yantrik mind list")

    def record(self, mind: str | None, outcome: str) -> None:
        self.arbiter.audit.change(self.caller.name, self.action, mind, outcome)

    def record_if_possible(self, mind: str, outcome: str) -> None:
        """Log a revocation, which must work on a full disk. The health shows a failure."""
        with suppress(YantrikError):
            self.record(mind, outcome)
