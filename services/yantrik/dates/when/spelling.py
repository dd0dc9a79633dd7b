"""One spelling for each time word: "Tommorow at seven thirty" becomes "tomorrow at 7:30"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from yantrik.dates.mentions import lowered
from yantrik.dates.series_words import ordinal
from yantrik.dates.vocabulary import DAY_PARTS, MONTH, NUMBERS, UNIT, WEEKDAY
from yantrik.language.words import MONTH_NAMES, WEEKDAYS, numbered

_SHORT_FORMS = {
    **dict.fromkeys(("tmr", "tmrw", "tmw", "tmoro", "tomo", "tomoz", "2moro"), "tomorrow"),
    **dict.fromkeys(("tonite", "2nite", "2night"), "tonight"),
    **{"2morrow": "tomorrow", "2day": "today", "nite": "night", "nxt": "next", "arvo": "afternoon"},
    **{"evry": "every", "wkend": "weekend", "til": "until", "till": "until", "thru": "through"},
    **{"alternate": "every other", "alternating": "every other", "everyday": "daily"},
}
_CORRECTED = (
    *(*WEEKDAYS, "today", "tomorrow", "tonight", "weekday", "weekend", "midnight", "fortnight"),
    *(name for name in (*MONTH_NAMES, *DAY_PARTS) if len(name) > 5),
    *("quarter", "daily", "weekly", "monthly", "yearly", "until", "except", "before", "every"),
)
_UNITS = ("second", "minute", "hour", "week", "month", "year", "day")
# English words that are one slip away from a time word.
_REAL_WORDS = re.compile(
    r"(?:sundae|sundry|sturdy|toady|toddy|frida|monda|mourning|moaning|mooring|morphing|morn"
    r"|weakly|weakened|dairy|dally|daisy|early|yearn|untie|unti?l?t|expect|excerpt|exempt|expert"
    r"|ever|very|emery|evenly|eventing|earning|evading|augusta|auguste|quartet|quarterly|quieter"
    r"|mouth|moth|monty|tight|midweek|weeknight|weeny|fortnightly|nightly|hourly"
    r"|mute|tent|teen|tree|there|seen|tour|for|height|even)s?"
)
_ORDINALS = numbered("""first second third fourth fifth sixth seventh eighth ninth tenth eleventh
    twelfth thirteenth fourteenth fifteenth sixteenth seventeenth
    eighteenth nineteenth twentieth""")
_ORDINALS |= {"thirtieth": 30}
_CARDINALS = {word: n for word, n in NUMBERS.items() if word not in ("a", "an")}
_CARDINALS |= {"fourty": 40, "seventy": 70, "eighty": 80}
_TENS = "|".join(word for word, number in _CARDINALS.items() if number >= 20)
_ONES = "|".join(word for word, number in _CARDINALS.items() if number < 10)
_NUMBER = rf"(?:(?:{_TENS})[ -]?(?:{_ONES})|{'|'.join(_CARDINALS)})\b"
_NO_AMOUNT = rf"(?! ?(?:{UNIT}s?|{MONTH})\b)"


@dataclass(frozen=True)
class Spelled:
    """A text in the grammar's spelling, and where in the original each character came from."""

    original: str
    text: str
    origins: tuple[tuple[int, int], ...]

    def source(self, start: int, end: int) -> tuple[int, int]:
        return self.origins[start][0], self.origins[end - 1][1]

    def quote(self, start: int, end: int) -> str:
        return self.original[slice(*self.source(start, end))]

    def replaced(self, pattern: str, new: str | Callable[[re.Match[str]], str]) -> "Spelled":
        text, done = "", 0
        origins: list[tuple[int, int]] = []
        for match in re.finditer(pattern, self.text):
            words = match.expand(new) if isinstance(new, str) else new(match)
            if words != match[0]:
                text += self.text[done : match.start()] + words
                origins += self.origins[done : match.start()]
                origins += [self.source(*match.span())] * len(words)
                done = match.end()
        return Spelled(self.original, text + self.text[done:], (*origins, *self.origins[done:]))


def spell(original: str) -> Spelled:
    places = tuple((place, place + 1) for place in range(len(original)))
    spelled = Spelled(original, lowered(original), places)
    for pattern, new in _STEPS:
        spelled = spelled.replaced(pattern, new)
    return spelled


@lru_cache(maxsize=1024)
def _corrected(word: str, known: tuple[str, ...] = _CORRECTED) -> str:
    """Return the time word that this is a slip for, or the word itself."""
    if word in known or word.removesuffix("s") in known or _REAL_WORDS.fullmatch(word):
        return word
    near = [each for each in known if each[0] == word[0] and abs(len(each) - len(word)) <= 2]
    score, best = max(((_likeness(word, each), each) for each in near), default=(0, word))
    is_plural = word.endswith("ys") and best.endswith("y")
    return best + "s" * is_plural if score >= 0.8 else word


def _likeness(word: str, known: str) -> float:
    """From 0 to 1. Doubled letters and swapped neighbours are the commonest slips."""
    if re.sub(r"(.)\1", r"\1", word) == re.sub(r"(.)\1", r"\1", known):
        return 1
    if len(word) > 3 and sorted(word) == sorted(known):
        return 1
    if len(known) < 8 and abs(len(known) - len(word)) > 1:
        return 0
    return SequenceMatcher(None, word, known).ratio()


def _unit(match: re.Match[str]) -> str:
    plurals = tuple(f"{unit}s" for unit in _UNITS)
    is_known = re.fullmatch(rf"{UNIT}s?|\w+ly", match[2])
    return match[1] + (match[2] if is_known else _corrected(match[2], (*_UNITS, *plurals)))


def _number(words: str) -> int:
    return sum(_CARDINALS[word] for word in re.findall(rf"{_TENS}|[a-z]+", words))


def _spoken_clock(match: re.Match[str]) -> str:
    hour, minutes = _number(match[1]), _number(match[3])
    is_clock = hour <= 23 and minutes < 60 and (minutes >= 10 or match[2])
    return f"{hour}:{minutes:02}" if is_clock else match[0]


def _ordinal(match: re.Match[str]) -> str:
    return ordinal(_CARDINALS.get(match[1], 0) + _ORDINALS[match[2]])


# "Second" is a unit too, so it is an ordinal only before these.
_SECOND = rf"second(?= (?:of|and|to last|last|day|week|month|{WEEKDAY}|{MONTH})\b)|(?<=the )second"
_ORDINAL = "|".join(
    [*(word for word in _ORDINALS if word != "second"), _SECOND, r"(?<=y[ -])second"]
)
_STEPS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"[–—]", "-"),
    (r"\b(at|in|by)(\d[\d:.]*(?:[ap]m|min\w*|hours?)\b|\d\d?:\d\d)", r"\1 \2"),
    (r"(?<=\d)([ap])mm\b", r"\1m"),
    (r"(?<=\bat )(\d\d?);([0-5]\d)", r"\1:\2"),
    (r"\bannual(?= reminder)", "yearly"),
    (r"(?<![\w/.])\w+\b", lambda m: _SHORT_FORMS.get(m[0], m[0])),
    (r"(?<![\w/.])[a-z]{4,12}\b", lambda m: _corrected(m[0])),
    (
        r"(?<=\b(?:at|in) )[a-z]{3,9}\b(?=$| to | [ap]m| min| hour)",
        lambda m: _corrected(m[0], (*_CARDINALS,)),
    ),
    (r"\b(to|week|mid)[ -](morrow|ends?|days?\b(?<!to day)|night\b(?<!to night))", r"\1\2"),
    (rf"\b(?:(twenty|thirty)[ -])?({_ORDINAL})\b(?! thing)", _ordinal),
    (rf"\b({_NUMBER})[ -](oh?[ -])?({_NUMBER}){_NO_AMOUNT}(?<!ty one)", _spoken_clock),
    (rf"\b{_NUMBER}", lambda m: str(_number(m[0]))),
    (r"(\b(?:in|every|for) (?:\d+|an?|half an|(?:a )?(?:couple of|few)) ?)([a-z]{3,9})\b", _unit),
    (r"\b1/2 (?=(?:an )?h(?:ou)?r)", "half "),
    (r"(?<=\d) ?([ap])(?:\. ?m\b\.?| ?m\b)|(?<=\d)([p])\b(?<!\d\d\dp)", r"\1\2m"),
    (r"(?<=\d) ?o['’ ]? ?clock\b", " o'clock"),
    (
        r"\b(?:when|once) it(?:'?s| is| gets to| turns) (?=(?:\d[\d:.]*(?:[ap]m| o'clock)?|noon"
        r"|midnight)(?:$|,| (?:to|so|remind|tell|give|can)\b)|half past|quarter (?:past|to))",
        "at ",
    ),
    (r"(?<=\bat )(1[3-9]|2[0-3])h\b", r"\1:00"),
    # Beside a day, "10.20" is no price.
    (r"(?:(?<=day )|(?<=\balarm )|(?<=tomorrow ))(\d\d?)\.([0-5]\d)(?=$|,| to )", r"\1:\2"),
    (rf"(?<=, )(\d\d?)\.([0-5]\d)(?= (?:on )?(?:{WEEKDAY}|today|tomorrow))", r"\1:\2"),
    (r"(?<![\d:])(\d\d?) ?([0-5]\d)(?=[ap]m)(?<!\d\d 1[0-2])(?<!\b\d 1[0-2])", r"\1:\2"),
    (
        rf"(?<=\bat )([01]?\d|2[0-3])[ h]?([0-5]\d)(?: ?(?:hours|hrs))?(?![\w:/-]){_NO_AMOUNT}",
        r"\1:\2",
    ),
)
