"""What a heading or a file's name says: a date, a subject, or nothing."""

import re
import unicodedata
from datetime import UTC, date, datetime, timedelta

from yantrik.language.words import MONTHS

# Headings that would add nothing to the notes under them.
_GENERIC_HEADING = re.compile(
    r"(?:(?:my|project|general|other|important|agent|claude|daily|long-term) )?"
    r"(?:notes?|memory|memories|misc|miscellaneous|general|other|overview|facts|journal|log"
    r"|instructions|context|observations|relations"
    r"|(?:claude|agents|gemini|memory|readme)(?:\.md)?)",
    re.IGNORECASE,
)
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_DATES = tuple(
    re.compile(rf"(?<![\w.]){_WEEKDAY}{form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
        rf"{_DAY}[ -]{_MONTH},?[ -]{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"(?P<day>1[3-9]|[23]\d)[-/.](?P<month>\d\d?)[-/.]{_YEAR}",
        rf"(?P<month>\d\d?)[-/.](?P<day>1[3-9]|[23]\d)[-/.]{_YEAR}",
    )
)
# Words that say what sort of file it is, or which copy, and not what it is about.
_FILING_WORD = re.compile(
    r"readme|index|claude|agents?|gemini|copilot|cursorrules|skill|user|stdin|local|md"
    r"|(?:note|fact|rule|instruction|doc|document|file|page|text|log|journal|todo|task)s?"
    r"|memory|memories|context|diary|inbox|overview|misc|miscellaneous|general|other|important"
    r"|my|project|daily|weekly|old|new|copy|draft|final|untitled|scratch|te?mp|export|import"
    r"|[a-z]?\d*"
)
# The ids that Notion and Zettelkasten tools put into a file's name.
_SERIAL = re.compile(r"\b(?:[0-9a-f]{32}|\d{12,14})\b")
_WORD = re.compile(r"[^\W_]+")


def is_generic(heading: str) -> bool:
    return _GENERIC_HEADING.fullmatch(heading) is not None


def subject_of(stem: str) -> str:
    """Return what a file is about, by its name: "ines roy" for ines_roy, and nothing for README."""
    name = _SERIAL.sub("", take_date(unicodedata.normalize("NFC", stem).replace("_", " "))[1])
    name = " ".join((name if " " in stem else name.replace("-", " ")).split()).strip(" .-")
    return "" if all(map(_FILING_WORD.fullmatch, _words(name))) else name


def names(text: str, subject: str) -> bool:
    """Return whether the text holds each word of the subject, however it is cased or joined."""
    return set(_words(subject)) <= set(_words(text))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def take_date(title: str) -> tuple[str | None, str]:
    """Return the ISO date in a title, and the title without it. An unclear date stays as words."""
    for pattern in _DATES:
        if (match := pattern.search(title)) and (day := _calendar_day(match)):
            if day > datetime.now(UTC).date() + timedelta(1):  # a plan, in any zone
                break
            rest = f"{title[: match.start()].rstrip('([ ')} {title[match.end() :].lstrip(')] ')}"
            return day.isoformat(), rest.strip(" -–—:,|")
    return None, title


def _calendar_day(match: re.Match[str]) -> date | None:
    month = match["month"]
    number = int(month) if month.isdigit() else MONTHS[month[:3].casefold()]
    try:
        return date(int(match["year"]), number, int(match["day"]))
    except ValueError:
        return None  # 2024.30.1 is a version
