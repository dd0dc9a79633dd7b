"""Finding the pieces of a time in a text, and putting them together."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from yantrik.dates.when import places
from yantrik.dates.when.forms import BOUNDARY, START, compiled_forms
from yantrik.dates.when.spelling import Spelled

Slots = dict[str, str]

_NO_PLACE = r"(?!(?:to|that|about|the|a|it|it's|its|is|of|for|and|on|at|this|same|next|some)\b)"
_NAMED_ZONE = re.compile(rf"(?:in )?(?:{_NO_PLACE}[a-z.]+ ){{1,3}}time(?: ?zone)?\b")
_ZONE_ALONE = re.compile(
    rf"(?:utc|gmt) ?[+-]\d\d?(?::?\d\d)?|(?:{places.ABBREVIATION})\b(?! time)|"
    r"(?:in )?[a-z]+/[\w/+-]+"
)
_BARE_PLACE = re.compile(rf"{_NO_PLACE}[a-z]+(?: (?!to\b)[a-z]+)?(?={BOUNDARY})|[a-z]+")
_IN_CAPITALS = re.compile(r"[A-Z]{1,4}T|MSK|[A-Z][a-z]+/[A-Z].*")
_GAP = re.compile(r"[ ,;(]*(?:(?:and|then|but|-|of|at|on) )*")


@dataclass(frozen=True)
class Piece:
    start: int
    end: int
    words: str
    slots: Slots

    def has(self, *names: str) -> bool:
        return any(name in self.slots for name in names)


def find_pieces(spelled: Spelled) -> list[Piece]:
    """Return the pieces in order. Where several forms fit, the longest wins, and then the first."""
    text = spelled.text
    pieces: list[Piece] = []
    for word in START.finditer(text):
        if pieces and word.start() < pieces[-1].end:
            continue
        matches = filter(None, (form.match(text, word.start()) for form in compiled_forms()))
        if match := max(matches, key=lambda each: each.end(), default=None):
            slots = {name: words for name, words in match.groupdict().items() if words is not None}
            slots |= {"day": "today"} if slots.get("day") == "" else {}
            pieces.append(Piece(*match.span(), match[0], slots))
        elif zone := _zone_at(word.start(), spelled, pieces[-1] if pieces else None):
            pieces.append(Piece(*zone.span(), zone[0], {"zone": zone[0]}))
    return pieces


def are_joined(text: str, first: Piece, second: Piece) -> bool:
    return _GAP.fullmatch(text, first.end, second.start) is not None


def merged(pieces: Iterable[Piece]) -> Slots:
    """Return the slots that the pieces fill. Raise ValueError if two of them disagree."""
    slots: Slots = {}
    for piece in pieces:
        for name, words in piece.slots.items():
            if slots.setdefault(name, words) != words:
                raise ValueError("it names two different times")
    return slots


def repeats(slots: Slots) -> bool:
    """Whether the slots say that the time repeats, as "on Mondays" and "Mon-Fri" do."""
    plural = re.search(r"days|ends|nights|ings|noons|-| to | through ", _day_words(slots))
    return "every" in slots or "each" in slots or bool(plural and not slots.keys() & {"once"})


def _day_words(slots: Slots) -> str:
    return f"{slots.get('weekdays', '')},{slots.get('part', '')}"


def _zone_at(place: int, spelled: Spelled, last: Piece | None) -> re.Match[str] | None:
    """Find a zone. Straight after a time, one that is not known is found too, to be asked about."""
    text = spelled.text
    follows = last is not None and not text[last.end : place].strip(" ,(;")
    follows_clock = follows and last is not None and last.has("clock", "window", "number")
    named = _NAMED_ZONE.match(text, place)
    is_own = (
        named and not follows and re.match(r"(?:in )?(?:my|our|local) ", named[0])
    )  # "log my time"
    if named and not is_own and (follows_clock or places.is_zone(named[0])):
        return named
    if not follows:
        return None
    for match in filter(None, (_ZONE_ALONE.match(text, place), _BARE_PLACE.match(text, place))):
        is_marked = follows_clock and _IN_CAPITALS.fullmatch(spelled.quote(*match.span()))
        is_likely = follows_clock or match.re is _ZONE_ALONE
        if is_marked or (is_likely and match[0] not in ("my", "our") and places.is_zone(match[0])):
            return match
    return None
