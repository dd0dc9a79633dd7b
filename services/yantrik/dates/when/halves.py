"""Which half of the day a request means by an hour that has no am or pm."""

import re
from datetime import datetime, timedelta

from yantrik.dates import spans
from yantrik.dates.when import times
from yantrik.dates.when.pieces import Piece

_BARE = re.compile(r"(?:[\w ]* (?:past|to) |half )?(?:[1-9]|1[01])(?:[:.]\d\d| o'clock)?")
_WAKES = re.compile(
    r"(?i)^(?:(?:can|could|will|would|you|u|i|please|need|want|to) )*"
    r"(?:wake|waking|rouse|(?:get (?:me |us )?|be )up(?! and| to))\b"
)
_SHOWN_BY = {
    "in the morning": re.compile(rf"{_WAKES.pattern}(?!.*\bnap\b)|\b(?:eat|have|make) breakfast"),
    "in the evening": re.compile(r"(?i)\b(?:cook|eat|have|make|start) (?:the )?(?:dinner|supper)$"),
    "at night": re.compile(r"(?i)\b(?:go|get ready) (?:to|for) (?:bed|sleep)"),
}
_HOUR, _HALF_DAY = timedelta(hours=1), timedelta(hours=12)
_NAP, _SLEEP = 3 * _HOUR, 8 * _HOUR
_ALARM_HOURS = range(4, 9)  # an alarm for one of these is as likely to end a night as a day


def bare_hour(pieces: list[Piece]) -> str:
    """Return the request's one clock, if nothing in its time says which half it is in."""
    clocks = [piece.slots["clock"] for piece in pieces if piece.has("clock")]
    is_bare = len(clocks) == 1 and _BARE.fullmatch(clocks[0])
    return clocks[0] if is_bare and not any(piece.has("part") for piece in pieces) else ""


def shown_halves(task: str) -> list[str]:
    """Return the halves that the task points to, as waking points to the morning."""
    return [half for half, sign in _SHOWN_BY.items() if sign.search(task)]


def is_in_doubt(clock: str, words: str, task: str, pieces: list[Piece], now: datetime) -> bool:
    """Whether the usual reading is no likelier than the other: "at 1", said near midnight."""
    morning, is_alone = times.read_clock(clock, "morning")[0], len(pieces) == 1
    to_am, to_pm = _wait(morning, now), _wait(morning + _HALF_DAY, now)
    if shown_halves(task):
        return is_alone and bool(_WAKES.match(task)) and to_pm < _NAP and now.hour < 17
    is_read_as_pm = times.read_clock(clock)[0] >= _HALF_DAY or (is_alone and to_pm < to_am)
    is_alarm = re.match(r"(?i)(?:(?!remind).)*\balarm\b", words)
    if is_alarm and morning // _HOUR in _ALARM_HOURS:
        return is_read_as_pm
    return is_read_as_pm and is_alone and to_am < _SLEEP


def half_near(clock: str, present: datetime) -> str:
    """Return the part of the day in which a reminder moves only a little: 6:00 to "6:20"."""
    if not _BARE.fullmatch(clock):
        return ""
    morning = times.read_clock(clock, "morning")[0]
    held = timedelta(hours=present.hour, minutes=present.minute)
    readings = {"am": morning, "pm": morning + _HALF_DAY}
    return next((half for half, time in readings.items() if abs(time - held) < 2 * _HOUR), "")


def _wait(clock: timedelta, now: datetime) -> timedelta:
    """Return how long it is until the clock next shows this time."""
    return (spans.wall_time(now.date(), now.tzinfo, clock) - now) % (2 * _HALF_DAY)
