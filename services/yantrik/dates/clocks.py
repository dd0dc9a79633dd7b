"""Times of day as people say them: at 9, 5pm, half past two, in the evening."""

import re
from dataclasses import dataclass
from datetime import timedelta, tzinfo

from yantrik.dates.stamps import ZONE_HOURS, read_clock
from yantrik.dates.vocabulary import NUMBERS

# The hour that stands for a day, or a part of one, when no clock is given.
_USUAL_HOURS = {"": 9, "morning": 9, "afternoon": 15, "evening": 18, "night": 20}
# Without am or pm, an earlier hour than this is taken to be in the afternoon.
_WAKING = timedelta(hours=7)
_DAWN = timedelta(hours=6)
_HALF_DAY = timedelta(hours=12)
_DAY = timedelta(hours=24)
_MINUTES_OFF = {"half past": 30, "quarter past": 15, "quarter to": -15}
_HOUR_NAME = "|".join(name for name, hour in NUMBERS.items() if hour <= 12 and len(name) > 2)
_HOUR = rf"(?:\d\d?|{_HOUR_NAME})"
_ZONE = "|".join(name for name in ZONE_HOURS if len(name) > 2)
_MERIDIEM = r" ?[ap](?:m|\.m\.?)"

# A number is an hour only after "at".
BARE_HOUR = rf"{_HOUR}(?:\.[0-5]\d)?"
CLOCK = (
    rf"(?:(?:(?:a )?(?:{'|'.join(_MINUTES_OFF)}) {_HOUR}|{_HOUR} o'?clock"
    rf"|\d\d?(?::\d\d){{1,2}})(?:{_MERIDIEM})?|{BARE_HOUR}{_MERIDIEM}"
    rf"|(?:12 )?(?:noon|midday|midnight)|(?<=\bat ){BARE_HOUR})(?: (?:{_ZONE})(?:[+-]\d\d?)?)?"
)
_FIELDS = re.compile(
    rf"(?:a )?(?:(?P<off>{'|'.join(_MINUTES_OFF)}) )?(?P<hour>{_HOUR})"
    r"(?P<minutes>(?:[:.]\d\d)*)(?: o'?clock)?(?P<rest>.*)"
)


@dataclass(frozen=True)
class Clock:
    """The times after midnight that a clock may mean, likeliest first. A night runs past 24 h."""

    readings: tuple[timedelta, ...]
    zone: tzinfo | None = None


def read_spoken_clock(words: str, part: str) -> Clock:
    """Read a match of CLOCK, given a part of the day such as "evening". Either may be empty."""
    if not words:
        return Clock((timedelta(hours=_USUAL_HOURS[part]),))
    fields = _FIELDS.fullmatch(re.sub("^12 (?=noon|mid)", "", words))
    if not fields:
        time, zone = read_clock(words.removeprefix("12 ").replace("midday", "noon"))
        return Clock((time or _DAY,), zone)  # "Friday midnight" ends Friday
    hour = str(NUMBERS.get(fields["hour"], fields["hour"]))
    minutes = fields["minutes"].replace(".", ":") or ":00"
    time, zone = read_clock(f"{hour}{minutes}{fields['rest']}")
    is_exact = hour[0] == "0" or int(hour) > 12 or re.match(rf"{_MERIDIEM}(?!\w)", fields["rest"])
    readings = (time,) if is_exact else _either_half(time % _HALF_DAY, part)
    off = timedelta(minutes=_MINUTES_OFF.get(fields["off"], 0))
    return Clock(tuple(_into_the_night(each, part) + off for each in readings), zone)


def _either_half(time: timedelta, part: str) -> tuple[timedelta, ...]:
    if part == "morning" or (part == "night" and time < _DAWN):
        return (time,)
    return (time + _HALF_DAY,) if part or time < _WAKING else (time, time + _HALF_DAY)


def _into_the_night(time: timedelta, part: str) -> timedelta:
    return time + _DAY if part == "night" and time < _DAWN else time
