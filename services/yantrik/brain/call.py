"""The parts of the running service, and one caller's handle on them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from yantrik.brain.core import inbox
from yantrik.brain.core.records import Status
from yantrik.brain.keeper import Keeper
from yantrik.brain.presentation import View
from yantrik.brain.privacy import Privacy
from yantrik.brain.ticker import Ticker
from yantrik.dates import parse_due
from yantrik.errors import YantrikError
from yantrik.host.auditlog import Audit
from yantrik.host.zones import find_zone
from yantrik.purge.queue import JobQueue
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Json, Refusal


@dataclass(frozen=True)
class Parts:
    keeper: Keeper
    privacy: Privacy
    ticker: Ticker
    jobs: JobQueue
    audit: Audit
    leases: dict[str, float]  # until when each urge is with someone who is showing it
    upload: bytearray = field(default_factory=bytearray)  # a backup that waits for `restore`


@dataclass(frozen=True)
class Call:
    parts: Parts
    caller: Caller
    action: str
    zone: str

    @property
    def folder(self) -> Path:
        return self.parts.keeper.file.path.parent

    @contextmanager
    def viewing(self) -> Iterator[View]:
        """Caught up with the memory. No urge in the view is forgotten within the block."""
        with self.parts.privacy.current():
            yield self.view()

    def view(self) -> View:
        """The state as it is now. Only while caught up with the memory."""
        keeper, privacy = self.parts.keeper, self.parts.privacy
        quotes, state = privacy.quotes(), keeper.change(inbox.open_due)
        zone = find_zone(self.zone)
        return View(state, keeper.clock.now(), self.caller, zone, quotes, privacy.incognito)

    def record(self, item_id: str | None, outcome: str) -> None:
        self.parts.audit.record(self.caller.name, self.action, item_id, outcome)

    def due(self, name: str, untrusted: str) -> tuple[float, bool]:
        """A time ahead, and whether it is on the wall clock. "In an hour" is on the brain's."""
        now = self.parts.keeper.clock.now()
        try:
            due = parse_due(untrusted, datetime.fromtimestamp(now.wall, find_zone(self.zone)))
        except YantrikError as error:
            raise Refusal(f"Bad argument {name!r}: {error}") from None
        return due.at.timestamp() - (now.wall - now.at) * due.relative, not due.relative

    def until(self, untrusted: str) -> float:
        """The end of a pause, on the brain's clock."""
        (due, by_wall), now = self.due("until", untrusted), self.parts.keeper.clock.now()
        if (at := due - (now.wall - now.at) * by_wall) <= now.at:
            raise Refusal("Bad argument 'until': that time has passed. Give one such as 2h.")
        return at


def inbox_of(view: View) -> Json:
    return {"urges": list(map(view.show, view.having(Status.OPEN))), "incognito": view.incognito}
