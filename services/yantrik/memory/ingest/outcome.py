"""What came of a write."""

from dataclasses import dataclass

from yantrik.contracts.memory.writes import WriteOutcome, Written
from yantrik.redaction.advice import TO_THE_VAULT


@dataclass(frozen=True)
class Outcome:
    outcome: WriteOutcome
    reason: str
    id: str | None = None
    redacted: tuple[str, ...] = ()
    idempotency_conflict: bool = False

    def shown(self) -> Written:
        secrets = f" Redacted: {', '.join(self.redacted)}. {TO_THE_VAULT}" if self.redacted else ""
        result = Written(
            outcome=self.outcome,
            reason=self.reason + secrets,
            id=self.id,
            redacted=list(self.redacted),
        )
        if self.idempotency_conflict:
            result["idempotency_conflict"] = True
        return result
