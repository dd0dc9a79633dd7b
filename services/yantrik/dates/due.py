"""Reading a value that says when a reminder is due."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from yantrik.dates import spans, stamps
from yantrik.dates.clocks import read_spoken_clock
from yantrik.dates.durations import read_duration
from yantrik.dates.future_days import AMBIGUOUS, has_year
from yantrik.dates.mentions import lowered
from yantrik.dates.moments import PASSED, next_moment
from yantrik.dates.phrases import Phrase, find_phrases
from yantrik.dates.repeats import REPEAT
from yantrik.dates.series import Series
from yantrik.dates.stamps import MAX_LENGTH, OUT_OF_RANGE, UNKNOWN_FORM, read_stamp, time_error

MAX_WHEN_LENGTH = 300
_HINT = "Write it like in 20 minutes, tomorrow 9am, Friday 17:30 or 12 March."
_LEAD = re.compile(r"^(?:(?:for|until|till) |\+)")
_LOOKS_BACK = re.compile(r"\b(?:ago|last|yesterday)\b")
_DAY_AND_MONTH = re.compile(r"(?<![\d/])\d\d?/\d\d?(?![\d/])")


@dataclass(frozen=True)
class Due:
    at: datetime
    relative: bool  # given as less than a day from now, as "in 20 minutes" is
    series: Series | None = None


def parse_due(text: str, now: datetime) -> Due:
    """Return the next time that the text names, in `now`'s zone. With a year, it may be past."""
    if len(text) > MAX_LENGTH:
        raise time_error(text, f"it is longer than {MAX_LENGTH} characters", _HINT)
    value = stamps.normalised(text)
    refuse_repeats(lowered(value))
    try:
        due = _read(value, now)
    except (ValueError, OverflowError) as error:
        raise time_error(value, error, _HINT) from None
    if due.at.year > spans.LAST_YEAR:
        raise time_error(value, OUT_OF_RANGE, _HINT)
    return due


def read_when(text: str, now: datetime, present: Due | None = None) -> Due:
    return parse_due(text, now)


def refuse_repeats(plain: str) -> None:
    if repeat := REPEAT.search(plain):
        raise time_error(repeat[0], "reminders do not repeat", _HINT)


def _read(value: str, now: datetime) -> Due:
    plain = _LEAD.sub("", lowered(value)).rstrip(".!")
    if plain in ("now", "right now"):
        return Due(now, relative=True)
    if re.fullmatch(r"\d{1,4}", plain):
        raise ValueError("a number alone may be minutes, a time of day or a year")
    phrase = _whole_phrase(plain)
    if (not phrase or has_year(phrase.day)) and (moment := _with_year(value, now)):
        return Due(moment, relative=False)
    if not phrase:
        raise ValueError(_why_unread(plain))
    return Due(next_moment(phrase, now), _is_relative(phrase))


def _whole_phrase(plain: str) -> Phrase | None:
    return next((p for p in find_phrases(plain) if (p.start, p.end) == (0, len(plain))), None)


def _with_year(value: str, now: datetime) -> datetime | None:
    """Return the time if it names its year, which shows when `now` makes no difference to it."""
    span = read_stamp(value, now)
    if not span or span != read_stamp(value, now - timedelta(days=800)):
        return None
    if span.start == span.end or span.start.hour or span.start.minute:
        return span.start.astimezone(now.tzinfo)
    return spans.wall_time(span.start.date(), now.tzinfo, read_spoken_clock("", "").readings[0])


def _why_unread(plain: str) -> str:
    if _DAY_AND_MONTH.search(plain):
        return AMBIGUOUS
    return PASSED if _LOOKS_BACK.search(plain) else UNKNOWN_FORM


def _is_relative(phrase: Phrase) -> bool:
    if not phrase.amount or phrase.clock or phrase.part:
        return False
    duration = read_duration(phrase.amount)
    return not (duration.months or duration.days or duration.rest.days)
