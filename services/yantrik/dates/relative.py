"""Expressions counted from now: yesterday, last week, three days ago."""

import re
from datetime import date, datetime, timedelta

from yantrik.dates import spans
from yantrik.dates.rules import Anchor, Meaning, Reading, rule
from yantrik.dates.spans import Span
from yantrik.dates.vocabulary import (
    AMOUNT,
    DAY_PART,
    DAY_PARTS,
    MONTH,
    SECONDS,
    UNIT,
    WEEKDAY,
    amount,
)
from yantrik.language.words import WEEKDAYS

# After these, a weekday is in the future, repeats, or is part of a name.
_NOT_PAST = ("next ", "every ", "each ", "black ", "good ", "cyber ", "coming ", "patch ", " a ")


def _day_or_part(day: date, part: str | None, now: datetime) -> Span:
    if part:
        return spans.hours(day, *DAY_PARTS[part], now.tzinfo)
    return spans.days(day, 1, now.tzinfo)


def _named_day(match: re.Match[str], reading: Reading) -> Meaning:
    back = match["day"].count("yesterday") + match["day"].count("before")
    part = "night" if match["day"] == "tonight" else match["part"]
    span = _day_or_part(reading.now.date() - timedelta(back), part, reading.now)
    return span, Anchor.PAST if back or "earlier" in match["day"] else Anchor.PRESENT


def _day_part(match: re.Match[str], reading: Reading) -> Meaning:
    back = match[0].startswith("last")
    span = _day_or_part(reading.now.date() - timedelta(back), match["part"], reading.now)
    return span, Anchor.PAST if back else Anchor.PRESENT


def _ago(match: re.Match[str], reading: Reading) -> Meaning:
    now, unit = reading.now, match["unit"]
    if match["amount"] == "half an":
        least, most, unit = 30, 30, "minute"
    else:
        least, most = amount(match["amount"])
    if unit in SECONDS:
        slack = max(SECONDS[unit], 900) if reading.loose else 0
        start = spans.elapsed(now, timedelta(seconds=-most * SECONDS[unit] - slack))
        end = spans.elapsed(now, timedelta(seconds=slack - least * SECONDS[unit]))
    elif unit in ("month", "quarter", "year"):
        start = spans.period(unit, now.date(), -most, now.tzinfo).start
        end = spans.period(unit, now.date(), -least, now.tzinfo).end
    else:
        slack = 3 if reading.loose and unit != "day" else 0
        first, last = (spans.shifted(now.date(), unit, -count) for count in (most, least))
        start = spans.wall_time(first - timedelta(slack), now.tzinfo)
        end = spans.wall_time(last + timedelta(slack + 1), now.tzinfo)
    return Span(start, end), Anchor.PAST


def _other_day(match: re.Match[str], reading: Reading) -> Meaning:
    return spans.days(reading.now.date() - timedelta(7), 7, reading.now.tzinfo), Anchor.PAST


def _rolling(match: re.Match[str], reading: Reading) -> Meaning:
    now, unit = reading.now, {"h": "hour", "d": "day"}.get(match["unit"], match["unit"])
    count = amount(match["amount"] or "1")[1]
    if unit in SECONDS:
        start = spans.elapsed(now, timedelta(seconds=-count * SECONDS[unit]))
    else:
        start = spans.wall_time(spans.shifted(now.date(), unit, -count), now.tzinfo)
    end = spans.period("day", now.date(), 0, now.tzinfo).end if reading.loose else now
    return Span(start, end), Anchor.PAST


def _calendar_unit(match: re.Match[str], reading: Reading) -> Meaning:
    today, zone = reading.now.date(), reading.now.tzinfo
    if match["earlier"]:
        return spans.period(match["earlier"], today, -2, zone), Anchor.PAST
    if match["which"].endswith("this"):
        anchor = Anchor.PRESENT if match["which"] == "this" else Anchor.PAST
        return spans.period(match["unit"], today, 0, zone), anchor
    span = spans.period(match["unit"], today, -1, zone)
    if reading.loose and match["unit"] == "week":
        span = Span(span.start, spans.period("day", today, 0, zone).end)
    return span, Anchor.PAST


def _weekend(match: re.Match[str], reading: Reading) -> Meaning:
    today = reading.now.date()
    is_past = "last" in match[0] or "past" in match[0]
    saturday = today + timedelta(5 - today.weekday())
    if is_past or saturday > today:
        saturday -= timedelta(7)
    return spans.days(saturday, 2, reading.now.tzinfo), Anchor.PAST if is_past else Anchor.RECURRING


def _weekday(match: re.Match[str], reading: Reading) -> Meaning:
    today, which = reading.now.date(), match["which"] or ""
    if match.string.endswith(_NOT_PAST, 0, match.start()):
        return None
    back = today.weekday() - WEEKDAYS[match["day"]]
    if match["week"] or "week" in which:
        back += 7
    elif which != "this":
        back = back % 7 or 7
    is_past = match["week"] or which not in ("", "this")
    span = _day_or_part(today - timedelta(back), match["part"], reading.now)
    return span, Anchor.PAST if is_past else Anchor.RECURRING


RULES = (
    rule(
        ("yesterday", "today", "tonight"),
        r"(?P<day>(?:the )?day before yesterday|yesterday|(?:earlier )?today|tonight)"
        rf"(?: (?P<part>{DAY_PART}))?",
        _named_day,
    ),
    rule(DAY_PARTS, rf"(?:this|last) (?P<part>{DAY_PART})(?! of)", _day_part),
    rule(("ago", "back"), rf"(?P<amount>{AMOUNT}|half an) (?P<unit>{UNIT})s? (?:ago|back)", _ago),
    rule(("other",), "the other day", _other_day),
    rule(
        ("last", "past", "previous"),
        rf"(?:(?:the |this )?(?:last|past|previous) (?P<amount>{AMOUNT}) ?"
        rf"|(?:the last|(?:the |this )?past) |last (?=hour|fortnight))"
        rf"(?P<unit>{UNIT}|h|d)s?(?! of)",
        _rolling,
    ),
    rule(
        ("week", "month", "quarter", "year"),
        r"(?<!my )(?<!his )(?<!her )(?<!their )(?P<which>(?:earlier )?this|last|(?:the )?previous) "
        r"(?P<unit>week|month|quarter|year)(?! of)|the (?P<earlier>week|month|year) before last",
        _calendar_unit,
    ),
    rule(
        ("weekend",), r"(?:last|this past|this|(?:over|at|on|during) the) weekend(?! of)", _weekend
    ),
    rule(
        WEEKDAYS,
        rf"(?:(?P<which>last week,?(?: on)?|last|this past|this) )?(?P<day>{WEEKDAY})"
        rf"(?: (?P<part>{DAY_PART}))?(?P<week> (?:of )?last week)?(?!,? (?:\d+\w* {MONTH}"
        rf"|{MONTH} \d))",
        _weekday,
    ),
)
