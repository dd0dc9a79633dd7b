"""What connecting or disconnecting a tool consists of."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from yantrik.connect.draft import Splice
from yantrik.connect.ledger import Ledger
from yantrik.redaction import redact


class Change(NamedTuple):
    path: Path
    action: Literal["create", "edit", "delete", "wrap", "restore"]
    splices: Sequence[Splice] = ()
    backup: Path | None = None

    def diff(self) -> list[str]:
        """Return the changed lines, with no context: the lines around them may hold a secret."""
        lines = []
        for line, removed, added in self.splices:
            if shown := _signed("-", redact(removed).text) + _signed("+", redact(added).text):
                lines += [f"@@ line {line} @@", *shown]
        return lines


class Step(Protocol):
    """One change to a file. Both methods return None if there is nothing to do."""

    def preview(self, ledger: Ledger) -> Change | None: ...

    def apply(self, ledger: Ledger) -> Change | None: ...


class Plan(NamedTuple):
    steps: Sequence[Step] = ()
    notes: Sequence[str] = ()
    shares_mind: bool = False  # something that stays connected needs it

    def preview(self, ledger: Ledger) -> list[Change]:
        """Return the changes without making them. Raise for any file that cannot be changed."""
        return [change for step in self.steps if (change := step.preview(ledger))]

    def apply(self, ledger: Ledger) -> list[Change]:
        return [change for step in self.steps if (change := step.apply(ledger))]


class Tool(Protocol):
    @property
    def title(self) -> str: ...

    def found(self) -> bool: ...

    def hooked(self) -> bool: ...

    def connecting(self, ledger: Ledger) -> Plan: ...

    def disconnecting(self, ledger: Ledger) -> Plan: ...


def _signed(sign: str, text: str) -> list[str]:
    return [sign + line for line in text.splitlines() if line.strip(", \t")]
