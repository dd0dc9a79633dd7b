"""The brain's reminders and notices, for a briefing."""

from dataclasses import dataclass, field

from yantrik.host.paths import Paths
from yantrik.memory.access.call import Call
from yantrik.memory.access.view import View
from yantrik.surface.client import Client, RemoteError, Unavailable
from yantrik.surface.wire import Json

_TIMEOUT_SECONDS = 5
_TOLD_ELSEWHERE = "conflicts"  # a briefing has a section of its own for them


@dataclass(frozen=True)
class Agenda:
    urges: list[Json] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def reminders(self, view: View) -> list[Json]:
        return [urge for urge in self._within(view) if urge["signal"] == "reminder"]

    def notices(self, view: View) -> list[Json]:
        return [
            urge
            for urge in self._within(view)
            if urge["signal"] != "reminder" and urge["source"] != _TOLD_ELSEWHERE
        ]

    def _within(self, view: View) -> list[Json]:
        """Return the urges whose memories are in scope. The brain has applied the grants."""
        return [u for u in self.urges if view.is_open and all(map(view.get, u["memories"]))]


def fetch(paths: Paths, call: Call) -> Agenda:
    """Ask the brain for the agenda. Hold no lock meanwhile: the brain calls the memory in turn."""
    caller = call.caller
    if not paths.has_run("brain"):
        return Agenda()
    reader = {
        "name": caller.name,
        "is_person": caller.is_person,
        "grants": sorted(caller.grants),
        "namespaces": caller.namespaces,
    }
    try:
        with Client(paths.socket("brain"), timeout=_TIMEOUT_SECONDS) as brain:
            return Agenda(brain.act("agenda", reader=reader, zone=call.zone_name)["urges"])
    except (RemoteError, Unavailable) as error:
        return Agenda(warnings=[f"Reminders and notices are missing. {error}"])
