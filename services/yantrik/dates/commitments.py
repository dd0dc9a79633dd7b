"""Finding the times in a note that may lie ahead of when it was made.

This reads only the dates. Whether the note announces something for one is up to a trained model.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime

from yantrik.dates import spans
from yantrik.dates.future_days import PERIOD, named_weekday
from yantrik.dates.mentions import lowered
from yantrik.dates.moments import is_after, next_moment
from yantrik.dates.phrases import Phrase, find_phrases, may_be_other_words
from yantrik.dates.ranges import DASH
from yantrik.dates.repeats import REPEAT
from yantrik.dates.spans import Span
from yantrik.dates.tense import clause_around
from yantrik.dates.vocabulary import VAGUE
from yantrik.dates.written import Written, find_written
from yantrik.errors import YantrikError

# A model reads these in place of a date, so that no spelling of one is new to it.
A_DATE, A_PAST_DATE, A_MONTH, A_DAY_OF_MONTH = "12 March", "12 March 1990", "March", "the 12th"
A_WEEKDAY, A_NEAR_DAY, A_CLOCK = "Friday", "tomorrow", "at 3pm"

_MAX_CHARACTERS = 2000
_MAX_PHRASES = 16
_YEARS_TRIED = 9  # leap days can be eight years apart
# One quick pattern keeps most texts cheap.
_CUE = re.compile(
    r"day|tomorrow|tmrw|night|noon|'clock|\b(?:mon|tue|wed|thu|fri|sat|sun)"
    r"|\d(?::\d|st|nd|rd|th| ?[ap]\.?m\b)|at \d|week|month|hour|minute"
)
_MACHINE_LINE = re.compile(
    r"\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b|\w=\S|[{}`\t]|\[\d+\]|\": "
    r"|^\W*(?:[\w/,-]+ ){0,3}[\dT-]*\d:\d\d:\d\d|:\d\d:\d\d [+-]\d{4}"
)
_BESIDE = re.compile(rf",? (?:on |{DASH} )?")
_LEAD = re.compile(r"(?:on|by) |")
_UNREADABLE = (ValueError, OverflowError, YantrikError)


@dataclass(frozen=True)
class Dated:
    """A time in a note, and each thing that it may mean."""

    start: int
    end: int
    stand_in: str
    said_at: datetime
    span: Span | None = None  # the day or instant, unless it had begun when it was said
    month: Span | None = None  # if it names only a month, or may do
    day: date | None = None  # even a past one, which may have anniversaries
    has_year: bool = True


def find_dates(text: str, said_at: datetime) -> list[Dated]:
    """Return the times in order. One with no year is the next after `said_at`."""
    text = text[:_MAX_CHARACTERS]
    plain, written = lowered(text), find_written(text, said_at)
    found = [_of_calendar(one, said_at) for one in written]
    for one in written:
        plain = plain[: one.start] + "_" * (one.end - one.start) + plain[one.end :]
    for phrase in find_phrases(plain)[:_MAX_PHRASES] if _CUE.search(plain) else ():
        beside = next((one for one in found if _is_beside(phrase, one, plain)), None)
        with suppress(*_UNREADABLE):
            if beside and phrase.clock and not phrase.day:
                found[found.index(beside)] = _with_clock(beside, phrase)
            elif not beside and _is_specific(phrase, plain):
                found.append(_of_phrase(phrase, plain, said_at))
    found.sort(key=lambda one: one.start)
    return [one for one in _without_ends_of_runs(found, text) if not _is_in_a_log(one, text)]


def _of_calendar(written: Written, said_at: datetime) -> Dated:
    zone, today = said_at.tzinfo, said_at.date()
    stand_in = A_MONTH if written.day is None else A_DATE
    dated = Dated(written.start, written.end, stand_in, said_at, has_year=bool(written.year))
    years = [written.year] if written.year else range(today.year, today.year + _YEARS_TRIED)
    if written.day is None or written.or_year:
        firsts = (
            date(y, written.month, 1) for y in ([written.or_year] if written.or_year else years)
        )
        months = (spans.months(first, 1, zone) for first in firsts)
        dated = replace(dated, month=next((m for m in months if m.end.date() > today), None))
    for year in years if written.day else ():
        with suppress(ValueError):
            day = date(year, written.month, written.day or 0)
            if written.year or day >= today:
                # With no year, the wrong weekday shows that the last such date was meant.
                is_ahead = day > today and (
                    written.year or written.weekday in (None, day.weekday())
                )
                span = spans.days(day, 1, zone) if is_ahead else None
                return replace(
                    dated,
                    day=day,
                    span=span,
                    stand_in=A_PAST_DATE if written.year and day <= today else A_DATE,
                )
    return dated


def _is_beside(phrase: Phrase, dated: Dated, plain: str) -> bool:
    gap = plain[min(phrase.end, dated.end) : max(phrase.start, dated.start)]
    return dated.stand_in in (A_DATE, A_PAST_DATE) and _BESIDE.fullmatch(gap) is not None


def _with_clock(dated: Dated, phrase: Phrase) -> Dated:
    start, end = min(dated.start, phrase.start), max(dated.end, phrase.end)
    span = None
    if dated.day and (dated.span or dated.day == dated.said_at.date()):
        moment = next_moment(replace(phrase, day=dated.day.isoformat()), dated.said_at)
        span = Span(moment, moment) if is_after(moment, dated.said_at) else None
    stand_in = f"{dated.stand_in} {A_CLOCK}"
    return replace(dated, start=start, end=end, stand_in=stand_in, span=span, month=None)


def _is_specific(phrase: Phrase, plain: str) -> bool:
    """Whether the phrase is one day or instant, and not a period, a habit or other words."""
    is_vague = any(word in phrase.amount for word in (*VAGUE, "quarter", "year"))
    if is_vague or phrase.is_length or re.fullmatch(PERIOD, phrase.day):
        return False
    words = plain[phrase.start : phrase.end]
    before, after = clause_around(plain, phrase.start, phrase.end)
    if may_be_other_words(words) or words.isdigit():
        is_placed = words.startswith(("on ", "by ", "at ")) or before.endswith("due ")
        if not is_placed or after.strip()[:1].isalpha():
            return False
    return bool(phrase.stamp or phrase.day or phrase.clock or phrase.amount) and not REPEAT.search(
        before + words + after
    )


def _of_phrase(phrase: Phrase, plain: str, said_at: datetime) -> Dated:
    moment = next_moment(phrase, said_at)
    span = spans.days(moment.date(), 1, said_at.tzinfo)
    if phrase.stamp or phrase.clock or phrase.is_complete():
        span = Span(moment, moment)
    is_known = moment.year <= spans.LAST_YEAR and not _may_be_today(phrase, moment, said_at)
    is_ahead = is_known and is_after(span.start, said_at)
    stand_in = _stand_in(phrase, plain[phrase.start : phrase.end])
    day = moment.date() if is_known and phrase.day else None
    return Dated(phrase.start, phrase.end, stand_in, said_at, span if is_ahead else None, day=day)


def _stand_in(phrase: Phrase, words: str) -> str:
    if not (phrase.day or phrase.stamp):
        return words if phrase.amount else A_CLOCK
    if phrase.stamp or any(map(str.isdigit, phrase.day)):
        day = A_DAY_OF_MONTH if phrase.day and named_weekday(phrase.day) is None else A_DATE
    elif named_weekday(phrase.day) is None or "next" in phrase.day:
        day = A_NEAR_DAY
    else:
        day = A_WEEKDAY if " " not in phrase.day else f"this {A_WEEKDAY}"
    lead = _LEAD.match(words)
    return f"{lead[0] if lead else ''}{day} {A_CLOCK if phrase.clock else ''}".strip()


def _may_be_today(phrase: Phrase, moment: datetime, said_at: datetime) -> bool:
    """Whether "at 8am" or "on Friday" was moved on only because today's has begun."""
    if phrase.stamp or phrase.amount or "next" in phrase.day or moment.date() == said_at.date():
        return False
    if not phrase.day:
        return "midnight" not in phrase.clock
    is_weekday = not any(map(str.isdigit, phrase.day))
    return is_weekday and named_weekday(phrase.day) == said_at.weekday()


def _without_ends_of_runs(found: list[Dated], text: str) -> list[Dated]:
    """Make "30 July - 2 August" one time, which is its first day."""
    kept: list[Dated] = []
    for one in found:
        if kept and kept[-1].span and re.fullmatch(f" ?{DASH} ?", text[kept[-1].end : one.start]):
            kept[-1] = replace(kept[-1], end=one.end)
        else:
            kept.append(one)
    return kept


def _is_in_a_log(dated: Dated, text: str) -> bool:
    line = text[text.rfind("\n", 0, dated.start) + 1 :].partition("\n")[0]
    return _MACHINE_LINE.search(line) is not None
