"""Runs of days: 25-26 July, July 30 - August 2, between 3 and 5 May."""

import re
from datetime import date

from yantrik.dates import spans
from yantrik.dates.absolute import COUNTED, OF_YEAR, in_year, preposition
from yantrik.dates.rules import Anchor, Meaning, Reading, rule
from yantrik.dates.spans import Span
from yantrik.dates.vocabulary import MONTH, WEEKDAY, YEAR
from yantrik.language.words import MONTHS

DASH = "[-\u2010-\u2015\u2212]"
SHORT_WEEKDAY = rf"(?:{WEEKDAY}|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)"

# "From 10 May to 3 April" is a change of plan, and not eleven months.
_MOST_DAYS_OVER_NEW_YEAR = 183
_JOIN = rf"(?P<join> ?(?:--|{DASH}|&) ?| (?:to|through|thru|until|till|and) )"
_OF_A_CLOCK_OR_CROWD = re.compile(r" (?:[ap]\.?m|o'clock|people|of)\b")


def _days(match: re.Match[str], reading: Reading) -> Meaning:
    found = match.groupdict()
    months = found.get("month1") or found["month2"], found.get("month2") or found["month1"]
    first, last = (MONTHS[months[0]], int(match["day1"])), (MONTHS[months[1]], int(match["day2"]))
    wraps, first_year = last < first, found.get("year1")

    def ending_in(year: int) -> Span:
        return _run(date(int(first_year or year - wraps), *first), date(year, *last), reading)

    meaning: Meaning
    if first_year:
        meaning = ending_in(int(match["year"] or int(first_year) + wraps)), Anchor.DATED
    elif match["year"] or match["whose"]:
        meaning = in_year(match, reading.now, ending_in)
    else:
        meaning = in_year(match, reading.now, lambda year: ending_in(year + wraps))
    if meaning is None:
        return None
    length = (meaning[0].end.date() - meaning[0].start.date()).days
    if wraps and length > _MOST_DAYS_OVER_NEW_YEAR and not (first_year and match["year"]):
        return None
    return meaning if _is_a_run(match, reading, length) else None


def _is_a_run(match: re.Match[str], reading: Reading, length: int) -> bool:
    """Whether both numbers are days, and the days between them are meant too."""
    found, lead = match.groupdict(), preposition(match)
    is_asked = reading.loose or reading.time_only
    if match["join"].strip() in ("and", "&") and length > 2 and not (is_asked or lead == "between"):
        return False
    if match["year"] and "month1" in found:
        return True
    if "month2" not in found:  # "on July 25 - 30 guests came"
        after = match.string, match.end()
        is_count = " " in match["join"] and COUNTED.match(*after) and lead != "between"
        return not (is_count or _OF_A_CLOCK_OR_CROWD.match(*after))
    if "month1" in found or is_asked or lead or match.start() == 0:
        return True
    is_verb = reading.text[match.start("month2") :].startswith("may ") and not match["year"]
    return not is_verb and (
        " " not in match["join"] or not match[0][0].isdigit()
    )  # "Day 2 - 9 May"


def _iso_days(match: re.Match[str], reading: Reading) -> Meaning:
    span = _run(date.fromisoformat(match["first"]), date.fromisoformat(match["last"]), reading)
    is_a_list = match["join"].strip() in ("and", "&") and preposition(match) != "between"
    return None if is_a_list else (span, Anchor.DATED)


def _run(first: date, last: date, reading: Reading) -> Span:
    if last <= first:
        raise ValueError("the days are not in order")
    return spans.days(first, (last - first).days + 1, reading.now.tzinfo)


_WEEKDAY = rf"(?:{SHORT_WEEKDAY},? )?"
_DAY_1, _DAY_2 = (rf"(?:the )?(?P<day{n}>\d\d?)(?:st|nd|rd|th)?" for n in (1, 2))
_MONTH_1, _MONTH_2 = (rf"(?P<month{n}>{MONTH})" for n in (1, 2))
_THEN = rf"(?:,? (?P<year1>{YEAR}))?{_JOIN}{_WEEKDAY}"
_ISO = rf"{YEAR}-\d\d-\d\d"
RULES = (
    *(
        rule(MONTHS, rf"{_WEEKDAY}{pattern}(?:\.?{OF_YEAR})?", _days)
        for pattern in (
            rf"{_DAY_1}{_JOIN}{_WEEKDAY}{_DAY_2}(?: of)? {_MONTH_2}",
            rf"{_MONTH_1}\.? {_DAY_1}{_JOIN}{_WEEKDAY}{_DAY_2}(?!(?: of)? {MONTH}\b)",
            rf"{_DAY_1}(?: of)? {_MONTH_1}{_THEN}{_DAY_2}(?: of)? {_MONTH_2}",
            rf"{_MONTH_1}\.? {_DAY_1}{_THEN}{_MONTH_2}\.? {_DAY_2}",
        )
    ),
    rule(("19", "20", "21"), rf"(?P<first>{_ISO}){_JOIN}(?P<last>{_ISO})", _iso_days),
)
