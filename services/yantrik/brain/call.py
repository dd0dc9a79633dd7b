"""The parts of the running service, and one caller's handle on them."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from yantrik.brain.core import inbox
from yantrik.brain.keeper import Keeper
from yantrik.brain.presentation import View
from yantrik.brain.privacy import Heard, NewWords, Privacy
from yantrik.brain.ticker import Ticker
from yantrik.dates import Due, parse_due, read_when
from yantrik.errors import YantrikError
from yantrik.host.auditlog import Audit
from yantrik.host.zones import find_zone
from yantrik.purge.queue import JobQueue
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Json, Refusal

_ROUNDING = 0.001  # seconds that a time may gain on its way from one clock to the other


@dataclass(frozen=True)
class Parts:
    keeper: Keeper
    privacy: Privacy
    ticker: Ticker
    jobs: JobQueue
    audit: Audit
    leases: dict[str, float]  # until when `deliver` gives each urge to no second caller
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
        """Catch up with the memory, and hold the lock. Call no other service in the block."""
        with self.parts.privacy.current() as heard:
            yield self.view(heard.quotes)

    def admitting(self, new_words: NewWords) -> AbstractContextManager[Heard]:
        """Like `viewing`, for a call that brings words to keep. Incognito screens none."""
        privacy = self.parts.privacy
        return privacy.current(lambda state: () if privacy.incognito else new_words(state))

    def view(self, quotes: dict[str, Json]) -> View:
        """Return the state as it is now. Call it only within `viewing` or `admitting`."""
        keeper, zone = self.parts.keeper, find_zone(self.zone)
        state, incognito = keeper.change(inbox.open_due), self.parts.privacy.incognito
        return View(state, keeper.clock.now(), self.caller, zone, quotes, incognito)

    def refuse_in_incognito(self) -> None:
        if self.parts.privacy.incognito:
            raise Refusal("Incognito is on. Turn it off first: yantrik incognito off")

    def record(self, item_id: str | None, outcome: str) -> None:
        self.parts.audit.record(self.caller.name, self.action, item_id, outcome)

    def when(self, untrusted: str, present: Due | None = None) -> Due:
        """Read when a reminder is due. `present` is its time so far, if it is being changed."""
        try:
            return read_when(untrusted, self.local(self.parts.keeper.clock.now().wall), present)
        except YantrikError as error:
            raise Refusal(f"Bad argument 'at': {error}") from None

    def local(self, wall: float) -> datetime:
        return datetime.fromtimestamp(wall, find_zone(self.zone))

    def until(self, untrusted: str) -> float:
        """Read the end of a pause, and return it on the brain's clock."""
        now = self.parts.keeper.clock.now()
        try:
            at = now.from_wall(parse_due(untrusted, self.local(now.wall)).at.timestamp())
        except YantrikError as error:
            raise Refusal(f"Bad argument 'until': {error}") from None
        if at <= now.at + _ROUNDING:
            raise Refusal("Bad argument 'until': that time has passed. Give one such as 2h.")
        return at
