"""The days on which slots repeat, as the parts of an RRULE."""

import re
from datetime import datetime

from yantrik.dates.durations import read_duration
from yantrik.dates.rrules import DAY_CODES, WITHIN_A_DAY
from yantrik.dates.vocabulary import MONTH
from yantrik.dates.when import days
from yantrik.dates.when.pieces import Slots
from yantrik.language.words import MONTHS

Parts = dict[str, str]

_ADVERBS = {
    **{"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week", "monthly": "month"},
    **{"fortnightly": "fortnight", "quarterly": "quarter", "yearly": "year", "annually": "year"},
    **{"half hourly": "30 minutes", "half hour": "30 minutes", "quarter hour": "15 minutes"},
}
_NTH = r"(?:the )?\d+(?:st|nd|rd|th)"
_DAY_AND_REPETITION = 'it names one day and a repetition; say "starting" before a first day'
_SHORTEST_MONTH = 28


def pattern(slots: Slots, now: datetime) -> Parts:
    """Return FREQ, INTERVAL and the parts that choose days."""
    if re.fullmatch(_NTH, slots.get("day", "")):
        slots = {name: words for name, words in slots.items() if name != "day"} | {
            "monthdays": slots["day"]
        }
    frequency, interval = _pace(slots) if "every" in slots else _implied_pace(slots)
    parts = {"FREQ": frequency, "INTERVAL": str(interval) * (interval > 1)}
    if frequency in ("MONTHLY", "YEARLY"):
        parts |= _in_months(slots, frequency, now)
    elif slots.keys() & {"placed", "monthdays"} or (
        "day" in slots and frequency not in WITHIN_A_DAY
    ):
        raise ValueError(_DAY_AND_REPETITION)
    elif named := days.weekdays(slots.get("weekdays", "")):
        weekly = frequency == "DAILY" and interval == 1
        parts |= {"BYDAY": codes(named), "FREQ": "WEEKLY" if weekly else frequency}
    return _without(parts, slots.get("excepted", ""))


def codes(weekdays: list[int], place: str = "") -> str:
    return ",".join(place + DAY_CODES[day] for day in weekdays)


def joined(numbers: list[int]) -> str:
    return ",".join(map(str, numbers))


def _implied_pace(slots: Slots) -> tuple[str, int]:
    """Return FREQ and INTERVAL where no unit is said: "every other Tuesday", "every 3 March"."""
    each = slots.get("each", "").strip()
    if "weekdays" in slots and re.fullmatch(_NTH, each):
        day = slots["weekdays"].title()
        raise ValueError(f'say "every {each[:-2]} weeks", or "the {each} {day} of every month"')
    if re.search(r"\d|christmas", slots.get("day", "")) and not slots.keys() & {"weekdays", "part"}:
        return "YEARLY", 1
    if slots.keys() & {"placed", "monthdays"}:
        return "YEARLY" if re.match(MONTH, slots.get("month", "")) else "MONTHLY", 1
    interval = 2 if each == "other" else int(re.sub(r"\D", "", each) or 1)
    return "WEEKLY" if "weekdays" in slots else "DAILY", interval


def _pace(slots: Slots) -> tuple[str, int]:
    if slots.get("each"):
        raise ValueError("it repeats in two different ways")
    if slots["every"].startswith("bi"):
        raise ValueError(f'{slots["every"]} has two meanings; say "every 2 weeks" or the like')
    words = _ADVERBS.get(slots["every"].replace("-", " "), slots["every"])
    words = re.sub(r"(?<=\d)(?:nd|rd|th)\b", "", words.replace("other", "2"))
    if re.search("few|several", words):
        raise ValueError("it does not say how often")
    length = read_duration(words if " " in words or words[0].isdigit() else f"1 {words}")
    minutes, seconds = divmod(int(length.rest.total_seconds()) + length.days * 86400, 60)
    if seconds or bool(length.months) == bool(minutes):
        raise ValueError("a reminder repeats by whole minutes, or by whole months")
    if length.months:
        return ("MONTHLY", length.months) if length.months % 12 else ("YEARLY", length.months // 12)
    if not length.rest:
        return ("DAILY", length.days) if length.days % 7 else ("WEEKLY", length.days // 7)
    return ("MINUTELY", minutes) if minutes % 60 else ("HOURLY", minutes // 60)


def _in_months(slots: Slots, frequency: str, now: datetime) -> Parts:
    named = re.match(MONTH, slots.get("month", ""))
    month = str(MONTHS[named[0]]) if named else ""
    if "weekdays" in slots or (named and frequency == "MONTHLY"):
        raise ValueError(days.NO_DAY)
    if "day" in slots:
        day = days.dated(slots["day"], now)[0]
        if frequency == "MONTHLY":
            raise ValueError(_DAY_AND_REPETITION)
        in_any_year = _month_days([day.day]) if "every" in slots and day.month == 2 else {}
        return {"BYMONTH": str(day.month), "BYMONTHDAY": str(day.day)} | in_any_year
    if not slots.keys() & {"placed", "monthdays"}:
        if named:
            raise ValueError(days.NO_DAY)
        first = days.span_of(slots.get("start", "now"), now)[0]
        yearly = {"BYMONTH": str(first.month), "BYMONTHDAY": str(first.day)}
        return _month_days([first.day]) if frequency == "MONTHLY" else yearly
    if frequency == "YEARLY" and not named:
        raise ValueError("it does not say which month")
    if "monthdays" in slots:
        return {"BYMONTH": month} | _month_days(days.month_days(slots["monthdays"]))
    places, weekdays = days.placed(slots["placed"])
    if len(weekdays) == 1:
        return {"BYMONTH": month, "BYDAY": ",".join(codes(weekdays, str(p)) for p in places)}
    if weekdays:
        return {"BYMONTH": month, "BYDAY": codes(weekdays), "BYSETPOS": joined(places)}
    return {"BYMONTH": month, "BYMONTHDAY": joined(places)}


def _month_days(numbers: list[int]) -> Parts:
    """RFC 5545 leaves out a month that is too short. Rent is due in it all the same."""
    if len(numbers) == 1 and _SHORTEST_MONTH < numbers[0] < 31:
        return {"BYMONTHDAY": joined([*range(_SHORTEST_MONTH, numbers[0] + 1)]), "BYSETPOS": "-1"}
    return {"BYMONTHDAY": joined([-1 if number == 31 else number for number in numbers])}


def _without(parts: Parts, excepted: str) -> Parts:
    """Apply "except Fridays" or "except August". Single dates are skips, and not in the rule."""
    if named := days.weekdays(excepted):
        if parts["FREQ"] in ("MONTHLY", "YEARLY") or (
            parts["FREQ"] == "WEEKLY" and "BYDAY" not in parts
        ):
            raise ValueError("days of the week cannot be left out of that")
        kept = [
            d
            for d, code in enumerate(DAY_CODES)
            if d not in named and code in parts.get("BYDAY", code)
        ]
        if not kept:
            raise ValueError("it leaves out every day")
        return (
            parts
            | {"BYDAY": codes(kept)}
            | ({"FREQ": "WEEKLY"} if (parts["FREQ"], parts["INTERVAL"]) == ("DAILY", "") else {})
        )
    if is_months(excepted):
        if parts["FREQ"] == "YEARLY":
            raise ValueError("months cannot be left out of that")
        gone = {MONTHS[name] for name in re.findall(rf"\b{MONTH}\b", excepted)}
        return parts | {"BYMONTH": joined([month for month in range(1, 13) if month not in gone])}
    return parts


def is_months(words: str) -> bool:
    return bool(re.match(rf"{MONTH}\b", words)) and not re.search(r"\d", words)
