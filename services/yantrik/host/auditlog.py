"""Who did what, for a service that must go on when its log cannot. It holds ids, and no text."""

import logging
import time
from collections.abc import Iterator
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.host.appendlog import AppendLog, Entry

log = logging.getLogger(__name__)

FORMAT = 1


class Audit:
    def __init__(self, folder: Path, prefix: str = "") -> None:
        self._prefix = prefix
        self._log = AppendLog(folder / "audit.log", FORMAT)
        self.failure: str | None = None  # why the last entry could not be written

    def record(self, who: str, action: str, item_id: str | None, outcome: str) -> None:
        """A full disk must not keep the person from their secrets or notices, so nothing raises."""
        at = round(time.time(), 6)
        entry = {"at": at, "who": who, "action": self._prefix + action, "id": item_id}
        try:
            self._log.append([entry | {"outcome": outcome}])
        except YantrikError as error:
            self.failure = f"The audit log cannot be written. {error}"
            log.error("%s", self.failure)
        else:
            self.failure = None

    def newest_first(self) -> Iterator[Entry]:
        return self._log.newest_first()
