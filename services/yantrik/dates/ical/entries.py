"""One VEVENT or VTODO, and the reminders that it asks for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from yantrik.dates import rrules, spans
from yantrik.dates.due import Due
from yantrik.dates.ical.zones import Zones
from yantrik.dates.series import MAX_DATES, STAMP, Series, earlier
from yantrik.dates.stamps import OUT_OF_RANGE
from yantrik.host.zones import find_zone, name_of_zone

ONLY = "0"  # the key of an entry's one reminder
NEVER_COMES = "its rule has no time at all"

_MAX_ALARMS, _MAX_LEAD = 10, timedelta(days=366)
_ALL_DAY_AT = timedelta(hours=9)


@dataclass(frozen=True)
class Entry:
    component: Any
    zones: Zones
    now: datetime  # all-day and floating times are in its zone

    @property
    def is_over(self) -> bool:
        status = str(self.component.get("STATUS", "")).upper()
        is_done = "COMPLETED" in self.component and "RRULE" not in self.component
        return status in ("CANCELLED", "COMPLETED") or is_done

    def dues(self, changed: list["Entry"]) -> dict[str, Due]:
        """Return a reminder for each alarm that is still to come, or else for the entry itself.

        `changed` are the occurrences that have entries of their own. Raise ValueError.
        """
        alarms = [
            alarm["TRIGGER"]
            for alarm in self.component.walk("VALARM")[:_MAX_ALARMS]
            if "TRIGGER" in alarm and str(alarm.get("ACTION")).upper() != "NONE"
        ]
        fixed = [self._moment(t.dt, t.params) for t in alarms if not isinstance(t.dt, timedelta)]
        if not (fixed or self._anchor is not None):
            raise ValueError("it has no date")
        now = self.now.timestamp()
        found = {f"at {at.timestamp()}": Due(at, False) for at in fixed if at.timestamp() > now}
        if self._anchor is not None:
            leads = sorted({self._lead(t) for t in alarms if isinstance(t.dt, timedelta)})
            found |= {str(lead): due for lead in leads if (due := self._due(lead, changed))}
            is_needed = not found or ("RRULE" in self.component and not leads)
            if is_needed and (due := self._due(None, changed)):
                found[ONLY] = due
        # A reminder's key must not change as other alarms pass, nor when an only alarm is moved.
        return {ONLY: next(iter(found.values()))} if len(found) == 1 >= len(alarms) else found

    @property
    def _anchor(self) -> Any:
        """The property that the times count from. A task is reminded of when it is due."""
        names = ("DUE", "DTSTART") if "RRULE" not in self.component else ("DTSTART", "DUE")
        return next((self.component[name] for name in names if name in self.component), None)

    @property
    def _start(self) -> datetime:
        return self._moment(self._anchor.dt, self._anchor.params)

    def _edge(self, *names: str) -> datetime:
        found = next((self.component[n] for n in names if n in self.component), self._anchor)
        return self._moment(found.dt, found.params)

    def _lead(self, trigger: Any) -> float:
        base = self._edge("DTSTART")
        if str(trigger.params.get("RELATED", "")).upper() == "END":
            base = self._edge("DTEND", "DUE")
            base += self.component["DURATION"].dt if "DURATION" in self.component else timedelta()
        lead: timedelta = self._start - base - trigger.dt
        if abs(lead) > _MAX_LEAD:
            raise ValueError("its alarm is over a year away from it")
        return lead.total_seconds()

    def _due(self, lead: float | None, changed: list["Entry"]) -> Due | None:
        shift = timedelta()
        if lead is None:  # no alarm: a whole day's reminder comes in its morning
            lead = (self._start - self._edge("DUE")).total_seconds()
            shift = timedelta() if isinstance(self._anchor.dt, datetime) else _ALL_DAY_AT
        start = self._start + shift

        def instants(moments: Iterator[datetime]) -> tuple[float, ...]:
            times = {earlier(moment + shift, lead).timestamp() for moment in moments}
            ahead = sorted(each for each in times if each > self.now.timestamp())
            if len(ahead) > MAX_DATES:
                raise ValueError(f"it lists more than {MAX_DATES:,} dates")
            return tuple(ahead)

        rule, replaced = (
            self._rule(),
            (self._occurrence(e.component["RECURRENCE-ID"]) for e in changed),
        )
        skipped = instants(iter([*self._dates("EXDATE"), *replaced]))
        series = Series(
            start.replace(tzinfo=None).isoformat(), name_of_zone(start), rule, lead, skipped
        )
        # DTSTART is the first time, even where the rule does not give it.
        own = [
            t
            for t in instants(iter([self._start]))
            if series.first_after(t - 1) != t and t not in skipped
        ]
        series = replace(series, added=tuple(sorted({*own, *instants(self._dates("RDATE"))})))
        if (first := series.first_after(self.now.timestamp())) is None:
            return None
        is_single = not rule and len(series.added) == 1
        return Due(datetime.fromtimestamp(first, UTC), False, None if is_single else series)

    def _rule(self) -> str:
        rules = _listed(self.component.get("RRULE"))
        if len(rules) > 1 or "EXRULE" in self.component:
            raise ValueError("it has more than one rule")
        if not rules or "RECURRENCE-ID" in self.component:
            return ""
        parts = rrules.parts_of(rules[0].to_ical().decode().upper())
        if until := rules[0].get("UNTIL"):
            end = self._moment(until[0], {}, self._start)
            end += timedelta() if isinstance(until[0], datetime) else timedelta(days=1, seconds=-1)
            parts["UNTIL"] = end.astimezone(UTC).strftime(STAMP)
            parts |= {"UNTIL": ""} if end.year >= spans.LAST_YEAR else {}
        rrules.check(rule := rrules.rule_of(parts))
        wall = self._start.replace(tzinfo=None)
        if next(rrules.wall_times(rule, wall, wall), None) is None:
            raise ValueError(NEVER_COMES)
        return rule

    def _dates(self, name: str) -> Iterator[datetime]:
        for listed in _listed(self.component.get(name)):
            yield from (self._occurrence(each, listed.params) for each in listed.dts)

    def _occurrence(self, given: Any, params: Any = None) -> datetime:
        """Read a time of the series. A day alone stands for the series' time on that day."""
        start, value = self._start, given.dt[0] if isinstance(given.dt, tuple) else given.dt
        if not (isinstance(value, datetime) and isinstance(self._anchor.dt, datetime)):
            return datetime.combine(value, start.timetz())
        return self._moment(value, params or given.params, start).astimezone(start.tzinfo)

    def _moment(self, value: date, params: Any, like: datetime | None = None) -> datetime:
        zone = (like or self.now).tzinfo
        value = (
            value.replace(year=min(value.year, spans.LAST_YEAR), day=1)
            if like and value.year > spans.LAST_YEAR
            else value
        )
        if not 1000 < value.year <= spans.LAST_YEAR:
            raise ValueError(OUT_OF_RANGE)
        if not isinstance(value, datetime):
            return datetime.combine(value, time(), zone)
        if tzid := params.get("TZID"):
            zone = find_zone(self.zones.name(str(tzid)))
        elif value.tzinfo:
            zone = find_zone("UTC")
        return value.replace(tzinfo=zone)


def _listed(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]
