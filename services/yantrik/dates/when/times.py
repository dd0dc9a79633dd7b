"""The times of day, and the amounts, that slots name."""

import re
from datetime import datetime, timedelta
from itertools import pairwise

from yantrik.dates.clocks import read_spoken_clock
from yantrik.dates.durations import read_duration
from yantrik.dates.vocabulary import DAY_PART, DAY_PARTS
from yantrik.dates.when.forms import AND, OFF_THE_HOUR
from yantrik.dates.when.pieces import Slots

Readings = tuple[timedelta, ...]  # what a clock may mean, after midnight, the likeliest first

DISAGREE = "it names two different times"
_HALF_DAY = timedelta(hours=12)
# The hours that a part of the day may be stretched to. "Tomorrow afternoon at 7am" is outside them.
_WIDEST = {"morning": (0, 12), "afternoon": (12, 19), "evening": (15, 24), "night": (17, 30)}


def parts_of_day(slots: Slots) -> list[str]:
    if half := re.match(r"([ap])\.?m", slots.get("part", "")):
        # With a clock, "in the pm" only says which half of the day it is in.
        return ["morning" if half[1] == "a" else "pm" if "clock" in slots else "afternoon"]
    said = " ".join(slots.get(name, "") for name in ("part", "weekdays", "every"))
    return list(dict.fromkeys(re.findall(DAY_PART, said.replace("fortnight", ""))))


def clocks(slots: Slots, now: datetime) -> list[Readings]:
    """Return each time of day that the slots name, or else the usual one."""
    parts = parts_of_day(slots)
    if "same" in slots:
        if parts or "clock" in slots:
            raise ValueError(DISAGREE)
        return [(timedelta(hours=now.hour, minutes=now.minute),)]
    if "clock" not in slots:
        return [read_spoken_clock("", part).readings for part in parts or [""]]
    said = [words.removeprefix("at ") for words in re.split(AND, slots["clock"])]
    if len(parts) > 1 and len(parts) != len(said):
        raise ValueError("it does not give a time for each part of the day")
    parts = parts if len(parts) > 1 else (parts or [""]) * len(said)
    found = [read_clock(words, part) for words, part in zip(said, parts, strict=True)]
    return found if len(found) == 1 else in_order(found)


def read_clock(words: str, part: str = "") -> Readings:
    if own := re.search(rf" (?:in the|at) ({DAY_PART})", words):
        words, part = words[: own.start()], own[1]
    off = re.match(OFF_THE_HOUR, words)
    hour = words[off.end() :] if off else words
    readings = read_spoken_clock(hour, part).readings
    if part == "evening" and re.match(r"12\b(?!pm)", hour):
        readings = (readings[0] % _HALF_DAY + 2 * _HALF_DAY,)
    if (
        part in DAY_PARTS
        and not _WIDEST[part][0] <= readings[0] // timedelta(hours=1) <= _WIDEST[part][1]
    ):
        raise ValueError(f"that time is not in the {part}")
    return tuple(each + _minutes_off(off[0] if off else "") for each in readings)


def in_order(found: list[Readings]) -> list[Readings]:
    """Times in a list run through the day, so "8 and 8" are the morning and the evening."""
    times: list[timedelta] = []
    for readings in found:
        times.append(next((t for t in readings if not times or t > times[-1]), readings[0]))
    for readings, following in pairwise(found):
        if len(readings) > 1 and len(following) == 1 and readings[1] < following[0]:
            raise ValueError("the first time may be in the morning or the evening")
    return [(time,) for time in times]


def lead(slots: Slots) -> float:
    """Return the seconds by which "30 minutes before" comes early. "After" gives less than 0."""
    if "later" in slots:
        return -86400 * read_duration(f"1 {slots['later']}").days
    if not (words := slots.get("offset", "")):
        return 0
    length = read_duration(re.sub("^the ", "1 ", words))
    if length.months:
        raise ValueError("months differ in length; give days or weeks")
    if length.rest and not slots.keys() & {"clock", "stamp", "same", "now"}:
        raise ValueError("it gives no time of day to count from")
    seconds = length.days * 86400 + length.rest.total_seconds()
    return seconds if re.search("before|ahead|prior|earl|advance|warning", words) else -seconds


def _minutes_off(words: str) -> timedelta:
    number = re.match(r"\d+", words)
    minutes = int(number[0]) if number else 30 * ("half" in words) + 15 * ("quarter" in words)
    return timedelta(minutes=-minutes if re.search(r" (?:to|until|of|before)", words) else minutes)
