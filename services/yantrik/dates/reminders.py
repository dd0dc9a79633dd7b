"""Splitting a reminder: "me to call Bo at 5pm" gives the text "call Bo" and the time "at 5pm"."""

import re
from dataclasses import replace
from datetime import datetime

from yantrik.dates.due import parse_due, refuse_repeats
from yantrik.dates.mentions import lowered
from yantrik.dates.phrases import Phrase, find_phrases, may_be_other_words

_ME = re.compile(r"^(?:please )?(?:remind )?me\b(?!-)[,:]? ?", re.IGNORECASE)
_LINK = re.compile(r"^(?:to|about|that(?! (?:is|was)\b))(?: |$)", re.IGNORECASE)
_ENDING = re.compile(r"(?:,? please)?[ .!?]*$", re.IGNORECASE)
# After these words a time is part of the text: "book a table for Friday".
_PART_OF_TEXT = re.compile(
    r"\b(?:for|the|an?|my|our|of|from|to|about|since|until|till|before|after|last"
    r"|than|and|or|between) $"
)
# In "tomorrow that the shop shuts at 5pm", 5pm is part of the text, and not when it is due.
_STATES_A_TIME = re.compile(r"\b(?:is|are|starts|ends|opens|closes|shuts|leaves|arrives|due) $")
_YESTERDAY = re.compile(r"\byesterday $")
_VERB_WITH_BY = re.compile(r"\b(?:stop|drop|come|swing|pop) $")
_OPENS_A_TIME = re.compile(r"(?:at|on|in|by|this|next|tomorrow|tonight|today)\b")
_GOES_ON = re.compile(r",? (?:to|that|about|with|for|and)\b|[,:]")
_OTHER_ZONE = re.compile(r" (?:[A-Z]{1,3}T\b|[A-Z][a-z]+/[A-Z])")


def split_due(sentence: str, now: datetime) -> tuple[str, str] | None:
    """Return the text and a phrase for `parse_due`, or None if the sentence has no time.

    A time that repeats, has passed or does not exist raises as it does in `parse_due`.
    """
    text = _ME.sub("", " ".join(sentence.split()))
    plain = lowered(text)
    refuse_repeats(plain)
    end = len(_ENDING.sub("", plain[-20:])) + len(plain[:-20])
    phrases = [_without_by(phrase, plain) for phrase in find_phrases(plain)]
    usable = [phrase for phrase in phrases if _can_be_due(phrase, text, plain, end)]
    chosen = _choose(usable, plain, end) if usable else _now(plain[:end])
    if not chosen:
        return None
    when = " ".join(text[phrase.start : phrase.end] for phrase in chosen)
    parse_due(when, now)
    return _remainder(text, chosen, end), when


def _without_by(phrase: Phrase, plain: str) -> Phrase:
    """In "stop by tomorrow", "by" belongs to the verb."""
    if plain.startswith("by ", phrase.start) and _follows(_VERB_WITH_BY, phrase, plain):
        return replace(phrase, start=phrase.start + len("by "))
    return phrase


def _follows(words: re.Pattern[str], phrase: Phrase, plain: str) -> bool:
    return words.search(plain, max(0, phrase.start - 12), phrase.start) is not None


def _can_be_due(phrase: Phrase, text: str, plain: str, end: int) -> bool:
    words = plain[phrase.start : phrase.end]
    has_preposition = words.startswith(("at ", "on ", "in ", "by "))
    if not has_preposition and _follows(_PART_OF_TEXT, phrase, plain):
        return False
    is_in_other_zone = phrase.clock and _OTHER_ZONE.match(text, phrase.end)
    if is_in_other_zone or _follows(_YESTERDAY, phrase, plain):
        return False
    if phrase.end >= end or _GOES_ON.match(plain, phrase.end):
        return phrase.start == 0 or phrase.end >= end or not phrase.is_length
    if phrase.start == 0:
        return True
    is_firm = _OPENS_A_TIME.match(words) or (phrase.day and phrase.clock)
    return bool(is_firm) and not may_be_other_words(words)


def _choose(phrases: list[Phrase], plain: str, end: int) -> list[Phrase]:
    """Return the likeliest phrase, and any other that completes it, in the sentence's order."""

    def rank(phrase: Phrase) -> tuple[bool, bool, bool, int]:
        is_announced = phrase.start == 0 and _LINK.match(plain[phrase.end :].lstrip(", "))
        is_outermost = phrase.start == 0 or phrase.end >= end
        return bool(is_announced), not phrase.is_length, is_outermost, phrase.end - phrase.start

    best, *others = sorted(phrases, key=rank, reverse=True)
    for other in others:
        # A part of the day alone may be a place or a thing: "in the morning paper".
        can_complete = other.day or other.clock or other.amount or rank(other)[2]
        if can_complete and best.joined(other) and not _follows(_STATES_A_TIME, other, plain):
            return sorted((best, other), key=lambda phrase: phrase.start)
    return [best]


def _now(plain: str) -> list[Phrase]:
    match = re.search(r"^now(?= to )|(?<!\S)(?<!for )(?<!from )(?:right )?now$", plain)
    return [Phrase(*match.span())] if match else []


def _remainder(text: str, chosen: list[Phrase], end: int) -> str:
    if chosen[-1].end >= end:
        text = text[: chosen[-1].end]
    for phrase in reversed(chosen):
        text = text[: phrase.start].rstrip(", ") + text[phrase.end :]
    return _LINK.sub("", _ME.sub("", text.lstrip(",:; ").removeprefix("- "))).rstrip(",:;- ")
