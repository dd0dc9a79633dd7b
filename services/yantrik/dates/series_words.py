"""A series in plain words: "every other Tuesday at 09:00"."""

from calendar import day_name, month_name
from collections.abc import Iterable
from datetime import datetime, timedelta

from yantrik.dates.rrules import DAY_CODES, WITHIN_A_DAY, parts_of
from yantrik.dates.series import Series
from yantrik.host.zones import find_zone, name_of_zone

_UNITS = {"MINUTELY": "minute", "HOURLY": "hour", "DAILY": "day", "WEEKLY": "week"}
_UNITS |= {"MONTHLY": "month", "YEARLY": "year"}
_WORKING_DAYS = set(DAY_CODES[:5])
_PLACES = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth"}


def describe(series: Series, now: datetime) -> str:
    """Describe a series to somebody in `now`'s zone."""
    if not series.rule:
        return f"on {len(series.added)} dates"
    parts, start = parts_of(series.rule), series.wall_start
    by_clock = parts["FREQ"] not in WITHIN_A_DAY or "BYHOUR" in parts or "BYDAY" in parts
    if parts.keys() & {"BYYEARDAY", "BYWEEKNO"}:
        words = f"by the rule {series.rule}"
    elif parts["FREQ"] in WITHIN_A_DAY:
        words = _within_a_day(parts)
    else:
        words = f"{_days(parts, start)} at {_clocks(parts, start)}"
    if by_clock and series.zone != name_of_zone(now):
        words += f" ({series.zone})"
    if series.lead:
        words = f"{_length(abs(series.lead))} {'before' if series.lead > 0 else 'after'} {words}"
    if until := series.until:
        last = until.astimezone(find_zone(series.zone) if by_clock else now.tzinfo)
        words += f", until {last:%F}" + ("" if f"{last:%R}" == "23:59" else f" {last:%R}")
    return words + (f", {parts['COUNT']} times" if "COUNT" in parts else "")


def _every(parts: dict[str, str], unit: str = "") -> str:
    interval, unit = int(parts.get("INTERVAL", 1)), unit or _UNITS[parts["FREQ"]]
    if interval == 2 and parts["FREQ"] not in WITHIN_A_DAY:
        return f"every other {unit}"
    return f"every {unit}" if interval == 1 else f"every {interval} {unit}s"


def _within_a_day(parts: dict[str, str]) -> str:
    words = _every(parts)
    if hours := _numbers(parts, "BYHOUR"):
        words += f" in the hours {_listed(f'{hour:02}' for hour in hours)}"
    return words + (f" on {_weekdays(parts['BYDAY'])}s" if "BYDAY" in parts else "")


def _days(parts: dict[str, str], start: datetime) -> str:
    frequency, interval = parts["FREQ"], int(parts.get("INTERVAL", 1))
    months = _listed(month_name[month] for month in _numbers(parts, "BYMONTH"))
    if frequency == "YEARLY":
        whole_year = parts.keys() & {"BYDAY", "BYMONTHDAY"}
        months = months or ("the year" if whole_year else month_name[start.month])
        return f"{_every(parts)} on {_days_of_month(parts, start)} of {months}"
    if frequency == "MONTHLY":
        words = f"{_days_of_month(parts, start)} of {_every(parts)}"
    elif frequency == "DAILY" and (interval > 1 or "BYDAY" not in parts):
        words = _every(parts) + (
            f" that is a {_weekdays(parts['BYDAY'])}" if "BYDAY" in parts else ""
        )
    else:
        days = _weekdays(parts.get("BYDAY", DAY_CODES[start.weekday()]))
        words = _every(parts, days) if interval <= 2 else f"{_every(parts)} on {days}"
    return words + (f" in {months}" if months else "")


def _days_of_month(parts: dict[str, str], start: datetime) -> str:
    numbers, positions = _numbers(parts, "BYMONTHDAY"), _numbers(parts, "BYSETPOS")
    if "BYDAY" in parts:
        days = _weekdays(parts["BYDAY"])
        if positions:
            return f"the {_listed(map(_place, positions))} {days}"
        among = f" that is the {_listed(map(ordinal, numbers), 'or')}" if numbers else ""
        return f"{'each' if parts['BYDAY'][0].isalpha() else 'the'} {days}{among}"
    if positions == [-1] and numbers:
        return f"the {ordinal(numbers[-1])} (or the last day)"
    named = (ordinal(day) if day > 0 else f"{_place(day)} day" for day in numbers or [start.day])
    return f"the {_listed(named)}"


def _weekdays(codes: str) -> str:
    if set(codes.split(",")) == _WORKING_DAYS:
        return "weekday"
    return _listed(
        (f"{_place(int(code[:-2]))} " if code[:-2] else "") + day_name[DAY_CODES.index(code[-2:])]
        for code in codes.split(",")
        if code
    )


def _clocks(parts: dict[str, str], start: datetime) -> str:
    hours = _numbers(parts, "BYHOUR") or [start.hour]
    minutes = _numbers(parts, "BYMINUTE") or [start.minute]
    clocks = [f"{hour:02}:{minute:02}" for hour in hours for minute in minutes]
    if parts["FREQ"] == "DAILY" and (places := _numbers(parts, "BYSETPOS")):
        clocks = [clocks[place - (place > 0)] for place in places]
    return (
        _listed(clocks)
        if len(clocks) <= 6
        else f"{clocks[0]}, {clocks[1]} and so on to {clocks[-1]}"
    )


def _length(seconds: float) -> str:
    length = timedelta(seconds=seconds)
    sizes = {
        "day": length.days,
        "hour": length.seconds // 3600,
        "minute": length.seconds // 60 % 60,
    }
    said = [f"{size} {unit}{'s' * (size > 1)}" for unit, size in sizes.items() if size]
    return " ".join(said) or f"{length.seconds} seconds"


def ordinal(number: int) -> str:
    endings = {} if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def _place(number: int) -> str:
    if number < 0:
        return "last" if number == -1 else f"{_place(-number)} to last"
    return _PLACES.get(number) or ordinal(number)


def _numbers(parts: dict[str, str], name: str) -> list[int]:
    numbers = {int(number) for number in parts.get(name, "").split(",") if number}
    return sorted(numbers, key=lambda number: (number < 0, number))


def _listed(items: Iterable[str], link: str = "and") -> str:
    *first, last = list(items) or [""]
    return f"{', '.join(first)} {link} {last}" if first else last
