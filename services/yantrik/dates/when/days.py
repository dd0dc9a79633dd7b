"""The days that slots name."""

import re
from calendar import monthrange
from datetime import date, datetime, timedelta

from yantrik.dates import spans
from yantrik.dates.durations import DURATION, read_duration
from yantrik.dates.future_days import AMBIGUOUS, ANY_WEEKDAY, coming_days, named_weekday
from yantrik.dates.vocabulary import MONTH, YEAR
from yantrik.dates.when.forms import DAY_RANGE
from yantrik.dates.when.pieces import Slots
from yantrik.language.words import MONTH_NAMES, MONTHS

NO_DAY = "it does not say which day"
_WORKING_DAYS, _WEEKEND = range(5), (5, 6)
_FEASTS = {"christmas day": "25 dec", "christmas eve": "24 dec"}
_FEASTS |= {"new years day": "1 jan", "new years eve": "31 dec"}
_FEASTS |= {"halloween": "31 oct", "valentines day": "14 feb"}
_NAME = rf"\b{ANY_WEEKDAY}"


def weekdays(words: str) -> list[int]:
    """Number the days of "mon-wed and friday" or "weekends", from Monday as 0."""
    found: set[int] = set()
    for first, last in re.findall(rf"({_NAME})s?\b\.?(?:{DAY_RANGE}({_NAME}))?", words):
        start, end = named_weekday(first) or 0, named_weekday(last or first) or 0
        found.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    found.update(_WORKING_DAYS if re.search("weekday|weeknight|work|business", words) else ())
    return sorted(found.union(_WEEKEND if "weekend" in words else ()))


def month_days(words: str) -> list[int]:
    numbers = [int(number) for number in re.findall(r"\d+", words)]
    if not all(1 <= number <= 31 for number in numbers):
        raise ValueError("the month has no such day")
    return numbers + [-1] * ("last" in words)


def placed(words: str) -> tuple[list[int], list[int]]:
    """Read "1st and last friday" as the places [1, -1] among the weekdays [4]."""
    words = re.sub(r"(?:2nd|next)[ -](?:to[ -])?last|penultimate", "-2", words)
    words = re.sub(r"\b(?:start|beginning)\b", "1", re.sub(r"\b(?:last|final|end)\b", "-1", words))
    return [int(number) for number in re.findall(r"-?\d", words)], weekdays(words)


def dated(words: str, now: datetime) -> list[date]:
    """Return the days that the slot `day` may mean, earliest first."""
    words = _FEASTS.get(words.replace("'", ""), words).replace(" coming", "")
    if year := re.search(" (this|next) year", words):
        words = f"{words[: year.start()]} {now.year + (year[1] == 'next')}"
    if numbers := re.fullmatch(r"(\d\d?)/(\d\d?)(?:/(\d\d))?", words):
        month, day = sorted(map(int, numbers.groups()[:2]))
        if month < day <= 12:
            raise ValueError(AMBIGUOUS)
        if not 1 <= month <= 12:
            raise ValueError("there is no such month")
        words = f"{day} {list(MONTH_NAMES)[month - 1]}" + (f" 20{numbers[3]}" if numbers[3] else "")
    return coming_days(
        re.sub(rf"(\d|th|st|nd|rd)-?({MONTH})\b|\b({MONTH})(\d)", r"\1\3 \2\4", words), now
    )


def months(words: str, today: date) -> list[date]:
    """Return the first days of the months that "the month", "next month" or "march" may mean."""
    if named := re.search(rf"\b{MONTH}\b", words):
        number, year = MONTHS[named[0]], re.search(YEAR, words)
        first = today.year + (number < today.month + ("next" in words))
        return [date(each, number, 1) for each in ([int(year[0])] if year else (first, first + 1))]
    steps = [1] if "next" in words else [0] if "this" in words else range(6)
    return [spans.add_months(today.replace(day=1), step) for step in steps]


def candidates(slots: Slots, now: datetime) -> list[date]:
    """Return the days that a time which does not repeat may be on, earliest first."""
    today, named = now.date(), weekdays(slots.get("weekdays", ""))
    days = _without_weekday(slots, now)
    if not named:
        return days
    if "day" in slots or slots.keys() & {"placed", "monthdays"}:
        if days and days[0].weekday() not in named:
            raise ValueError(f"{days[0]} is a {days[0]:%A}")
        return [day for day in days if day.weekday() in named]
    if "amount" in slots:
        return [_weekday_in(slots["amount"], named[0], today)]
    if period := slots.get("period"):
        if not period.endswith("week"):
            raise ValueError(NO_DAY)
        monday = today + timedelta(7 * ("next" in period) - today.weekday())
        return [monday + timedelta(day) for day in named]
    steps = range(1 if slots.get("which") == "next" else 0, 8)
    return [day for step in steps if (day := today + timedelta(step)).weekday() in named]


def _without_weekday(slots: Slots, now: datetime) -> list[date]:
    today, period, day = now.date(), slots.get("period", ""), slots.get("day", "")
    if period.endswith("year") and re.search(MONTH, day) and not re.search(rf"{YEAR}|year", day):
        day, period = f"{day} {period}", ""
    month = slots.get("month", period if period.endswith("month") else "")
    if month and re.fullmatch(r"(?:the )?\d+\w\w", day):
        slots, day = slots | {"monthdays": day}, ""
    by_month = bool(slots.keys() & {"placed", "monthdays"})
    ways = [day, by_month, "amount" in slots, period and not (by_month and month == period)]
    if sum(map(bool, ways)) > 1:
        raise ValueError("it names two different days")
    if by_month and (month or "monthdays" in slots):
        return [day for first in months(month, today) for day in _in_month(slots, first)]
    if by_month or "month" in slots or (period.startswith("this") and "weekdays" not in slots):
        raise ValueError(NO_DAY)
    if "amount" in slots:
        return [read_duration(slots["amount"]).day_after(today)]
    return dated(day, now) if day else coming_days(period.replace("this", "next"), now)


def _in_month(slots: Slots, first: date) -> list[date]:
    places, named = (
        placed(slots["placed"]) if "placed" in slots else (month_days(slots["monthdays"]), [])
    )
    if len(places) > 1:
        raise ValueError('it names several days; say "every month" if it repeats')
    days = [first + timedelta(step) for step in range(monthrange(first.year, first.month)[1])]
    days = [day for day in days if not named or day.weekday() in named]
    return days[places[0] - (places[0] > 0) :][:1]


def _weekday_in(amount: str, weekday: int, today: date) -> date:
    """ "Saturday in 3 weeks" is in the week that is 3 weeks on, or 3 weeks after next Saturday."""
    then = read_duration(amount).day_after(today)
    if then.weekday() == weekday or (then.weekday() < weekday and re.search("w|fortn", amount)):
        return then + timedelta(weekday - then.weekday())
    before = then - timedelta((then.weekday() - weekday) % 7)
    raise ValueError(f"it may be {before:%-d %B} or {before + timedelta(7):%-d %B}")


def span_of(words: str, now: datetime) -> tuple[date, date]:
    """Return the first and last day of what follows "starting" or "until"."""
    today = now.date()
    if edge := re.match(r"(?:the )?(end|start|beginning) of ", words):
        day = span_of(words[edge.end() :], now)[edge[1] == "end"]
        return day, day
    if words in ("now", "the day", "this day", "day"):
        return today, today
    if re.fullmatch(DURATION, words):
        return (read_duration(words).day_after(today),) * 2
    if re.fullmatch(YEAR, words):
        return date(int(words), 1, 1), date(int(words), 12, 31)
    if re.fullmatch(rf"(?:next )?{MONTH}(?: {YEAR})?", words):
        first = months(words, today)[0]
        return first, spans.add_months(first, 1) - timedelta(1)
    if period := re.fullmatch(r"(?:the |this |(next) )?(week|month|quarter|year)", words):
        span = spans.period(period[2], today, bool(period[1]), now.tzinfo)
        return span.start.date(), span.end.date() - timedelta(1)
    day = dated(words, now)[0]
    if named_weekday(words) not in (None, day.weekday()):
        raise ValueError(f"{day} is a {day:%A}")
    return day, day
