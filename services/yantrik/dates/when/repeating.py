"""The series that slots name, when they repeat: its times of day, its start and its end."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from yantrik.dates import rrules, spans
from yantrik.dates.rrules import DAY_CODES, WITHIN_A_DAY
from yantrik.dates.series import NEVER, Series, earlier
from yantrik.dates.vocabulary import MONTH, YEAR
from yantrik.dates.when import days, endings, times
from yantrik.dates.when.forms import ANY_CLOCK
from yantrik.dates.when.patterns import Parts, joined, pattern
from yantrik.dates.when.pieces import Slots
from yantrik.host.zones import find_zone, name_of_zone

_DAY = timedelta(days=1)
_CHOOSE_DAYS = frozenset({"weekdays", "monthdays", "placed", "day"})
_OFTEN = {"twice": "2", "thrice": "3"}


def series(slots: Slots, now: datetime) -> Series:
    """Return the series, which starts with its first time after `now`. Raise ValueError."""
    if slots.keys() & {"stamp", "now", "amount", "once", "later", "which"}:
        raise ValueError("it names both one time and a repetition")
    parts, (first_day, last_day) = pattern(slots, now), _bounds(slots, now)
    is_short, zone = parts["FREQ"] in WITHIN_A_DAY, name_of_zone(now)
    if is_short:
        parts, start = _within_a_day(parts, slots, first_day, now)
    else:
        parts, start = _at_clocks(parts, slots, first_day, now)
    if is_short and not slots.keys() & {"clock", "aligned"} and not _filters(parts):
        # "Every 4 hours" is real time, so it goes by a clock that never changes.
        start, zone = start.astimezone(UTC), "UTC"
    rrules.check(rrules.rule_of(parts))
    # "Every other Tuesday" counts from the next Tuesday, and "every 3 months" from today.
    from_today = is_short or (parts["FREQ"] != "DAILY" and not slots.keys() & _CHOOSE_DAYS)
    search = parts if from_today else parts | {"INTERVAL": ""}
    found = Series(
        start.replace(tzinfo=None).isoformat(), zone, rrules.rule_of(search), times.lead(slots)
    )
    found = replace(found, start=_first_wall(found, now).isoformat(), rule=rrules.rule_of(parts))
    ending = endings.rule_end(slots, found, last_day, now)
    found = replace(found, rule=rrules.rule_of(rrules.parts_of(found.rule) | ending))
    rrules.check(found.rule)
    return endings.without_dates(found, slots.get("excepted", ""), now)


def clock_parts(parts: Parts, clocks: list[timedelta]) -> Parts:
    """Add times of day to a rule, which takes each hour with each minute but for BYSETPOS."""
    pairs = sorted({divmod(clock // timedelta(minutes=1) % 1440, 60) for clock in clocks})
    if len(pairs) == 1:
        return parts
    hours, minutes = (sorted(set(each)) for each in zip(*pairs, strict=True))
    every = [(hour, minute) for hour in hours for minute in minutes]
    parts = parts | {"BYHOUR": joined(hours), "BYMINUTE": joined(minutes)}
    is_daily = parts["FREQ"] == "DAILY" or (
        parts["FREQ"] == "WEEKLY" and not parts.get("INTERVAL") and "BYDAY" in parts
    )
    if "BYSETPOS" in parts or (every != pairs and not is_daily):
        raise ValueError("those times need a reminder each")
    if every == pairs:
        return parts
    return parts | {"FREQ": "DAILY", "BYSETPOS": joined([every.index(pair) + 1 for pair in pairs])}


def _filters(parts: Parts) -> bool:
    return any(name.startswith("BY") for name in parts)


def _bounds(slots: Slots, now: datetime) -> tuple[date, date | None]:
    """Return the first and the last day on which it may come."""
    first, last = now.date(), None
    within = slots.get("period", "")
    if (
        (
            re.match(MONTH, slots.get("month", ""))
            and not slots.keys() & {"placed", "monthdays", "day"}
        )
        or re.match("this|next", slots.get("month", ""))
        or re.search(YEAR, slots.get("month", ""))
    ):
        within = slots["month"]
    elif "day" in slots and re.search("h|min", slots.get("every", "").replace("month", "")):
        within = slots["day"]
    if within:
        first, last = days.span_of(within, now)
    elif re.search(YEAR, slots.get("day", "")):
        first = days.dated(slots["day"], now)[0]
    if "start" in slots:
        first = days.span_of(slots["start"], now)[0]
    return first, last


def _at_clocks(parts: Parts, slots: Slots, first: date, now: datetime) -> tuple[Parts, datetime]:
    if slots.keys() & {"window", "aligned"} or re.fullmatch(ANY_CLOCK, slots.get("until", "")):
        raise ValueError("it names a stretch of the day, and not a time")
    clocks = [readings[0] for readings in times.clocks(slots, now)]
    if often := slots.get("often"):
        count = int(_OFTEN.get(often) or re.sub(r"\D", "", often))
        is_daily = re.match("da|night", slots["every"])
        named = days.weekdays(slots.get("weekdays", "")) or days.month_days(
            slots.get("monthdays", "")
        )
        if count != len(clocks if is_daily else named):
            raise ValueError(f"it does not say {'at which times' if is_daily else 'on which days'}")
    if max(clocks) >= _DAY and _filters(parts):  # "Fridays at midnight" is when Friday ends
        if min(clocks) < _DAY or parts["FREQ"] != "WEEKLY":
            raise ValueError("after midnight it is the next day; name that day")
        codes = (DAY_CODES[(DAY_CODES.index(code) + 1) % 7] for code in parts["BYDAY"].split(","))
        parts = parts | {"BYDAY": ",".join(codes)}
    start = datetime.combine(first, time(), now.tzinfo) + min(clock % _DAY for clock in clocks)
    return clock_parts(parts, clocks), start


def _within_a_day(parts: Parts, slots: Slots, first: date, now: datetime) -> tuple[Parts, datetime]:
    step = rrules.STEPS[parts["FREQ"]] * int(parts["INTERVAL"] or 1)
    midnight = datetime.combine(first, time(), now.tzinfo)
    if "often" in slots or ("part" in slots and "clock" not in slots):
        raise ValueError("it does not say at which times")
    window = slots.get("window")
    if "clock" in slots and re.fullmatch(ANY_CLOCK, slots.get("until", "")):
        window = f"{slots['clock']} to {slots['until']}"
    if window:
        return _in_window(parts, step, window, midnight)
    if "clock" in slots:
        (readings, *others) = times.clocks(slots, now)
        if others or _filters(parts):
            raise ValueError('give the hours as in "from 9am to 5pm"')
        starts = [midnight + day * _DAY + each for day in (0, 1) for each in readings]
        return parts, next((each for each in starts if each > now), starts[0])
    if "aligned" in slots:
        past = slots.get("past", "").replace("half", "30").replace("quarter", "15")
        return parts, midnight + timedelta(minutes=int(re.sub(r"\D", "", past) or 0))
    if first > now.date():
        raise ValueError("it does not say at what time to start")
    return parts, spans.elapsed(now.replace(microsecond=0), step)


def _in_window(
    parts: Parts, step: timedelta, window: str, midnight: datetime
) -> tuple[Parts, datetime]:
    """ "Every 2 hours from 9 to 5" is a list of times on each day."""
    ends = re.split(" and | to | until | ?- ?", window, maxsplit=1)
    (start,), (end,) = times.in_order([times.read_clock(words) for words in ends])
    if end <= start:
        raise ValueError("it ends before it starts")
    clocks = [start + step * number for number in range((end - start) // step + 1)]
    daily = parts | {"FREQ": "WEEKLY" if "BYDAY" in parts else "DAILY", "INTERVAL": ""}
    return clock_parts(daily, clocks), midnight + start


def _first_wall(found: Series, now: datetime) -> datetime:
    """Return the series' first time ahead on its wall clock, where the series is to start."""
    if (first := found.first_after(now.timestamp())) is None:
        raise ValueError(NEVER)
    moment = earlier(datetime.fromtimestamp(first, find_zone(found.zone)), -found.lead)
    if re.search("BYHOUR|HOURLY|MINUTELY", found.rule):
        return moment.replace(tzinfo=None)
    # Keep the time as it was said, even if the clocks skip it on the first day.
    return datetime.combine(moment.date(), found.wall_start.time())


def retimed(found: Series, clocks: list[timedelta]) -> Series:
    """Return a series on the same days at other times. A day that was skipped stays skipped."""
    parts, zone = rrules.parts_of(found.rule), find_zone(found.zone)
    if parts["FREQ"] in WITHIN_A_DAY or found.lead or found.added or max(clocks) >= _DAY:
        raise ValueError("this reminder's time of day cannot change alone; say how it repeats too")
    gone = ("BYHOUR", "BYMINUTE", "BYSETPOS" if parts["FREQ"] == "DAILY" else "")
    parts = clock_parts({name: value for name, value in parts.items() if name not in gone}, clocks)
    start = datetime.combine(found.wall_start.date(), time()) + min(clocks)
    skipped = tuple(
        spans.wall_time(datetime.fromtimestamp(each, zone).date(), zone, clock).timestamp()
        for each in found.skipped
        for clock in clocks
    )
    rrules.check(rule := rrules.rule_of(parts))
    return replace(found, start=start.isoformat(), rule=rule, skipped=skipped)
