"""The moment that slots name, when they do not repeat."""

from datetime import date, datetime, time, timedelta

from yantrik.dates import spans
from yantrik.dates.durations import read_duration
from yantrik.dates.future_days import has_year
from yantrik.dates.moments import PASSED, is_after
from yantrik.dates.series import earlier
from yantrik.dates.stamps import start_of_stamp
from yantrik.dates.vocabulary import DAY_PARTS
from yantrik.dates.when import days, times
from yantrik.dates.when.pieces import Slots

ONLY_IF_REPEATING = frozenset(
    {"until", "length", "count", "start", "excepted", "endless", "aligned"}
)

_TIMES_OF_DAY = frozenset({"clock", "part", "same"})


def moments(slots: Slots, now: datetime) -> list[datetime]:
    """Return the time, or the few that "tomorrow at 8 and 5pm" names. Raise ValueError."""
    if "window" in slots:
        raise ValueError("the form is not known, as it names a stretch of time")
    if slots.keys() & ONLY_IF_REPEATING:
        raise ValueError("it does not say how often")
    lead = times.lead(slots)
    found = sorted((earlier(each, lead) for each in _anchors(slots, now)), key=datetime.timestamp)
    if lead and not is_after(found[0], now):
        raise ValueError(PASSED)
    return found


def is_relative(slots: Slots) -> bool:
    """Whether the time is given as less than a day from now, as "in 20 minutes" is."""
    if slots.keys() & _TIMES_OF_DAY or "amount" not in slots:
        return "now" in slots
    length = read_duration(slots["amount"])
    return not (length.months or length.days or length.rest.days)


def _anchors(slots: Slots, now: datetime) -> list[datetime]:
    if whole := _whole(slots, now):
        return [whole]
    named, clocks = days.weekdays(slots.get("weekdays", "")), times.clocks(slots, now)
    if len(named) > 1 and not slots.keys() & {"once", "period"}:
        raise ValueError('it names several days; say "every week" or "just once"')
    if len(named) > 1 and "amount" in slots:
        raise ValueError(times.DISAGREE)
    if "same" in slots and slots.keys() & {"period", "weekdays", "day"} == {"period"}:
        # "This time next year" is a year from now, and not in January.
        slots = {"amount": slots["period"].replace("next", "1").replace("this", "0"), "same": ""}
    found = days.candidates(slots, now)
    groups = [[day for day in found if day.weekday() == each] for each in named] or [found]
    return [_first(group, clock, slots, now) for group in groups for clock in clocks]


def _whole(slots: Slots, now: datetime) -> datetime | None:
    """Read the forms to which no day or time of day can be added."""
    others = slots.keys() - {"offset", "once", "zone"}
    length = read_duration(slots.get("amount", ""))
    if not (others & {"stamp", "now"} or length.rest or others == {"amount"}):
        return None
    if others == {"amount", "day"} and slots["day"] == "today":
        others.remove("day")
    if len(others) > 1:
        raise ValueError(f"the form is not known, as {times.DISAGREE}")
    if "stamp" in slots:
        return start_of_stamp(slots["stamp"], now)
    if length.months or length.days:
        clock = now.replace(tzinfo=None) - datetime.combine(now.date(), time())
        now = spans.wall_time(length.day_after(now.date()), now.tzinfo, clock)
    return spans.elapsed(now, length.rest)


def _first(found: list[date], readings: times.Readings, slots: Slots, now: datetime) -> datetime:
    """Return the first of these days and readings that is still to come."""
    said = [slots[name] for name in slots.keys() - _TIMES_OF_DAY - {"zone", "offset", "once"}]
    part = next(iter(times.parts_of_day(slots)), "")
    if said not in ([], ["today"]) or "zone" in slots:
        readings = readings[:1]  # "At 9" may be tonight, but "Friday at 9" is the morning
    elif part == "night":
        found = [now.date() - timedelta(1), *found]  # after midnight, it is still that night
    counts_on = times.lead(slots) < 0 and said == ["today"]  # "a week today"
    for day in found:
        for reading in readings:
            first = spans.wall_time(day, now.tzinfo, reading)
            for moment in (first, first.replace(fold=1)):
                if is_after(moment, now) or counts_on or has_year(slots.get("day", "")):
                    return moment
    if said == ["today"] and not slots.keys() & {"clock", "same"}:
        return _later_today(part, now)
    raise ValueError(PASSED if found else "there is no such day")


def _later_today(part: str, now: datetime) -> datetime:
    """Return an hour from now, for "today" or "tonight" said after its usual hour."""
    moment = spans.elapsed(now.replace(second=0, microsecond=0), timedelta(hours=1))
    start, end = DAY_PARTS.get(part, (0, 24))
    if is_after(moment, spans.hours(now.date(), start, min(end, 24), now.tzinfo).end):
        raise ValueError("it is over, or nearly")
    return moment
