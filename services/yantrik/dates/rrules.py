"""RFC 5545 rules, run by dateutil at a bounded cost. Times here are on a wall clock, unzoned."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from dateutil.rrule import rrulestr

from yantrik.dates.spans import LAST_YEAR

DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
STEPS = {
    "MINUTELY": timedelta(minutes=1),
    "HOURLY": timedelta(hours=1),
    "DAILY": timedelta(days=1),
    "WEEKLY": timedelta(weeks=1),
}
MONTHS_A_STEP = {"MONTHLY": 1, "YEARLY": 12}
WITHIN_A_DAY = ("MINUTELY", "HOURLY")
MAX_COUNT, MAX_TIMES_A_DAY, MAX_RULE_LENGTH = 1000, 96, 500

# dateutil looks for a rule's next time until the year 9999, whatever UNTIL says. The calendar
# repeats every 400 years, so rules are run this much later, where that search is short.
_LATER = timedelta(days=146097 * 19)
_RANGES = {
    **{"INTERVAL": (1, 1000), "COUNT": (1, MAX_COUNT), "BYMONTH": (1, 12), "BYSECOND": (0, 59)},
    **{"BYMINUTE": (0, 59), "BYHOUR": (0, 23), "BYMONTHDAY": (-31, 31), "BYWEEKNO": (-53, 53)},
    **{"BYYEARDAY": (-366, 366), "BYSETPOS": (-366, 366)},
}
_DAY = f"(?:{'|'.join(DAY_CODES)})"
_FORMS = {
    "FREQ": "|".join([*STEPS, *MONTHS_A_STEP]),
    "UNTIL": r"\d{8}T\d{6}Z",
    "WKST": _DAY,
    "BYDAY": rf"(?:(?:[+-]?[1-5]?\d)?{_DAY}(?:,|$))+",
}
_MAX_POSITIONS = 6


def parts_of(rule: str) -> dict[str, str]:
    """ "FREQ=DAILY;COUNT=3" gives {"FREQ": "DAILY", "COUNT": "3"}."""
    return {name: value for name, _, value in (p.partition("=") for p in rule.split(";") if p)}


def rule_of(parts: dict[str, str]) -> str:
    ordered = sorted(parts.items(), key=lambda part: part[0] != "FREQ")
    return ";".join(f"{name}={value}" for name, value in ordered if value)


def check(rule: str) -> None:
    """Raise ValueError for a rule that is malformed, or would be costly to run."""
    parts = parts_of(rule)
    if len(rule) > MAX_RULE_LENGTH or "FREQ" not in parts:
        raise ValueError(f"a rule has a FREQ, and at most {MAX_RULE_LENGTH} characters")
    if parts["FREQ"] == "SECONDLY":
        raise ValueError("a reminder repeats at most once a minute")
    for name, value in parts.items():
        _check_part(name, value)
    if "COUNT" in parts and "UNTIL" in parts:
        raise ValueError("it ends both after a count and on a day")
    if _is_costly(parts):
        raise ValueError("the rule is too costly to work out")


def wall_times(rule: str, start: datetime, near: datetime) -> Iterator[datetime]:
    """Yield the rule's times in order, leaving out most before `near`. UNTIL is not applied."""
    parts = parts_of(rule) | {"UNTIL": ""}
    if "COUNT" not in parts:
        start = _start_near(parts, start, near)
    # dateutil raises these for a rule whose parts can never meet.
    with suppress(ValueError, IndexError, OverflowError):
        for later in rrulestr(rule_of(parts), dtstart=start + _LATER):
            if (moment := later - _LATER).year > LAST_YEAR:
                return
            yield moment


def _check_part(name: str, value: str) -> None:
    if name in _RANGES:
        low, high = _RANGES[name]
        numbers = value.split(",") if name.startswith("BY") else [value]
        if not all(re.fullmatch(r"[+-]?[0-9]+", n) and low <= int(n) <= high for n in numbers):
            raise ValueError(f"the rule's {name} must be from {low} to {high}")
    elif name not in _FORMS or not re.fullmatch(_FORMS[name], value):
        raise ValueError("the rule has a part that RFC 5545 does not define")


def _is_costly(parts: dict[str, str]) -> bool:
    def size(name: str) -> int:
        return parts.get(name, "").count(",") + 1

    frequency, filters = parts["FREQ"], {name for name in parts if name.startswith("BY")}
    times_a_day = size("BYHOUR") * size("BYMINUTE")
    if frequency == "DAILY" and "BYSETPOS" in parts:
        # It chooses among a day's times. A place beyond them would never be found.
        if max(abs(int(place)) for place in parts["BYSETPOS"].split(",")) > times_a_day:
            return True
        if filters & {"BYDAY", "BYMONTH"} and "INTERVAL" in parts:
            return True
    elif size("BYSETPOS") > _MAX_POSITIONS:
        return True
    if size("BYSECOND") > 1:
        return True
    if frequency in WITHIN_A_DAY:
        # With a filter, each day must have the same times, or the next may be years away.
        uneven = STEPS["DAILY"] % (STEPS[frequency] * int(parts.get("INTERVAL", 1)))
        rare = filters - {"BYDAY", "BYHOUR", "BYMINUTE", "BYSECOND"}
        return bool(rare or (filters and uneven) or (len(filters) > 1 and "COUNT" in parts))
    if frequency in STEPS and filters & {"BYMONTHDAY", "BYYEARDAY", "BYWEEKNO"}:
        return True
    return times_a_day > MAX_TIMES_A_DAY


def _start_near(parts: dict[str, str], start: datetime, near: datetime) -> datetime:
    """Move the start by whole intervals, so that an old rule costs no more than a new one."""
    frequency, interval = parts["FREQ"], int(parts.get("INTERVAL", 1))
    if frequency in STEPS:
        step = STEPS[frequency] * interval
        return start + step * max((near - start) // step - 1, 0)
    months, first = MONTHS_A_STEP[frequency] * interval, start.year * 12 + start.month - 1
    for steps in range((near.year * 12 + near.month - 1 - first) // months - 1, 0, -1):
        year, month = divmod(first + steps * months, 12)
        with suppress(ValueError):  # that month has no such day
            return start.replace(year=year, month=month + 1)
    return start
