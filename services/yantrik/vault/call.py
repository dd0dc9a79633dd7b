"""One caller's handle on the vault."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from yantrik.errors import YantrikError
from yantrik.surface.callers import Caller
from yantrik.surface.wire import NotFound, Refusal
from yantrik.vault.copies import Copies
from yantrik.vault.keeper import Keeper, Locked, Secret
from yantrik.vault.throttle import WrongPassphrase

_FAILURES: dict[type[YantrikError], str] = {
    WrongPassphrase: "wrong passphrase",
    Locked: "refused: locked",
    NotFound: "not found",
    Refusal: "refused",
}


@dataclass(frozen=True)
class Call:
    keeper: Keeper
    copies: Copies
    caller: Caller
    action: str

    @contextmanager
    def turn(self) -> Iterator[Keeper]:
        """Hold the vault's lock. A failure is audited by its kind, never by its message."""
        with self.keeper.turns.turn():
            self.keeper.lock_if_idle()
            try:
                yield self.keeper
            except YantrikError as error:
                self.record(_FAILURES.get(type(error), "failed"))
                raise

    def record(self, outcome: str, secret: Secret | None = None) -> None:
        secret_id = secret.id if secret else None
        self.keeper.audit.record(self.caller.name, self.action, secret_id, outcome)
