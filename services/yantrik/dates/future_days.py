"""Days that lie ahead: tomorrow, Friday, 12 March, the 3rd, next week."""

import re
from calendar import monthrange
from datetime import date, datetime, timedelta

from yantrik.dates import spans
from yantrik.dates.stamps import start_of_stamp
from yantrik.dates.vocabulary import MONTH
from yantrik.language.words import MONTHS, WEEKDAYS, numbered

AMBIGUOUS = "a day and month in numbers can be ambiguous"
_WEEKDAYS = WEEKDAYS | numbered("mon tue/tues wed/weds thu/thur/thurs fri sat sun", start=0)
_DAYS_AWAY = {"today": 0, "tomorrow": 1, "tmrw": 1}
_DAYS_AWAY |= {"day after tomorrow": 2, "the day after tomorrow": 2}
_SATURDAY = WEEKDAYS["saturday"]
_TH = "(?:st|nd|rd|th)"
_YEAR = r"(?:19|2\d)\d\d"
# Leap days can be eight years apart.
_YEARS_TRIED = 9

ANY_WEEKDAY = f"(?:{'|'.join(sorted(_WEEKDAYS, key=len, reverse=True))})"
NEAR_DAY = f"(?:{'|'.join(_DAYS_AWAY)})"
PERIOD = (
    r"(?:next (?:week|month|quarter|year)|(?:this|next|the) weekend"
    r"|(?:the )?end of (?:the |this |next )?month)"
)
_DATE = (
    rf"(?:(?:the )?\d\d?{_TH}?(?: of)? {MONTH}|{MONTH}\.? (?:the )?\d\d?{_TH}?)(?:,? {_YEAR})?"
    rf"|{_YEAR}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR}|(?:the )?\d\d?{_TH}"
    r"|(?<=\bon |\bby )\d\d?/\d\d?"
)
CALENDAR_DAY = (
    rf"(?:(?:{ANY_WEEKDAY}\.?,? )?(?:{_DATE})|next week,? (?:on )?{ANY_WEEKDAY}"
    rf"|(?:this coming |this |next |coming )?{ANY_WEEKDAY}(?: (?:of )?next week)?)"
)
_WEEKDAY_WORD = re.compile(rf"\b{ANY_WEEKDAY}\b")


def has_year(words: str) -> bool:
    return re.search(_YEAR, words) is not None


def coming_days(words: str, now: datetime) -> list[date]:
    """Return the days that a match of NEAR_DAY, CALENDAR_DAY or PERIOD may mean, earliest first."""
    today = now.date()
    if not words:
        return [today, today + timedelta(1)]
    if words in _DAYS_AWAY:
        return [today + timedelta(_DAYS_AWAY[words])]
    if has_year(words):
        return [start_of_stamp(words.replace("the ", ""), now).date()]
    if "/" in words:
        raise ValueError(AMBIGUOUS)
    if number := re.search(r"\d+", words):
        return _numbered(int(number[0]), words, today)
    if (weekday := named_weekday(words)) is not None:
        return _weekdays(weekday, words, today)
    return _period_days(words, now)


def named_weekday(words: str) -> int | None:
    match = _WEEKDAY_WORD.search(words)
    return _WEEKDAYS[match[0]] if match else None


def _numbered(number: int, words: str, today: date) -> list[date]:
    if month := re.search(rf"\b{MONTH}\b", words):
        firsts = [date(today.year + step, MONTHS[month[0]], 1) for step in range(_YEARS_TRIED)]
    else:
        firsts = [spans.add_months(today, step) for step in range(3)]
    days = [
        first.replace(day=number)
        for first in firsts
        if 1 <= number <= monthrange(first.year, first.month)[1]
    ]
    if not days:
        raise ValueError("the month has no such day")
    return [day for day in days if day >= today]


def _weekdays(weekday: int, words: str, today: date) -> list[date]:
    if "next week" in words:
        return [today + timedelta(7 - today.weekday() + weekday)]
    first = today + timedelta((weekday - today.weekday()) % 7)
    days = [first, first + timedelta(7)]
    return days[1:] if first == today and "next" in words else days


def _period_days(words: str, now: datetime) -> list[date]:
    today, offset = now.date(), 1 if "next" in words else 0
    if "weekend" in words:
        saturday = today + timedelta(_SATURDAY - today.weekday() + 7 * offset)
        return [saturday + timedelta(step) for step in (0, 1, 7)]
    if "end of" in words:
        return [spans.period("month", today, offset, now.tzinfo).end.date() - timedelta(1)]
    return [spans.period(words.removeprefix("next "), today, 1, now.tzinfo).start.date()]
