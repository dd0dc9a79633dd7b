"""Where a series stops, and the dates that it leaves out."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from yantrik.dates import spans
from yantrik.dates.durations import read_duration
from yantrik.dates.series import MAX_DATES, STAMP, Series
from yantrik.dates.when import days, times
from yantrik.dates.when.forms import AND, ANY_CLOCK
from yantrik.dates.when.patterns import Parts, is_months
from yantrik.dates.when.pieces import Slots

_DAY, _SECOND = timedelta(days=1), timedelta(seconds=1)


def rule_end(slots: Slots, found: Series, last: date | None, now: datetime) -> Parts:
    """Return COUNT, UNTIL or nothing. `last` is the last day of "this week" or "in March"."""
    if len(slots.keys() & {"count", "length", "until", "endless"}) > 1:
        raise ValueError("it ends in two different ways")
    if "count" in slots:
        return {"COUNT": slots["count"]}
    first = (found.first_after(now.timestamp()) or 0) + found.lead
    end = _end(slots, found, datetime.fromtimestamp(first, now.tzinfo), now)
    end = end or (_end_of(last, now) if last else None)
    return {"UNTIL": end.astimezone(UTC).strftime(STAMP)} if end else {}


def _end(slots: Slots, found: Series, first: datetime, now: datetime) -> datetime | None:
    if words := slots.get("length"):
        return _after_length(words, slots, found, first, now)
    if not (until := slots.get("until")):
        return None
    if not re.fullmatch(ANY_CLOCK, until):
        return _end_of(_last_day(until, first if "start" in slots else now), now)
    if "clock" in slots:  # "every hour from 9am until 5pm" is a stretch of each day
        return None
    dates = (now.date(), now.date() + _DAY)
    ends = (spans.wall_time(d, now.tzinfo, each) for d in dates for each in times.read_clock(until))
    return next(each for each in ends if each > now)


def _after_length(
    words: str, slots: Slots, found: Series, first: datetime, now: datetime
) -> datetime:
    """Each of "every hour for 3 hours" and "daily for 3 days" comes 3 times."""
    length = read_duration(words if re.match(r"\d|.* ", words) else f"1 {words}")
    if length.rest or re.search("HOURLY|MINUTELY", found.rule):
        begins = first - _SECOND if slots.keys() & {"clock", "aligned", "window"} else now
        return spans.elapsed(begins, length.day_after(now.date()) - now.date() + length.rest)
    if "BYHOUR" in found.rule:
        return datetime.combine(length.day_after(first.date()), first.timetz()) - _SECOND
    return _end_of(length.day_after(first.date()) - _DAY, now)


def _end_of(day: date, now: datetime) -> datetime:
    return spans.wall_time(day + _DAY, now.tzinfo) - _SECOND


def _last_day(words: str, now: datetime) -> date:
    """ "Until Friday" and "through March" take their days in. "Until March" stops before it."""
    through = re.match(r"through(?:out)? |for the rest of ", words)
    first, last = days.span_of(words[through.end() :] if through else words, now)
    if through or first == last:
        return last
    if first <= now.date():
        raise ValueError("it does not say on which day it ends")
    return first - _DAY


def without_dates(found: Series, excepted: str, now: datetime) -> Series:
    if not excepted or days.weekdays(excepted) or is_months(excepted):
        return found
    skipped: list[float] = []
    for words in re.split(AND, excepted):
        if re.fullmatch(r"(?:the )?\d+\w\w", words):
            raise ValueError("it does not say of which month")
        day = spans.days(days.dated(words, now)[0], 1, now.tzinfo)
        skipped += found.between(day.start.timestamp() - 1, day.end.timestamp() - 1)
    if len(skipped) > MAX_DATES:
        raise ValueError(f"it leaves out more than {MAX_DATES:,} times")
    return replace(found, skipped=tuple(skipped))
