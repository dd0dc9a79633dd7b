"""Reading a value that is nothing but a time: an argument, or a field of an imported file."""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from yantrik.dates import spans
from yantrik.dates.mentions import find_mentions
from yantrik.dates.rules import Reading
from yantrik.dates.spans import FIRST_YEAR, LAST_YEAR, Span
from yantrik.dates.vocabulary import AMOUNT, MONTH, SECONDS, SHORT_UNITS, UNIT, WEEKDAY, amount
from yantrik.errors import YantrikError
from yantrik.language.words import MONTHS, WEEKDAYS

MAX_LENGTH = 100
UNKNOWN_FORM = "the form is not known"
_HINT = "Write it like 2024-02-10, 2024-02-10T13:56:00Z, yesterday or 3 days ago."
OUT_OF_RANGE = f"the year must be from {FIRST_YEAR} to {LAST_YEAR}"
# The zones of RFC 2822, and others whose abbreviation has one meaning.
ZONE_HOURS = {
    **dict.fromkeys(("z", "ut", "utc", "gmt"), 0),
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
    **{"cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "kst": 9, "aest": 10, "aedt": 11},
    **{"nzst": 12, "nzdt": 13},
}
_CLOCK = re.compile(
    r"(?:(?<=\d)t(?P<basic>\d\d(?:\d\d){0,2})(?![:\d])(?P<part>[.,]\d++)?"
    r"|(?:(?<=\d)t|(?<=\d{4})[:_]|(?<![\w:.+/-]))(?P<colons>\d\d?(?::\d\d){1,2})"
    r"(?P<fraction>[.,]\d++)?(?: ?(?P<half>[ap])\.?m\b\.?)?"
    r"|(?<![\w:.])(?P<hour>\d\d?(?:\.\d\d)?) ?(?P<meridiem>[ap])\.?m\b\.?|(?P<named>noon|midnight))"
    rf"(?: ?(?P<zone>{'|'.join(ZONE_HOURS)})\b)?"
    r"(?: ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>[0-5]\d)?(?![\d-])(?: utc)?)?"
    r"(?: \([a-z ]++\))?"
)
_ZONE_NAME = re.compile(r"(.+?)(?:\[!?([\w/+-]++)\]| ([A-Z][a-z]++/[\w/+-]++))")
_NAMED_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*+\.? (?=.*\d)")
_YEAR_FIRST = re.compile(r"([+-]?\d{4,6})(?:[-/. 年] ?(\d\d?)(?:[-/. 月] ?(\d\d?))?)?[年月日]?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ](\d\d?)[-/. ](\d{4}|\d\d)")
_BY_NAME = tuple(
    re.compile(r"(?:\.? of |\.?[-/ ]?)".join(parts))
    for parts in (
        (r"(?P<day>\d\d?)(?:st|nd|rd|th)?", f"(?P<month>{MONTH})", r"(?P<year>\d{4,6}|\d\d)"),
        (f"(?P<month>{MONTH})", r"(?P<day>\d\d?)(?:st|nd|rd|th)?(?!\d)", r"(?P<year>\d{4,6}|\d\d)"),
        (r"(?P<year>\d{4})", f"(?P<month>{MONTH})", r"(?P<day>\d\d?)"),
        (f"(?P<month>{MONTH})", r"(?P<year>\d{4,6})(?P<day>)"),
    )
)
_AHEAD = re.compile(rf"in ({AMOUNT}) ({UNIT})s?|next (week|month|quarter|year|{WEEKDAY})|tomorrow")
_SHORT_AGO = re.compile(r"(\d{1,4}) ?(min|h|d|w|mo|y)(?: ago)?")


def parse_time(text: str, zone: tzinfo, now: datetime) -> Span:
    """Return the period or instant that the text names. A time without an offset is in `zone`."""
    value = normalised(text)
    try:
        span = read_stamp(value, now.astimezone(zone))
    except (ValueError, OverflowError) as error:
        raise time_error(value, error, _HINT) from None
    if span is None:
        raise time_error(value, UNKNOWN_FORM, _HINT)
    return span


def normalised(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").split())


def read_stamp(value: str, now: datetime) -> Span | None:
    """Return the time, or None for an unknown form. Raise ValueError for one such as 31 April."""
    span = _parse(value, now) if 0 < len(value) <= MAX_LENGTH else None
    if span and not FIRST_YEAR <= span.start.year <= LAST_YEAR:
        raise ValueError(OUT_OF_RANGE)
    return span


def start_of_stamp(value: str, now: datetime) -> datetime:
    if not (span := read_stamp(value, now)):
        raise ValueError(UNKNOWN_FORM)
    return span.start


def read_clock(words: str) -> tuple[timedelta, tzinfo | None]:
    """Return a clock time as the time after midnight, and its zone if it names one."""
    if not (clock := _CLOCK.fullmatch(words)):
        raise ValueError("there is no such time of day")
    return _time_of_day(clock), _offset(clock)


def time_error(value: str, cause: str | Exception, hint: str) -> YantrikError:
    shown = value if len(value) <= 60 else value[:60] + "..."
    reason = OUT_OF_RANGE if isinstance(cause, OverflowError) else cause
    return YantrikError(f"Cannot read {shown!r} as a time: {reason}. {hint}")


def _parse(value: str, now: datetime) -> Span | None:
    if named := _ZONE_NAME.fullmatch(value):
        value, now = named[1], now.astimezone(_named_zone(named[2] or named[3]))
    value = value.lower()
    if value == "now":
        return Span(now, now)
    if interval := re.fullmatch(r"(\d{4}-[^/]++)/(\d{4}-[^/]++)", value):
        return _interval(_parse(interval[1], now), _parse(interval[2], now))
    if compact := re.fullmatch(r"((?:19|20)\d{6})[ _-]?(\d{4}(?:\d\d)?z?)", value):
        value = f"{compact[1]}t{compact[2]}"
    if epoch := re.fullmatch(r"@?(\d{9,19})(\.\d++)?", value):
        moment = _from_epoch(epoch[1], epoch[2] or "").astimezone(now.tzinfo)
        return Span(moment, moment)
    clock = _CLOCK.search(value)
    if not clock:
        return _parse_date(value, now)
    day = _parse_date(f"{value[: clock.start()]} {value[clock.end() :]}", now)
    if day is None or (day.end.date() - day.start.date()).days > 1:
        return None
    moment = spans.wall_time(day.start.date(), _offset(clock) or now.tzinfo, _time_of_day(clock))
    return Span(moment, moment)


def _named_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, OSError):
        raise ValueError(f"there is no time zone {name}") from None


def _interval(first: Span | None, last: Span | None) -> Span | None:
    if first and last and last.end < first.start:
        raise ValueError("it ends before it starts")
    return Span(first.start, last.end) if first and last else None


def _from_epoch(digits: str, fraction: str) -> datetime:
    """Read seconds, milliseconds, microseconds or nanoseconds, told apart by their length."""
    per_second = 1000 ** ((len(digits) - 9) // 3)
    microseconds = (int(digits) * 10**6 + round(float(f"0{fraction}") * 10**6)) // per_second
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=microseconds)


def _time_of_day(clock: re.Match[str]) -> timedelta:
    if clock["named"]:
        return timedelta(hours=12 if clock["named"] == "noon" else 0)
    fields = re.findall(r"\d\d?", clock["basic"] or clock["colons"] or clock["hour"])
    hour, minute, second = [*map(int, fields), 0, 0][:3]
    if half := clock["half"] or clock["meridiem"]:
        if hour > 12 and half == "a":
            raise ValueError("the hour is past noon")
        hour = hour if hour > 12 else hour % 12 + (12 if half == "p" else 0)
    if minute > 59 or second > 60 or (hour, minute, second) > (24, 0, 0):
        raise ValueError("there is no such time of day")
    # ISO 8601 lets the last field have a fraction, whichever field that is.
    fraction = float("0." + (clock["part"] or clock["fraction"] or ".0")[1:7])
    seconds = min(second, 59) + fraction * 60 ** (3 - len(fields))
    return timedelta(hours=hour, minutes=minute, seconds=seconds)


def _offset(clock: re.Match[str]) -> tzinfo | None:
    if clock["sign"]:
        size = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        if size > timedelta(hours=18):
            raise ValueError("no time zone has that offset")
        return timezone(size if clock["sign"] == "+" else -size)
    return timezone(timedelta(hours=ZONE_HOURS[clock["zone"]])) if clock["zone"] else None


def _parse_date(value: str, now: datetime) -> Span | None:
    words = [word for word in value.replace(",", " ").split() if word not in ("at", "on", "-")]
    value = _NAMED_WEEKDAY.sub("", " ".join(words)).rstrip(".") if words else "today"
    for read in (_iso_date, _numeric_date, _date_by_name, _time_ahead, _phrase):
        if span := read(value, now):
            return span
    return None


def _calendar_date(year: str, month: str | int | None, day: str | None, now: datetime) -> Span:
    number = int(year)
    if len(year) == 2:
        number += 1900 if number >= 69 else 2000  # as POSIX reads them
    if not FIRST_YEAR <= number <= LAST_YEAR:
        raise ValueError(OUT_OF_RANGE)
    first = date(number, int(month or 1), int(day or 1))
    if day:
        return spans.days(first, 1, now.tzinfo)
    return spans.months(first, 1 if month else 12, now.tzinfo)


def _iso_date(value: str, now: datetime) -> Span | None:
    """Read ISO 8601's other forms: 20240210, 2024-W06-6 and 2024-041."""
    if basic := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", value):
        return _calendar_date(basic[1], basic[2], basic[3], now)
    if week := re.fullmatch(r"(\d{4})-?w(\d\d)(?:-?(\d))?", value):
        first = date.fromisocalendar(int(week[1]), int(week[2]), int(week[3] or 1))
        return spans.days(first, 1 if week[3] else 7, now.tzinfo)
    if ordinal := re.fullmatch(r"(\d{4})-?(\d{3})", value):
        day = date(int(ordinal[1]), 1, 1) + timedelta(int(ordinal[2]) - 1)
        if day.year != int(ordinal[1]):
            raise ValueError("the year has no such day")
        return spans.days(day, 1, now.tzinfo)
    return None


def _numeric_date(value: str, now: datetime) -> Span | None:
    if match := _YEAR_FIRST.fullmatch(value):
        return _calendar_date(match[1], match[2], match[3], now)
    if not (match := _YEAR_LAST.fullmatch(value)):
        return None
    one, other, year = match.groups()
    if len(year) == 2:
        raise ValueError("it is ambiguous which number is the year")
    month, day = sorted((int(one), int(other)))
    if 0 < month < day <= 12:
        raise YantrikError(
            f"The date {value!r} is ambiguous: day or month may come first. "
            f"Write {year}-{int(other):02}-{int(one):02} or {year}-{int(one):02}-{int(other):02}."
        )
    return _calendar_date(year, str(month), str(day), now)


def _date_by_name(value: str, now: datetime) -> Span | None:
    for pattern in _BY_NAME:
        if match := pattern.fullmatch(value):
            return _calendar_date(match["year"], MONTHS[match["month"]], match["day"], now)
    return None


def _time_ahead(value: str, now: datetime) -> Span | None:
    if not (match := _AHEAD.fullmatch(value)):
        return None
    count, unit, following = match.groups()
    if unit in SECONDS:
        moment = spans.elapsed(now, timedelta(seconds=amount(count)[0] * SECONDS[unit]))
        return Span(moment, moment)
    if unit:
        return spans.days(spans.shifted(now.date(), unit, amount(count)[0]), 1, now.tzinfo)
    if following in WEEKDAYS:
        ahead = (WEEKDAYS[following] - now.weekday()) % 7 or 7
        return spans.period("day", now.date(), ahead, now.tzinfo)
    return spans.period(following or "day", now.date(), 1, now.tzinfo)


def _phrase(value: str, now: datetime) -> Span | None:
    if short := _SHORT_AGO.fullmatch(value):
        value = f"{short[1]} {SHORT_UNITS.get(short[2], short[2])} ago"
    mentions = find_mentions(Reading(value, now, time_only=True))
    is_whole = mentions and (mentions[0].start, mentions[0].end) == (0, len(value))
    return mentions[0].span if is_whole else None
