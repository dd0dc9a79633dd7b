"""Amounts of time: 20m, 1h30, an hour and a half, 3 days."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from yantrik.dates import spans
from yantrik.dates.vocabulary import AMOUNT, DAYS_IN, MONTHS_IN, SECONDS, SHORT_UNITS, UNIT, amount

_FRACTIONS = {"half": 0.5, "quarters": 0.75, "quarter": 0.25}
_HALF = " and a half"
_FRACTION = r"(?:(?:a )?half(?: an?)?|(?:(?:a )?quarter|(?:three|3) quarters) of an?)"
_NUMBER = r"\d{1,6}(?:\.\d{1,3})?"
# A short unit needs digits before it, or "am" would be a minute and "and" a day.
_COUNT = rf"(?:(?:{_FRACTION}|{AMOUNT}(?:{_HALF})?) (?={UNIT})|{_NUMBER} ?)"
_ANY_UNIT = rf"(?:{UNIT}s?|{'|'.join(SHORT_UNITS)})(?![a-z])"
_TERM = rf"{_COUNT}{_ANY_UNIT}(?:{_HALF})?"
_PARTS = re.compile(rf"({_COUNT})({_ANY_UNIT})({_HALF})?")
_BARE_MINUTES = r"(?<=\dh)[0-5]\d"

DURATION = rf"{_TERM}(?:(?:,? and |,? |(?=\d)){_TERM}){{0,3}}(?:{_BARE_MINUTES})?"


@dataclass(frozen=True)
class Duration:
    """Months and days move the calendar; `rest` is real time."""

    months: int
    days: int
    rest: timedelta

    def day_after(self, day: date) -> date:
        return spans.add_months(day, self.months) + timedelta(self.days)


def read_duration(words: str) -> Duration:
    """Add up the parts of a match of DURATION."""
    months = days = seconds = 0.0
    for number, spelling, half in _PARTS.findall(re.sub(rf"({_BARE_MINUTES})$", r"\1m", words)):
        count = _count(number.strip() + half)
        unit = SHORT_UNITS.get(spelling) or spelling.removesuffix("s")
        months += count * MONTHS_IN.get(unit, 0)
        days += count * DAYS_IN.get(unit, 0)
        seconds += count * SECONDS.get(unit, 0)
    if months % 1:
        raise ValueError("a part of a month has no fixed length")
    return Duration(int(months), int(days), timedelta(days=days % 1, seconds=seconds))


def _count(words: str) -> float:
    if words.endswith(_HALF):
        return _count(words.removesuffix(_HALF)) + 0.5
    if re.fullmatch(_NUMBER, words):
        return float(words)
    return next((size for name, size in _FRACTIONS.items() if name in words), 0) or amount(words)[0]
