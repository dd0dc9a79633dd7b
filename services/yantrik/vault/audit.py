"""Who did what to the vault. A secret appears by its random id, since names are secret too."""

import logging
import time
from collections.abc import Iterator
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.host.appendlog import AppendLog, Entry

log = logging.getLogger(__name__)

FORMAT = 1


class Audit:
    def __init__(self, folder: Path) -> None:
        self._log = AppendLog(folder / "audit.log", FORMAT)
        self.failure: str | None = None  # why the last entry could not be written

    def record(self, who: str, action: str, secret_id: str | None, outcome: str) -> None:
        """A full disk must not keep the person from their secrets, so it shows in the health."""
        at = round(time.time(), 6)
        entry = {"at": at, "who": who, "action": f"vault_{action}", "id": secret_id}
        try:
            self._log.append([entry | {"outcome": outcome}])
        except YantrikError as error:
            self.failure = f"The audit log cannot be written. {error}"
            log.error("%s", self.failure)
        else:
            self.failure = None

    def newest_first(self) -> Iterator[Entry]:
        return self._log.newest_first()
