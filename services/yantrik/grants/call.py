"""One caller's handle on the arbiter."""

from dataclasses import dataclass

from yantrik.grants.arbiter import Arbiter
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Denied


@dataclass(frozen=True)
class Call:
    arbiter: Arbiter
    caller: Caller
    action: str
    enforced: bool  # under systemd, where the person's programs cannot touch the baseline

    def need_password(self) -> None:
        """Any program of the person's can use this socket. Only their password gives uid 0."""
        if self.enforced and not self.caller.is_root:
            raise Denied(f"{self.action} needs the person's password. Use the yantrik command.")

    def record(self, mind: str | None, outcome: str) -> None:
        self.arbiter.audit.change(self.caller.name, self.action, mind, outcome)
