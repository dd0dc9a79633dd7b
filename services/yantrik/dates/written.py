"""Calendar dates as notes have them: 18 Jan, 9/2/27, 3 May 1958, 03/27, June 2027."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cache
from itertools import islice
from pathlib import Path
from zoneinfo import TZPATH

from yantrik.dates.mentions import lowered
from yantrik.dates.ranges import DASH, SHORT_WEEKDAY
from yantrik.dates.rules import standing_alone
from yantrik.dates.vocabulary import MONTH, YEAR
from yantrik.language.words import MONTHS, WEEKDAYS, numbered

_MAX_DATES = 32
_MOST_YEARS_AHEAD = 15  # for a year of two digits: '35 is to come, and '58 has been

_TH = "(?:st|nd|rd|th)"
_NTH = numbered("""first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""")
_NTH |= {f"twenty-{word}": 20 + number for word, number in _NTH.items() if number < 10}
_NTH |= {"thirtieth": 30, "thirty-first": 31}
_DAY = rf"(?:the )?(?P<day>\d\d?|{'|'.join(_NTH)})(?P<th>{_TH})?"
_UNTIL = rf"(?:(?: ?{DASH} ?(?=\d\d?{_TH})|{DASH}| (?:to|and|&) )\d\d?{_TH}?)?"
_NAME = rf"(?P<month>{MONTH})"
# Two bare digits are a year only where they can be nothing else: not in "3 May 10 am".
_YEAR = rf"(?:\.?,? ?(?P<year>{YEAR}|'\d\d|(?<= )(?:2[5-9]|[3-9]\d)(?= ?(?:$|[,.;)\n]))))?"
_WEEKDAY = rf"(?:(?P<weekday>{SHORT_WEEKDAY})\.?,? )?"
_FORMS = [
    re.compile(standing_alone(form), re.ASCII)
    for form in (
        rf"{_WEEKDAY}{_DAY}{_UNTIL}(?: of |\.? )?{_NAME}{_YEAR}",
        rf"{_WEEKDAY}{_NAME}\.? ?{_DAY}{_UNTIL}{_YEAR}",
        rf"{_WEEKDAY}{_DAY}[-/.]?{_NAME}(?:[-/.]?(?P<year>{YEAR}|\d\d))?",
        rf"{_WEEKDAY}(?P<year>{YEAR})(?P<sign>[-/])(?P<month>\d\d?)(?P=sign)(?P<day>\d\d?)",
        rf"{_WEEKDAY}(?P<a>\d\d?)(?P<sign>[-/.])(?P<b>\d\d?)(?P=sign)"
        rf"(?P<year>{YEAR}|(?<!\.)\d\d|(?<=\d\d\.\d\d\.)\d\d)",
        rf"{_WEEKDAY}(?P<a>\d\d?)(?P<sign>/)(?P<b>\d\d?)",
        rf"(?P<month>\d\d?)[-/](?P<year>{YEAR})",
        rf"(?P<year>{YEAR})-(?P<month>\d\d)",
        rf"{_NAME}(?:\.?,? (?:of )?(?P<year>{YEAR}|'\d\d|next year))?",
    )
]
_CUE = re.compile(rf"\d[-/.]\d|(?<![a-z]){MONTH}(?![a-z])")
_BEFORE_A_MONTH = re.compile(r"\b(?:in|until|till|by|of|next|this|due|[a-z]+(?:es|ds|ws)) $")
_GOES_ON = re.compile(r" (?!(?:at|and|is|for|in|with|from|to|so|but)\b)[a-z]")


@dataclass(frozen=True)
class Written:
    """A date's place in a text, and its parts. A month alone has no day."""

    start: int
    end: int
    year: int | None
    month: int
    day: int | None
    weekday: int | None = None
    or_year: int | None = None  # "03/27" is 27 March, or else March 2027


def find_written(text: str, said_at: datetime) -> list[Written]:
    """Return the dates in order. Of two that overlap, keep the earlier, then the longer."""
    plain = lowered(text)
    if not _CUE.search(plain):
        return []
    matches = (match for form in _FORMS for match in islice(form.finditer(plain), _MAX_DATES))
    kept: list[Written] = []
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        if (not kept or match.start() >= kept[-1].end) and not _is_other_words(match, text):
            kept += _read(match, said_at)
    return kept[:_MAX_DATES]


def _is_other_words(match: re.Match[str], text: str) -> bool:
    """Whether it is like "step 2 may fail", "ask June" or "1/2 cup"."""
    found, plain = match.groupdict(), match.string
    if found.get("year") or found.get("th") or found.get("weekday"):
        return False
    goes_on = _GOES_ON.match(plain, match.end()) is not None
    if "a" in found:
        return goes_on and len(match[0]) == 3
    if "day" in found:
        return goes_on and text[match.start("month") : match.end("month")] in ("may", "march")
    is_placed = _BEFORE_A_MONTH.search(plain[max(match.start() - 20, 0) : match.start()])
    return goes_on or not is_placed or plain.startswith("'", match.end())


def _read(match: re.Match[str], said_at: datetime) -> Iterator[Written]:
    found = match.groupdict("")
    year, or_year = _year(found.get("year", ""), said_at), None
    if "a" in found:
        a, b = int(found["a"]), int(found["b"])
        is_month_first = b > 12 or (
            a <= 12 and found["sign"] != "." and _writes_month_first(said_at.tzinfo)
        )
        month, day = (a, b) if is_month_first else (b, a)
        if year is None and b > 12 and 0 <= 2000 + b - said_at.year <= _MOST_YEARS_AHEAD:
            or_year = 2000 + b
    else:
        month = MONTHS.get(found["month"]) or int(found["month"])
        day = _NTH.get(found.get("day", "")) or int(found.get("day", -1))
    weekday = next(
        (n for name, n in WEEKDAYS.items() if name[:3] == found.get("weekday", "")[:3]), None
    )
    if 1 <= month <= 12:
        yield Written(*match.span(), year, month, None if day < 0 else day, weekday, or_year)


def _year(words: str, said_at: datetime) -> int | None:
    if not words:
        return None
    if words == "next year":
        return said_at.year + 1
    if len(words) == 4:
        return int(words)
    year = 2000 + int(words[-2:])
    return year if year <= said_at.year + _MOST_YEARS_AHEAD else year - 100


@cache
def _writes_month_first(zone: tzinfo | None) -> bool:
    """Whether the zone is in the United States, by the time zone database's own table."""
    tables = (path for folder in TZPATH if (path := Path(folder, "zone.tab")).exists())
    rows = (line.split("\t") for path in tables for line in path.read_text("utf-8").splitlines())
    return str(zone).startswith("US/") or any(r[0] == "US" and r[2] == str(zone) for r in rows)
