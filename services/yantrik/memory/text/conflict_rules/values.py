"""Reads numbers, quantities, times and dates, so that two spellings of a value compare equal."""

import re
from collections.abc import Sequence

from yantrik.language.words import MONTHS, SMALL_NUMBERS, numbered

from .model import Token

# The tokens that were read, and how many words they took.
Reading = tuple[list[Token], int]

WEEKDAYS = numbered("""monday/mondays/mon tuesday/tuesdays/tue/tues wednesday/wednesdays/wed
    thursday/thursdays/thu/thurs friday/fridays/fri saturday/saturdays sunday/sundays""")
NUMBERS = SMALL_NUMBERS | {"zero": 0, "once": 1, "twice": 2, "dozen": 12}
NUMBERS |= numbered("twenty thirty forty fifty sixty seventy eighty ninety", start=20, step=10)
ORDINALS = numbered("first second third fourth fifth sixth seventh eighth ninth tenth")
SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "grand": 1e3, "million": 1e6, "billion": 1e9}
CLOCK_WORDS = {"noon": 720, "midday": 720, "midnight": 0}

_DAY = 86400
_UNITS_BY_KIND: dict[str, dict[str, float]] = {
    "duration": {
        "ms millisecond": 0.001,
        "s sec second": 1,
        "min minute": 60,
        "h hr hour": 3600,
        "d day night": _DAY,
        "week wk": 7 * _DAY,
        "fortnight": 14 * _DAY,
        "month": 30 * _DAY,
        "quarter": 90 * _DAY,
        "year yr": 365 * _DAY,
    },
    "size": {
        "byte": 1,
        "kb kib": 2**10,
        "mb mib megabyte": 2**20,
        "gb gib gig gigabyte": 2**30,
        "tb tib terabyte": 2**40,
    },
    "length": {
        "mm": 0.001,
        "cm centimetre centimeter": 0.01,
        "m metre meter": 1,
        "km kilometre kilometer": 1000,
        "inch inches": 0.0254,
        "ft foot feet": 0.3048,
        "mi mile": 1609,
    },
    "weight": {
        "mcg": 1e-6,
        "mg milligram": 0.001,
        "g gram": 1,
        "kg kilo kilogram": 1000,
        "tonne ton": 1e6,
        "oz ounce": 28.35,
        "lb": 453.6,
    },
    "volume": {"ml": 0.001, "l litre liter": 1, "gallon": 3.785},
    "percent": {"% percent": 1},
    "temperature": {"° °c c degree celsius": 1, "°f f fahrenheit": 1},
    "price": dict.fromkeys(
        ("$ usd dollar buck", "€ eur euro", "£ gbp pound quid", "¥ yen", "₹ inr rupee", "chf"), 1
    ),
}
UNITS = {
    spelling: (kind, spellings.split()[0], factor)
    for kind, units in _UNITS_BY_KIND.items()
    for spellings, factor in units.items()
    for name in spellings.split()
    for spelling in ([name, name + "s"] if len(name) > 1 else [name])
}
PERIODS = {
    "hourly": 3600,
    "daily": _DAY,
    "nightly": _DAY,
    "weekly": 7 * _DAY,
    "fortnightly": 14 * _DAY,
    "biweekly": 14 * _DAY,
    "monthly": 30 * _DAY,
    "quarterly": 90 * _DAY,
    "yearly": 365 * _DAY,
    "annually": 365 * _DAY,
    "annual": 365 * _DAY,
}
_EVERY = frozenset({"every", "each", "per", "a", "an", "/"})
_OPENERS = frozenset({*MONTHS, *WEEKDAYS, *NUMBERS, *ORDINALS, *CLOCK_WORDS, *PERIODS, *_EVERY})
_OPENERS |= {"half", "quarter", "free", "q1", "q2", "q3", "q4"}
_LASTING = frozenset({"for", "to", "is", "takes", "lasts", "after", "about", "within", "of"})
_CLOCK_OFFSETS = {("half", "past"): 30, ("quarter", "past"): 15, ("quarter", "to"): -15}
_DAY_HALVES = {"morning": 0, "afternoon": 12, "evening": 12}
_DATE_LINKS = frozenset({"in", "on", "of", "by", "until", "to", "for", "from", "since", "next"})

_NUMBER = re.compile(r"([$€£¥₹#]?)(\d{1,3}(?:,\d{3}){1,5}|\d{1,18})(\.\d{1,9})?-?([a-z%°€$]*)")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.](\d\d))?(am|pm|a\.m|p\.m)?")
_DAY_OF_MONTH = re.compile(r"(\d{1,2})(st|nd|rd|th)?")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_VERSION = re.compile(r"v\d+(?:\.\d+)*|\d+(?:\.\d+){2}|\d+(?:\.\d+)*\.x")


def may_open_value(word: str) -> bool:
    return word in _OPENERS or any(letter.isdigit() for letter in word[:2]) or "-" in word


def read_value(words: Sequence[str], before: str) -> Reading | None:
    """Read the value that the lower-case `words` begin with. The caller fills in its text."""
    padded = [*words, "", "", "", "", ""]
    for reader in (_date, _clock, _period, _label, _quantity):
        if reading := reader(padded, before):
            return reading
    return None


def same_value(one: Token, other: Token) -> bool:
    """Whether two values with different keys may yet be the same."""
    if one.amount is None or other.amount is None:
        return False
    if "number" in (one.kind, other.kind) and one.kind != other.kind:
        return "period" not in (one.kind, other.kind) and _bare(one) == _bare(other)
    if one.kind != other.kind:
        return False
    if one.kind == "time":
        return "12h" in (one.unit, other.unit) and one.amount % 720 == other.amount % 720
    if one.kind == "number":
        return one.key.startswith(other.key + ".") or other.key.startswith(one.key + ".")
    # People round when they convert, and 1 GB is either 1000 or 1024 MB.
    return one.unit != other.unit and abs(one.amount - other.amount) <= 0.03 * abs(one.amount)


def _bare(token: Token) -> float:
    amount = token.amount or 0
    if token.kind == "time":
        return amount / 60
    return round(amount / UNITS[token.unit][2], 6) if token.unit in UNITS else amount


def _value(kind: str, amount: float, unit: str = "") -> Token:
    return Token("", f"{kind}:{amount:.12g}", kind, amount=amount, unit=unit)


def _day(word: str) -> int | None:
    found = _DAY_OF_MONTH.fullmatch(word)
    return int(found[1]) if found else ORDINALS.get(word)


def _date(words: list[str], before: str) -> Reading | None:
    first = words[0]
    if first in WEEKDAYS:
        return [_value("weekday", WEEKDAYS[first])], 1
    if iso := _ISO_DATE.fullmatch(first):
        year, month, date = map(int, iso.groups())
        return [_value("day", date), _value("month", month), _value("year", year)], 1
    if _YEAR.fullmatch(first) and before in ("in", "since", "until") and words[1] not in UNITS:
        return [_value("year", int(first))], 1
    reading = _day_and_month(words, before)
    if reading is None:
        return None
    tokens, used = reading
    used_with_year = used + 1 + (words[used] == ",")
    if _YEAR.fullmatch(words[used_with_year - 1]):
        return [*tokens, _value("year", int(words[used_with_year - 1]))], used_with_year
    return reading


def _day_and_month(words: list[str], before: str) -> Reading | None:
    first = words[0]
    after = 2 if words[1] in ("of", "the") else 1
    if (day := _day(first)) and words[after] in MONTHS:
        return [_value("day", day), _value("month", MONTHS[words[after]])], after + 1
    if first not in MONTHS:
        return None
    if day := _day(words[after]):
        return [_value("day", day), _value("month", MONTHS[first])], after + 1
    # Alone, "May" and "Jan" are as likely a verb and a person.
    has_preposition = before in _DATE_LINKS | {"mid", "early", "late"}
    if has_preposition or len(first) > 5 or _YEAR.fullmatch(words[1]):
        return [_value("month", MONTHS[first])], 1
    return None


def _clock(words: list[str], before: str) -> Reading | None:
    first, second = words[:2]
    if first in CLOCK_WORDS:
        return [_value("time", CLOCK_WORDS[first])], 1
    offset = _CLOCK_OFFSETS.get((first, second))
    if offset and (named := _clock([*words[2:], "", ""], "at")):
        [hour_token], used = named
        return [_value("time", (hour_token.amount or 0) + offset, hour_token.unit)], used + 2
    found = _CLOCK.fullmatch(str(NUMBERS.get(first, first)))
    if not found or int(found[1]) > 24:
        return None
    hour, minute = int(found[1]), int(found[2] or 0)
    apart = second in ("am", "pm", "a.m", "p.m")
    if half := found[3] or (second if apart else ""):
        return [_value("time", (hour % 12 + 12 * (half[0] == "p")) * 60 + minute)], 1 + apart
    if words[1:3] == ["in", "the"] and words[3] in _DAY_HALVES:
        return [_value("time", (hour % 12 + _DAY_HALVES[words[3]]) * 60 + minute)], 4
    bare = not second.isalpha() or second in _DATE_LINKS or second in ("every", "now")
    ends = bare and second not in UNITS
    if ":" in first or second == "o'clock" or (before == "at" and ends and hour <= 12):
        unsure = 0 < hour <= 12 and first[0] != "0"
        return [_value("time", hour * 60 + minute, "12h" if unsure else "")], 1
    return None


def _period(words: list[str], before: str) -> Reading | None:
    first, second = words[:2]
    if first in PERIODS:
        return [_value("period", PERIODS[first], first)], 1
    if (first, second, words[2]) == ("half", "an", "hour"):
        return [_value("duration", 1800, "h")], 3
    if first not in _EVERY:
        return None
    skip = 2 if second == "other" else 1
    if first == "every" and words[skip] in WEEKDAYS:
        weekday = _value("weekday", WEEKDAYS[words[skip]])
        return [weekday, _value("period", 7 * _DAY * skip, "week")], skip + 1
    kind, unit, factor = UNITS.get(words[skip], ("", "", 0))
    if kind == "duration" and words[skip] != "second":
        lasting = first in ("a", "an") and before in _LASTING
        return [_value("duration" if lasting else "period", factor * skip, unit)], skip + 1
    counted = _quantity(words[1:], "") if first == "every" else None
    if counted and counted[0][0].kind == "duration":
        return [_value("period", counted[0][0].amount or 0, counted[0][0].unit)], counted[1] + 1
    return None


def _label(words: list[str], before: str) -> Reading | None:
    """Versions, quarters and ordinals: numbers that measure nothing."""
    first = words[0]
    if _VERSION.fullmatch(first):
        version = first.removeprefix("v").removesuffix(".x")
        return [Token("", f"number:{version}", "number", amount=-1)], 1
    if first == "free" and before in ("is", "are", "now") and words[1] in ("", "for", "now"):
        return [_value("price", 0)], 1
    if first in ("q1", "q2", "q3", "q4"):
        return [_value("quarter", int(first[1]))], 1
    if not first.isdigit() and (place := _day(first)):
        dated = before == "the" and (not words[1].isalpha() or words[1] in _DATE_LINKS)
        return [_value("day" if dated else "number", place)], 1
    return None


def _number(words: list[str]) -> tuple[float, str, int] | None:
    """The amount, any unit written against it, and how many words it took."""
    if found := _NUMBER.fullmatch(words[0]):
        sign, whole, fraction, suffix = found.groups()
        amount = float(whole.replace(",", "") + (fraction or ""))
        if suffix == "k" or (sign and suffix == "m"):
            amount, suffix = amount * (1e3 if suffix == "k" else 1e6), ""
        return amount, sign.strip("#") or suffix, 1
    tens, _, tail = words[0].partition("-")
    if tens not in NUMBERS or (tail and tail not in NUMBERS and tail not in UNITS):
        return None
    if NUMBERS[tens] >= 20 and 0 < NUMBERS.get(words[1], 0) < 10:
        return NUMBERS[tens] + NUMBERS[words[1]], "", 2
    return NUMBERS[tens] + NUMBERS.get(tail, 0), tail if tail in UNITS else "", 1


def _quantity(words: list[str], before: str) -> Reading | None:
    number = _number(words)
    if number is None or (words[0], words[1]) == ("one", "of"):
        return None
    amount, unit, used = number
    if words[used] in SCALES:
        amount, used = amount * SCALES[words[used]], used + 1
    if not unit and words[used] in UNITS:
        unit, used = words[used], used + 1
    if unit.startswith("year") and words[used] == "old":
        return [_value("number", amount)], used
    if unit in UNITS:
        kind, name, factor = UNITS[unit]
        return [_value(kind, (amount - 32) / 1.8 if name == "°f" else amount * factor, name)], used
    if unit:
        return None
    token = _value("number", amount)
    # 3.1 and 3.10 are different versions.
    dotted = "." in words[0] and not words[0].endswith((".0", "k")) and used == 1
    return [token._replace(key=f"number:{words[0]}") if dotted else token], used
