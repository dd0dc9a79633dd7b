"""Who did what, and what came of it. It holds ids and outcomes: never text, a query or a secret."""

import logging
import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.host.appendlog import AppendLog, Entry
from yantrik.host.zones import find_zone, local_zone_name

log = logging.getLogger(__name__)

FORMAT = 1
UNWRITABLE = "The audit log cannot be written."

Event = tuple[str | None, str]
"""An id, if there is one, and an outcome."""


class AuditLog:
    """The one format of every service's log. An entry that cannot be written raises."""

    def __init__(self, path: Path, *, synced: bool = True) -> None:
        self._log = AppendLog(path, FORMAT, synced=synced)
        self.failure: str | None = None  # why the last entry could not be written

    @property
    def size(self) -> int:
        return self._log.size

    def record(self, who: str, action: str, events: Iterable[Event]) -> None:
        head = {"at": round(time.time(), 6), "who": who, "action": action}
        try:
            self._log.append(head | {"id": id_, "outcome": outcome} for id_, outcome in events)
        except YantrikError as error:
            self.failure = f"{UNWRITABLE} {error}"
            raise
        self.failure = None

    def newest_first(self) -> Iterator[Entry]:
        return self._log.newest_first()


class Audit:
    """For a service that must go on when its log cannot."""

    def __init__(self, folder: Path, prefix: str = "") -> None:
        self._prefix = prefix
        self._log = AuditLog(folder / "audit.log")

    @property
    def failure(self) -> str | None:
        return self._log.failure

    def record(self, who: str, action: str, item_id: str | None, outcome: str) -> None:
        """A full disk must not keep the person from their secrets or notices, so nothing raises."""
        try:
            self._log.record(who, self._prefix + action, [(item_id, outcome)])
        except YantrikError as error:
            log.error("%s %s", UNWRITABLE, error)

    def newest_first(self) -> Iterator[Entry]:
        return self._log.newest_first()


def dated(entries: Iterable[Entry], zone_name: str) -> list[Entry]:
    """With their times in ISO 8601, in that zone or else this process's."""
    zone = find_zone(zone_name or local_zone_name())
    return [one | {"at": datetime.fromtimestamp(one["at"], zone).isoformat()} for one in entries]
