"""When incognito was on. An agent's transcript holds those turns too, and they must stay out."""

import math
from bisect import bisect

from yantrik.host.auditlog import AuditLog
from yantrik.memory.storage.incognito import Incognito


class Pauses:
    def __init__(self, audit: AuditLog, incognito: Incognito) -> None:
        self._audit, self._incognito = audit, incognito
        self._read_for: float | None = math.nan  # the last switch when the log was read
        self._switches: list[tuple[float, str]] = []

    def covers(self, at: float) -> bool:
        if self._read_for != (switched_at := self._incognito.switched_at):
            entries = (one for one in self._audit.newest_first() if one["action"] == "incognito")
            found = ((one["at"], one["outcome"]) for one in entries)
            self._switches = sorted(switch for switch in found if switch[1] in ("on", "off"))
            self._read_for = switched_at
        place = bisect(self._switches, (at, ""))
        return 0 < place < len(self._switches) and self._switches[place - 1][1] == "on"
