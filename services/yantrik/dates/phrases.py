"""Finding the phrases that may name a future time, such as "on Friday at 5pm" or "in 2 days"."""

import re
from dataclasses import dataclass

from yantrik.dates.clocks import BARE_HOUR, CLOCK
from yantrik.dates.durations import DURATION
from yantrik.dates.future_days import ANY_WEEKDAY, CALENDAR_DAY, NEAR_DAY, PERIOD
from yantrik.dates.rules import standing_alone
from yantrik.dates.vocabulary import DAY_PART, YEAR

_ROUGHLY = r"(?:(?:about|around) )?"
# A preposition belongs to a piece only where English puts it: "turn it on tomorrow" keeps "on".
_PIECE = re.compile(
    standing_alone(
        rf"(?:(?:at|on|by) )?(?P<stamp>{YEAR}-\d\d-\d\dt\d\d[\d:.]*\d(?:z|[+-][\d:]*\d)?)"
        rf"|(?:by |on (?!{NEAR_DAY})|at (?=the (?:week)?end))?"
        rf"(?P<day>{NEAR_DAY}|{CALENDAR_DAY}|{PERIOD})(?: (?P<days_part>{DAY_PART}))?"
        rf"|(?:(?:at|by|@) {_ROUGHLY}|around |@)?(?P<clock>{CLOCK})"
        rf"|(?:by )?(?:later )?(?:this (?={DAY_PART})|to(?=night))(?P<todays_part>{DAY_PART})"
        rf"|(?:in the |at (?=night))(?P<part>{DAY_PART})"
        rf"|(?:(?P<lead>in|after|within) {_ROUGHLY})?(?P<amount>{DURATION})"
        r"(?P<trail> from now|(?:'s?)? time)?"
    )
    + "(?!'s)"
)
_SHORT_AMOUNT = re.compile(r"sec|min|hour|hr|\d ?[smh](?![a-z])")
_ORDINARY_WORDS = re.compile(
    rf"at {BARE_HOUR}|(?:on |by )?(?:the )?\d\d?(?:st|nd|rd|th)|(?!.*day){ANY_WEEKDAY}"
    r"|\d\d? (?:may|march|mar|dec)|(?:may|march|mar) \d\d?"
)


@dataclass(frozen=True)
class Phrase:
    """A phrase's place in the text, and the words of each of its pieces."""

    start: int
    end: int
    stamp: str = ""
    day: str = ""
    part: str = ""  # of the day, such as "evening"
    clock: str = ""
    amount: str = ""
    is_length: bool = False  # an amount with no "in" or "from now": "run for 20 minutes"

    def joined(self, other: "Phrase") -> "Phrase | None":
        """Combine two phrases into one time. Return None if both give the same piece."""
        if self.is_complete() or other.is_complete() or self._pieces() & other._pieces():
            return None
        return Phrase(
            self.start,
            other.end,
            day=self.day or other.day,
            part=self.part or other.part,
            clock=self.clock or other.clock,
            amount=self.amount or other.amount,
        )

    def is_complete(self) -> bool:
        """Whether no day or clock time can be added, as with "in 20 minutes"."""
        return bool(self.stamp or self.is_length or _SHORT_AMOUNT.search(self.amount))

    def _pieces(self) -> set[str]:
        said = {"day": self.day or self.amount, "part": self.part, "clock": self.clock}
        return {name for name, words in said.items() if words}


def find_phrases(text: str) -> list[Phrase]:
    """Return the phrases of a lower-case text in order, each as long as it can be."""
    phrases: list[Phrase] = []
    for match in _PIECE.finditer(text):
        piece = _piece(match)
        is_next = phrases and text[phrases[-1].end : piece.start] in (" ", ", ")
        if is_next and (longer := phrases[-1].joined(piece)):
            phrases[-1] = longer
        else:
            phrases.append(piece)
    return phrases


def may_be_other_words(words: str) -> bool:
    """Whether the words may be no time at all: "look at 3 flats", "sat down", "step 2 may fail"."""
    return _ORDINARY_WORDS.fullmatch(words) is not None


def _piece(match: re.Match[str]) -> Phrase:
    found = match.groupdict("")
    return Phrase(
        *match.span(),
        stamp=found["stamp"],
        day="today" if found["todays_part"] else found["day"],
        part=found["days_part"] or found["todays_part"] or found["part"],
        clock=found["clock"],
        amount=found["amount"],
        is_length=bool(found["amount"]) and not (found["lead"] or found["trail"]),
    )
