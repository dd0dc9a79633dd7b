"""The times of a repeating reminder. Instants are seconds since 1970."""

import heapq
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise, takewhile

from yantrik.dates import rrules, spans
from yantrik.host.zones import find_zone

MAX_DATES = 1000  # skipped, and added
NEVER = "it has no time that is still to come"
STAMP = "%Y%m%dT%H%M%SZ"

_DAY = 86400
_CLOCK_CHANGE = timedelta(hours=3)  # no change of the clocks is larger


@dataclass(frozen=True)
class Series:
    """RFC 5545's recurrence set: a rule's times on a zone's wall clock, with exceptions."""

    start: str  # DTSTART on the wall clock, in ISO 8601
    zone: str
    rule: str = ""  # RRULE, with any UNTIL in UTC
    lead: float = 0  # the reminder comes this many seconds before each of the rule's times
    skipped: tuple[float, ...] = ()  # these two are times of the reminder, so `lead` is taken off
    added: tuple[float, ...] = ()

    @property
    def wall_start(self) -> datetime:
        return datetime.fromisoformat(self.start)

    @property
    def until(self) -> datetime | None:
        stamp = rrules.parts_of(self.rule).get("UNTIL")
        return datetime.strptime(stamp, STAMP).replace(tzinfo=UTC) if stamp else None

    def after(self, instant: float) -> Iterator[float]:
        """Yield the times after an instant, in order."""
        skipped = set(self.skipped)
        for time in heapq.merge(self._by_rule(instant), sorted(self.added)):
            if time > instant and time not in skipped:
                yield (instant := time)

    def first_after(self, instant: float) -> float | None:
        return next(self.after(instant), None)

    def between(self, start: float, end: float) -> Iterator[float]:
        """Yield the times after `start`, up to and with `end`."""
        return takewhile(lambda time: time <= end, self.after(start))

    def latest(self, known: float, end: float) -> float:
        """Return the last time up to `end`, given an earlier one, without passing all between."""
        if (until := self.until) and not self.added:
            end = min(end, until.timestamp() - self.lead + _DAY)
        reach = 3600.0
        while not (found := deque(self.between(max(known, end - reach), end), maxlen=1)):
            if end - reach <= known:
                return known
            reach *= 4
        return found[0]

    def least_gap(self, instant: float) -> float:
        """Return the shortest wait between the times that follow an instant."""
        times = list(islice(self.after(instant), 2 * rrules.MAX_TIMES_A_DAY + len(self.added)))
        return min((b - a for a, b in pairwise(times)), default=float("inf"))

    def ahead(self, now: float) -> "Series":
        """Return the series without the exceptions that have passed."""
        skipped, added = (tuple(t for t in each if t > now) for each in (self.skipped, self.added))
        return replace(self, skipped=skipped, added=added)

    def without(self, time: float, now: float) -> "Series":
        """Skip one time. Skips of long ago are dropped."""
        kept = sorted({time, *(each for each in self.skipped if each > now - 30 * _DAY)})
        if len(kept) > MAX_DATES:
            raise ValueError(f"at most {MAX_DATES:,} times of a reminder can be skipped")
        return replace(self, skipped=tuple(kept))

    def _by_rule(self, instant: float) -> Iterator[float]:
        if not self.rule:
            return
        zone, until = find_zone(self.zone), self.until
        near = datetime.fromtimestamp(instant + self.lead, zone).replace(tzinfo=None)
        near -= _CLOCK_CHANGE
        for wall in rrules.wall_times(self.rule, self.wall_start, near):
            if wall < near:
                continue
            # A time that the clocks skip comes that much later. One that they repeat comes once.
            moment = wall.replace(tzinfo=zone)
            if until and moment.timestamp() > until.timestamp():
                return
            yield earlier(moment, self.lead).timestamp()


def earlier(moment: datetime, lead: float) -> datetime:
    """Go back by seconds. Whole days keep the time on the wall clock, as in RFC 5545."""
    days = int(lead / _DAY)
    moved = moment - timedelta(days) if days else moment
    return spans.elapsed(moved, timedelta(seconds=days * _DAY - lead))
