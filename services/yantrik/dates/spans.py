"""Calendar arithmetic. Days follow the wall clock, so one can last 23 or 25 hours."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from yantrik.dates.vocabulary import DAYS_IN, MONTHS_IN

FIRST_YEAR, LAST_YEAR = 1900, 2199


@dataclass(frozen=True)
class Span:
    """From `start` up to, but without, `end`. An instant has `start == end`."""

    start: datetime
    end: datetime


def wall_time(day: date, zone: tzinfo | None, after_midnight: timedelta = timedelta()) -> datetime:
    """Return a day's clock time. A skipped time moves forward; a repeated one is the first."""
    return (datetime.combine(day, time(), zone) + after_midnight).astimezone(UTC).astimezone(zone)


def elapsed(moment: datetime, change: timedelta) -> datetime:
    """Add real time to a moment, across any change of the clocks."""
    return (moment.astimezone(UTC) + change).astimezone(moment.tzinfo)


def add_months(day: date, count: int) -> date:
    """Return the same day in another month, or the last day of a month that is too short."""
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def days(first: date, count: int, zone: tzinfo | None) -> Span:
    return Span(wall_time(first, zone), wall_time(first + timedelta(count), zone))


def months(first: date, count: int, zone: tzinfo | None) -> Span:
    first = first.replace(day=1)
    return Span(wall_time(first, zone), wall_time(add_months(first, count), zone))


def hours(day: date, start: int, end: int, zone: tzinfo | None) -> Span:
    return Span(*(wall_time(day, zone, timedelta(hours=hour)) for hour in (start, end)))


def period(unit: str, today: date, offset: int, zone: tzinfo | None) -> Span:
    """Return the day, week, month, quarter or year `offset` from now. Weeks start on Monday."""
    if unit == "day":
        return days(today + timedelta(offset), 1, zone)
    if unit == "week":
        return days(today + timedelta(7 * offset - today.weekday()), 7, zone)
    length = MONTHS_IN[unit]
    first = today.replace(month=today.month - (today.month - 1) % length, day=1)
    return months(add_months(first, offset * length), length, zone)


def shifted(day: date, unit: str, count: int) -> date:
    """Move a day by whole days, weeks, fortnights, months, quarters or years."""
    if unit in DAYS_IN:
        return day + timedelta(count * DAYS_IN[unit])
    return add_months(day, count * MONTHS_IN[unit])
