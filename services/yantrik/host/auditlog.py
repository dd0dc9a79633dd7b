"""Who did what, and what came of it. It holds ids and outcomes: never text, a query or a secret."""

import logging
import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.host.appendlog import AppendLog, DamagedLog, Entry, salvage
from yantrik.host.files import write_whole
from yantrik.host.zones import find_zone, local_zone_name

log = logging.getLogger(__name__)

FORMAT = 1
UNWRITABLE = "The audit log cannot be written."

_FIELDS = {"at", "who", "action", "id", "outcome"}
_CHECKED_AT_START = 1000  # the newest entries; damage in older ones shows when they are read

Event = tuple[str | None, str]
"""An id, if there is one, and an outcome."""


class AuditLog:
    """Every service's audit log. Recording raises if the entry cannot be written."""

    def __init__(self, path: Path, *, synced: bool = True) -> None:
        self._path = path
        self.failure: str | None = None  # why the last entry could not be written
        self.damage = ""  # what was found wrong with the file, for the service's health
        try:
            self._log = AppendLog(path, FORMAT, synced=synced)
            is_sound = all(map(_is_entry, islice(self._log.newest_first(), _CHECKED_AT_START)))
        except DamagedLog:
            is_sound = False
        if not is_sound:
            self._repair(synced=synced)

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
        return filter(_is_entry, self._log.newest_first(self._note_damage))

    def _note_damage(self) -> None:
        self.damage = f"{self._path} has damaged lines, which are skipped."

    def _repair(self, *, synced: bool) -> None:
        """Keep the valid entries, and add one that records the gap."""
        lines, _ = salvage(self._path.read_bytes(), self._path, FORMAT, _is_entry)
        write_whole(self._path, b"".join(lines))
        self._log = AppendLog(self._path, FORMAT, synced=synced)
        self.record("service", "mend_log", [(None, "damaged: earlier entries may be missing")])
        self.damage = f"{self._path} was empty or damaged. {len(lines) - 1:,} entries were kept."
        log.error("%s", self.damage, extra={"YANTRIK_EVENT": "damaged"})


def _is_entry(entry: Entry) -> bool:
    return entry.keys() >= _FIELDS


class Audit:
    """An audit log for a service that must keep working when the log cannot be written."""

    def __init__(self, folder: Path, prefix: str = "") -> None:
        self._prefix = prefix
        self._log = AuditLog(folder / "audit.log")

    @property
    def failure(self) -> str | None:
        return self._log.failure

    @property
    def damage(self) -> str:
        return self._log.damage

    def record(self, who: str, action: str, item_id: str | None, outcome: str) -> None:
        """Never raises: a full disk must not keep the person from their secrets or notices."""
        try:
            self._log.record(who, self._prefix + action, [(item_id, outcome)])
        except YantrikError as error:
            log.error("%s %s", UNWRITABLE, error)

    def newest_first(self) -> Iterator[Entry]:
        return self._log.newest_first()


def dated(entries: Iterable[Entry], zone_name: str) -> list[Entry]:
    """Return the entries with ISO 8601 times, in the named zone or else the local one."""
    zone = find_zone(zone_name or local_zone_name())
    return [one | {"at": datetime.fromtimestamp(one["at"], zone).isoformat()} for one in entries]
