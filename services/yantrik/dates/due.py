"""Reading a value that says when a reminder is due."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from yantrik.dates import rrules, spans, stamps
from yantrik.dates.clocks import read_spoken_clock
from yantrik.dates.future_days import has_year
from yantrik.dates.moments import PASSED
from yantrik.dates.series import NEVER, Series
from yantrik.dates.stamps import MAX_LENGTH, OUT_OF_RANGE, UNKNOWN_FORM, read_stamp, time_error
from yantrik.dates.when import halves, once, places, repeating, times
from yantrik.dates.when.pieces import Piece, Slots, are_joined, find_pieces, merged, repeats
from yantrik.dates.when.spelling import spell
from yantrik.errors import YantrikError
from yantrik.host.zones import name_of_zone

MAX_WHEN_LENGTH = 300

_HINT = "Write it like in 20 minutes, tomorrow 9am, Friday 17:30 or 12 March."
# "For 2 hours" and "until Friday" end a pause, unless something repeats.
_LEAD = re.compile(
    r"^(?:for|until|till) (?!.*\b(?:every|each|\w+ly|\w+days)\b(?<!july))", re.IGNORECASE
)
_LOOKS_BACK = re.compile(r"\b(?:ago|last|yesterday)\b")


@dataclass(frozen=True)
class Due:
    at: datetime  # the first time, if it repeats
    relative: bool  # given as less than a day from now, as "in 20 minutes" is
    series: Series | None = None


def parse_due(text: str, now: datetime) -> Due:
    """Return the one time that the text names, in `now`'s zone. With a year, it may be past."""
    if len(text) > MAX_LENGTH:
        raise time_error(text, f"it is longer than {MAX_LENGTH} characters", _HINT)
    if (due := read_when(text, now)).series:
        raise time_error(text, "it repeats, and one time is needed here", _HINT)
    return due


def read_when(text: str, now: datetime, present: Due | None = None) -> Due:
    """Like `parse_due`, but the time may repeat. A clock alone keeps the days of `present`."""
    if len(text) > MAX_WHEN_LENGTH:
        raise time_error(text, f"it is longer than {MAX_WHEN_LENGTH} characters", _HINT)
    try:
        return read_words(text, now, present)
    except ValueError as error:
        raise time_error(stamps.normalised(text), error, _HINT) from None


def read_words(text: str, now: datetime, present: Due | None = None) -> Due:
    """Like `read_when`, but raise ValueError with the bare cause."""
    value = _LEAD.sub("", stamps.normalised(text))
    try:
        due = _read(value, now, present)
    except OverflowError:
        raise ValueError(OUT_OF_RANGE) from None
    except YantrikError:
        raise ValueError("a day and month in numbers can be ambiguous") from None
    if due.at.year > spans.LAST_YEAR:
        raise ValueError(OUT_OF_RANGE)
    return replace(due, at=due.at.astimezone(now.tzinfo))


def whole_pieces(words: str) -> list[Piece]:
    """Return the pieces of a text that is nothing but pieces, or else none."""
    spelled = spell(words.rstrip(".!) "))
    pieces, size = find_pieces(spelled), len(spelled.text)
    edges = [Piece(0, 0, "", {}), *pieces, Piece(size, size, "", {})]
    is_whole = all(are_joined(spelled.text, *pair) for pair in pairwise(edges))
    return pieces if is_whole else []


def _read(value: str, now: datetime, present: Due | None) -> Due:
    if re.fullmatch(r"\d{1,4}", value):
        raise ValueError("a number alone may be minutes, a time of day or a year")
    if re.match(r"(?i)(?:rrule:)?freq=", value):
        return _of_rule(value.upper().removeprefix("RRULE:"), now)
    if moment := _with_year(value, now):
        return Due(moment, relative=False)
    slots = _settled(whole_pieces(value))
    if (
        not slots
        or slots.keys() & {"vague", "unread"}
        or slots.keys() <= {"zone", "once", "offset"}
    ):
        raise ValueError(PASSED if _LOOKS_BACK.search(value.lower()) else UNKNOWN_FORM)
    there = now.astimezone(places.read_zone(slots.get("zone", ""), now.tzinfo))
    is_clock = slots.keys() <= {"clock", "part"} and not repeats(slots)
    if present and slots.keys() == {"clock"}:
        half = halves.half_near(slots["clock"], present.at.astimezone(now.tzinfo))
        slots |= {"part": half} if half else {}
    if present and is_clock and (kept := _on_the_same_days(slots, present, now)):
        return kept
    if repeats(slots):
        return _first_of(repeating.series(slots, there), now)
    first, *later = once.moments(slots, there)
    _check_season(slots.get("zone", ""), first)
    if not later:
        return Due(first, once.is_relative(slots))
    added = tuple(moment.timestamp() for moment in (first, *later))
    return _first_of(
        Series(first.replace(tzinfo=None).isoformat(), name_of_zone(there), added=added), now
    )


def _settled(pieces: list[Piece]) -> Slots:
    """Give a meaning to the slots that have theirs from the rest of the phrase."""
    slots, names = merged(pieces), {"number": "clock", "minutes": "amount"}
    is_limit = len(pieces) > 1 and any(piece.words.startswith("for ") for piece in pieces)
    if not (is_limit or repeats(slots) or slots.keys() & {"day", "weekdays"}):
        names["length"] = "amount"
    if repeats(slots) and any(p.has("clock") and re.match("start|begin", p.words) for p in pieces):
        names["day"] = "start"  # "starting at 8 tomorrow" goes on after tomorrow
    said = {
        name: f"{words} minutes" if name == "minutes" else words for name, words in slots.items()
    }
    return merged(Piece(0, 0, "", {names.get(name, name): words}) for name, words in said.items())


def _first_of(series: Series, now: datetime) -> Due:
    if (first := series.first_after(now.timestamp())) is None:
        raise ValueError(NEVER)
    return Due(datetime.fromtimestamp(first, UTC), False, series)


def _of_rule(rule: str, now: datetime) -> Due:
    """Read an RRULE. What it leaves open is as now, on the minute."""
    rrules.check(rule)
    start = now.replace(second=0, microsecond=0, tzinfo=None) + timedelta(minutes=1)
    parts = rrules.parts_of(rule)
    if "BYHOUR" in parts:
        parts.setdefault("BYMINUTE", "0")
    return _first_of(Series(start.isoformat(), name_of_zone(now), rrules.rule_of(parts)), now)


def _on_the_same_days(slots: Slots, present: Due, now: datetime) -> Due | None:
    """Move a reminder to another time of day. Return None if it has no days ahead to keep."""
    clocks = [readings[0] for readings in times.clocks(slots, now)]
    if (series := present.series) and series.rule:
        return _first_of(repeating.retimed(series, clocks), now)
    if series:
        raise ValueError("the reminder has several dates, so give a day too")
    if present.at.date() <= now.date():
        return None
    if len(clocks) > 1:
        raise ValueError("give a day with several times")
    return Due(spans.wall_time(present.at.date(), now.tzinfo, clocks[0]), relative=False)


def _check_season(zone: str, moment: datetime) -> None:
    """Said in July, "9am EST" may be New York's time, or an hour later."""
    if zone in stamps.ZONE_HOURS and moment.utcoffset() != timedelta(hours=stamps.ZONE_HOURS[zone]):
        raise ValueError(f"on that day the zone is {moment:%Z}, and not {zone.upper()}")


def _with_year(value: str, now: datetime) -> datetime | None:
    """Return the time if it names its year, which shows when `now` makes no difference to it."""
    slots = {name: words for piece in whole_pieces(value) for name, words in piece.slots.items()}
    if "clock" in slots and has_year(slots.get("day", "")):
        return None  # "2027-02-10 at 5" is read as any other day at 5
    if not re.search(r"\d{4}|[a-zA-Z][ -]\d\d \d\d:\d\d", value) or repeats(slots):
        return None
    span = read_stamp(value, now)
    if not span or span != read_stamp(value, now - timedelta(days=800)):
        return None
    if span.start == span.end or span.start.hour or span.start.minute:
        return span.start
    return spans.wall_time(span.start.date(), now.tzinfo, read_spoken_clock("", "").readings[0])
