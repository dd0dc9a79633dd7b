"""Who changed what. It holds ids and outcomes, never a memory's text, a query or a secret."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.host.appendlog import AppendLog, Entry
from yantrik.memory.records import (
    Change,
    Conflict,
    Consolidation,
    Fix,
    Memory,
    Proposal,
    Triple,
    now,
)

FORMAT = 1

Event = tuple[str | None, str]
"""An id, if there is one, and an outcome."""


class Audit:
    def __init__(self, path: Path) -> None:
        self._log = AppendLog(path, FORMAT)
        self.failure: str | None = None  # why the last entry could not be written

    def record(self, who: str, action: str, events: Iterable[Event]) -> None:
        head = {"at": now(), "who": who, "action": action}
        try:
            self._log.append(head | {"id": id_, "outcome": outcome} for id_, outcome in events)
        except YantrikError as error:
            self.failure = str(error)
            raise
        self.failure = None

    def newest_first(self) -> Iterator[Entry]:
        return self._log.newest_first()


def events_of(change: Change) -> Iterator[Event]:
    """Read from the change itself, so that no action can leave a part of it out."""
    for memory, _ in change.added:
        yield memory.id, "stored"
    for memory in change.updated:
        yield memory.id, "superseded" if memory.superseded_by else "updated"
    for link in change.saved:
        match link:
            case Triple():
                yield link.id, "triple stored"
            case Conflict():
                yield link.id, "conflict resolved" if link.resolution else "conflict flagged"
            case Proposal():
                yield link.id, "proposed"
            case Fix():
                yield link.id, f"fix {link.outcome.replace('_', ' ')}"
            case Consolidation():
                yield link.id, f"consolidation {'undone' if link.undone_at else link.outcome}"
    for item in change.removed:
        name = type(item).__name__.lower()
        yield item.id, "forgotten" if isinstance(item, Memory) else f"{name} removed"
