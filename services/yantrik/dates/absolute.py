"""Expressions that name a place in the calendar: 3 May, summer 2023, 2024-02-10."""

import re
from collections.abc import Callable
from datetime import date, datetime, timedelta

from yantrik.dates import spans
from yantrik.dates.rules import Anchor, Meaning, Reading, rule
from yantrik.dates.spans import Span
from yantrik.dates.vocabulary import MONTH, SEASONS, YEAR
from yantrik.language.words import MONTHS

_YEAR_CUES = ("19", "20", "21")
_PREPOSITION = re.compile(
    r"\b(in|on|during|throughout|since|before|after|until|till|through|from|between|and|to|as of)"
    r" (?:the year )?$"
)
COUNTED = re.compile(
    r" (?!(?:was|is|has|as|this|his|does)\b)(?:[a-z]++(?<=s)|[kmg]b|px|rpm|[mg]?hz|usd|eur)\b"
)
OF_YEAR = rf"(?:,? (?:of )?(?P<year>{YEAR})|,? (?:of )?(?P<whose>last|this) year)"


def preposition(match: re.Match[str]) -> str:
    lead = _PREPOSITION.search(match.string, max(0, match.start() - 24), match.start())
    return lead[1] if lead else ""


def in_year(match: re.Match[str], now: datetime, build: Callable[[int], Span]) -> Meaning:
    """Build the period in the year that is named, or else in the latest year where it has begun."""
    which = match.groupdict().get("which")
    if match["year"]:
        return build(int(match["year"])), Anchor.DATED
    if match["whose"] == "last":
        return build(now.year - 1), Anchor.PAST
    if match["whose"]:
        return build(now.year), Anchor.DATED
    for year in (now.year, now.year - 1, now.year - 2):
        span = build(year)
        if which == "last" and span.end <= now:
            return span, Anchor.PAST
        if which != "last" and span.start <= now:
            is_coming = which == "this" and year < now.year and span.end <= now
            return (build(now.year) if is_coming else span), Anchor.RECURRING
    return None


def _day_of_month(match: re.Match[str], reading: Reading) -> Meaning:
    is_firm = match["year"] or match["th"] or preposition(match) in ("on", "since")
    if _may_be_a_word(match, reading) and not (is_firm or reading.time_only):
        return None
    month, day, zone = MONTHS[match["month"]], int(match["day"]), reading.now.tzinfo

    def build(year: int) -> Span:
        if (month, day) == (2, 29) and not match["year"]:
            year -= year % 4
        return spans.days(date(year, month, day), 1, zone)

    return in_year(match, reading.now, build)


def _may_be_a_word(match: re.Match[str], reading: Reading) -> bool:
    """Whether the month's name is also an everyday word, and has no capital."""
    is_capital = reading.text[match.start("month")].isupper()
    return match["month"] in ("may", "march", "mar") and not is_capital


_PORTION = (
    r"(?:(?:the )?(?P<portion>(?:first|second|third|fourth|last|1st|2nd|3rd|4th) week"
    r"|(?:first|second) half|beginning|start|middle|end) of |(?P<stage>early|mid|late)[ -])?"
)


def _month(match: re.Match[str], reading: Reading) -> Meaning:
    if not (reading.time_only or match["year"] or match["whose"] or _is_a_month(match, reading)):
        return None
    month, zone = MONTHS[match["month"]], reading.now.tzinfo

    def build(year: int) -> Span:
        return _portion(match, spans.months(date(year, month, 1), 1, zone))

    return in_year(match, reading.now, build)


def _is_a_month(match: re.Match[str], reading: Reading) -> bool:
    """Whether the word is not a verb ("log in may fail") or a person ("from June Okafor")."""
    after = reading.text[match.end() : match.end() + 3]
    if after[:2] in ("'s", "’s") or re.match(r" (?:[A-Z][a-z]|\d)", after):
        return False
    if _may_be_a_word(match, reading) and after[1:2].isalpha():
        return False
    if match["portion"] or match["stage"] or match["which"]:
        return True
    lead = preposition(match)
    if lead in ("and", "to"):
        return re.search(r"\b(?:between|from) ", match.string[: match.start()]) is not None
    return lead not in ("", "on") and (lead, match["month"]) != ("from", "jan")


def _portion(match: re.Match[str], whole: Span) -> Span:
    """Return the part of a month or year that "early" or "the second week of" picks."""
    words = match["portion"] or match["stage"]
    if not words:
        return whole
    first, length = whole.start.date(), (whole.end.date() - whole.start.date()).days
    if words.endswith("week"):
        week = {"fi": 0, "1s": 0, "se": 1, "2n": 1, "th": 2, "3r": 2, "fo": 3, "4t": 3}
        offset = length - 7 if words == "last week" else 7 * week[words[:2]]
        return spans.days(first + timedelta(offset), 7, whole.start.tzinfo)
    parts = 2 if words.endswith("half") else 3
    index = {"second half": 1, "mid": 1, "middle": 1, "late": 2, "end": 2}.get(words, 0)
    if length > 31:
        count = 12 // parts
        return spans.months(spans.add_months(first, index * count), count, whole.start.tzinfo)
    start, end = length * index // parts, length * (index + 1) // parts
    return spans.days(first + timedelta(start), end - start, whole.start.tzinfo)


def _year(match: re.Match[str], reading: Reading) -> Meaning:
    year, lead = int(match["year"]), preposition(match)
    if not (reading.time_only or match["portion"] or match["stage"]):
        is_count = COUNTED.match(match.string, match.end())
        if lead in ("", "on") or year > reading.now.year or is_count:
            return None
        # "Port changed from 2020 to 2022" is told from years only by what is being changed.
        is_number = re.search(r"\b(?:port|limit|size|timeout|uid|id|version)s?\b", match.string)
        if lead in ("from", "to", "and", "between") and is_number:
            return None
        if lead in ("to", "and") and not re.search(r"\b(?:between|from) ", match.string):
            return None
    return _portion(match, spans.months(date(year, 1, 1), 12, reading.now.tzinfo)), Anchor.DATED


def _season(match: re.Match[str], reading: Reading) -> Meaning:
    is_placed = match["which"] in ("last", "this") or (match["which"] and preposition(match))
    if not (is_placed or match["year"] or match["whose"]):
        return None
    if re.match(r" (?:boot|framework|app|config|back|of)\b", match.string[match.end() :][:12]):
        return None
    month, zone = SEASONS[match["season"]], reading.now.tzinfo
    if month == 12 and match["year"] and reading.loose:
        # "Winter 2023" may be either end of that year.
        return spans.months(date(int(match["year"]) - 1, 12, 1), 15, zone), Anchor.DATED
    return in_year(match, reading.now, lambda year: spans.months(date(year, month, 1), 3, zone))


def _quarter(match: re.Match[str], reading: Reading) -> Meaning:
    if not (reading.time_only or match["year"] or preposition(match) in ("in", "during", "since")):
        return None
    number = int(match["number"] or ("first", "second", "third", "fourth").index(match["nth"]) + 1)
    month, zone = 3 * number - 2, reading.now.tzinfo
    return in_year(match, reading.now, lambda year: spans.months(date(year, month, 1), 3, zone))


def _year_first(match: re.Match[str], reading: Reading) -> Meaning:
    first = date(int(match["year"]), int(match["month"]), int(match["day"] or 1))
    if match["day"]:
        return spans.days(first, 1, reading.now.tzinfo), Anchor.DATED
    is_month = preposition(match) and len(match["month"]) == 2
    return (spans.months(first, 1, reading.now.tzinfo), Anchor.DATED) if is_month else None


def _year_last(match: re.Match[str], reading: Reading) -> Meaning:
    month, day = sorted((int(match["a"]), int(match["b"])))
    if month != day and day <= 12:
        return None  # 01/02/2024 could be either
    return spans.days(date(int(match["year"]), month, day), 1, reading.now.tzinfo), Anchor.DATED


_DAY = r"(?:the )?(?P<day>\d\d?)(?P<th>st|nd|rd|th)?"
_MONTH_AND_YEAR = rf"(?P<month>{MONTH})(?:\.?{OF_YEAR})?"
_SEASON = rf"(?:(?P<which>last|this|the) )?(?P<season>{'|'.join(SEASONS)})"
_QUARTER = r"(?:q(?P<number>[1-4])|(?:the )?(?P<nth>first|second|third|fourth) quarter)"
RULES = (
    rule(MONTHS, rf"{_DAY}(?: of)? {_MONTH_AND_YEAR}", _day_of_month),
    rule(MONTHS, rf"(?P<month>{MONTH})\.? {_DAY}{OF_YEAR}?", _day_of_month),
    rule(MONTHS, rf"{_PORTION}(?:(?P<which>last|this) )?{_MONTH_AND_YEAR}", _month),
    rule(_YEAR_CUES, rf"{_PORTION}(?P<year>{YEAR})", _year),
    rule(SEASONS, rf"{_SEASON}{OF_YEAR}?", _season),
    rule(("q", "quarter"), rf"{_QUARTER}{OF_YEAR}?", _quarter),
    rule(
        _YEAR_CUES,
        rf"(?P<year>{YEAR})(?P<sign>[-/])(?P<month>\d\d?)"
        r"(?:(?P=sign)(?P<day>\d\d?)(?:t\d\d:[\d:.]++(?:z|[+-][\d:]++)?)?)?",
        _year_first,
    ),
    rule(_YEAR_CUES, rf"(?P<a>\d\d?)/(?P<b>\d\d?)/(?P<year>{YEAR})", _year_last),
)
