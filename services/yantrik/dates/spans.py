"""Calendar arithmetic. Days follow the wall clock, so one can last 23 or 25 hours."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

FIRST_YEAR = 1900
LAST_YEAR = 2199


@dataclass(frozen=True)
class Span:
    """From `start` up to, but without, `end`. An instant has `start == end`."""

    start: datetime
    end: datetime


def wall_time(day: date, zone: tzinfo | None, after_midnight: timedelta = timedelta()) -> datetime:
    """A time that the clocks skip moves forward; one that they repeat is the first."""
    return (datetime.combine(day, time(), zone) + after_midnight).astimezone(UTC).astimezone(zone)


def elapsed(moment: datetime, change: timedelta) -> datetime:
    """`moment` moved by real time, whatever the clocks did meanwhile."""
    return (moment.astimezone(UTC) + change).astimezone(moment.tzinfo)


def add_months(day: date, count: int) -> date:
    """The same day of another month, or that month's last."""
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def days(first: date, count: int, zone: tzinfo | None) -> Span:
    return Span(wall_time(first, zone), wall_time(first + timedelta(count), zone))


def months(first: date, count: int, zone: tzinfo | None) -> Span:
    first = first.replace(day=1)
    return Span(wall_time(first, zone), wall_time(add_months(first, count), zone))


def hours(day: date, start: int, end: int, zone: tzinfo | None) -> Span:
    return Span(
        wall_time(day, zone, timedelta(hours=start)), wall_time(day, zone, timedelta(hours=end))
    )


def period(unit: str, today: date, offset: int, zone: tzinfo | None) -> Span:
    """The calendar unit `offset` units from today's. Weeks start on Monday."""
    if unit == "day":
        return days(today + timedelta(offset), 1, zone)
    if unit == "week":
        return days(today + timedelta(7 * offset - today.weekday()), 7, zone)
    length = {"month": 1, "quarter": 3, "year": 12}[unit]
    first = today.replace(month=today.month - (today.month - 1) % length, day=1)
    return months(add_months(first, offset * length), length, zone)


def shifted(day: date, unit: str, count: int) -> date:
    """`day` moved by whole days, weeks, fortnights, months, quarters or years."""
    if unit in ("day", "week", "fortnight"):
        return day + timedelta(count * {"day": 1, "week": 7, "fortnight": 14}[unit])
    return add_months(day, count * {"month": 1, "quarter": 3, "year": 12}[unit])
