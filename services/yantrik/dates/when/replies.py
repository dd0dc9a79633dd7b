"""A reply to a question about a time, and how it completes the request."""

import re
from dataclasses import replace

from yantrik.dates.due import MAX_WHEN_LENGTH, whole_pieces
from yantrik.dates.vocabulary import MONTH
from yantrik.dates.when.once import ONLY_IF_REPEATING
from yantrik.dates.when.pieces import Piece, Slots, repeats
from yantrik.dates.when.sentences import CLOCKS, DAYS, is_under_a_day

_FILLER = (
    r"(?:ok(?:ay)?|yes|yeah|no|sure|oh|um+|hmm+|well|sorry|actually|maybe|please"
    r"|thanks|thank you|then"
    r"|instead|(?:let'?s )?(?:make (?:it|that)|say|do|try)|(?:how|what) about|i "
    r"(?:mean|meant|guess|think)"
    r"|(?:change|move|set) (?:it|that) (?:to|for)|remind me|it'?s|(?:is|would be) "
    r"(?:fine|good|great)|works)"
)
_FILLERS = re.compile(rf"^(?:{_FILLER}\b[ ,.!]*)+|(?:[ ,.!?]+{_FILLER})*[ ,.!?]*$", re.IGNORECASE)
_ABOUT_DAYS = re.compile(
    rf"(?i)day|tomorrow|week|month|year|\b{MONTH}\b|\d(?:st|nd|rd|th)|/|^on |christmas"
    r"|until|except|unless"
)
_TIMES_OF_DAY = frozenset({*CLOCKS, "number"})


def time_pieces(words: str) -> list[Piece]:
    """Return the pieces of a reply that is only a time. A number alone is an hour."""
    if len(words) > MAX_WHEN_LENGTH:
        return []
    bare = _FILLERS.sub("", " ".join(words.split()))
    bare = re.sub(r"(?i)^(?:once|only once|just the once)$", "just once", bare)
    bare = re.sub(r"(?i)^(?:the (?=morning|afternoon|evening)|(?=[ap]\.?m\.?$))", "in the ", bare)
    pieces = whole_pieces(re.sub(r"(?i)^for (?=\D|\d+[ap:])(?!an? |the next)", "", bare))
    if any(piece.has("number") for piece in pieces):
        pieces = whole_pieces(f"at {bare}") if pieces[0].has("number") else pieces
    return pieces


def needs_a_day(piece: Piece) -> bool:
    """Whether unread words spoke of days, so that a time of day alone cannot replace them."""
    return _ABOUT_DAYS.search(piece.slots.get("unread", "")) is not None


def answered(pieces: list[Piece], given: list[Piece]) -> list[Piece]:
    """Put a reply's pieces in place of those that said the same kind of thing, or nothing clear."""
    if not given:
        return pieces
    new = {name: words for piece in given for name, words in piece.slots.items()}
    is_repeating = any(repeats(piece.slots) for piece in pieces)
    is_length = new.keys() == {"length"} and not is_repeating
    if is_length or new.keys() & {"stamp", "now"} or any(map(is_under_a_day, given)):
        return given
    gone = _replaced_slots(new, is_repeating)
    has_days = repeats(new) or bool(new.keys() & {*DAYS, *ONLY_IF_REPEATING})
    kept: list[Piece] = []
    for piece in pieces:
        # "Tonight" and "every morning" still give their days when a reply gives the time of day.
        names = piece.slots.keys() - ({"part"} if len(piece.slots) > 1 else set())
        is_replaced = names & gone or (is_under_a_day(piece) and "clock" in gone)
        if not is_replaced or (needs_a_day(piece) and not has_days):
            kept.append(piece)
        elif "weekdays" not in gone and (days := piece.slots.get("weekdays")):
            kept.append(replace(piece, words=f"on {days}", slots={"weekdays": days}))
    return [*kept, *(replace(piece, start=-1) for piece in given)]


def _replaced_slots(new: Slots, is_repeating: bool) -> set[str]:
    gone = {*new, "unread"}
    if new.keys() & {*_TIMES_OF_DAY, "part"}:
        gone.add("vague")
    if new.keys() & _TIMES_OF_DAY - {"amount"}:
        gone |= {*_TIMES_OF_DAY, "offset", "zone"} - {"amount"}
        gone |= {"part"} if re.search(r"[ap]m|:", new.get("clock", "")) else set()
    if new.keys() & {*DAYS} and (repeats(new) or not is_repeating):
        gone |= {*DAYS, "offset"} | (set() if repeats(new) else ONLY_IF_REPEATING)
    return gone | ({"every", "each"} if repeats(new) else set())
