"""When the past event that a memory tells of happened."""

import re
from datetime import datetime, timedelta

from yantrik.dates.mentions import find_mentions, lowered
from yantrik.dates.rules import Anchor, Mention, Reading
from yantrik.dates.spans import Span
from yantrik.dates.tense import AHEAD, PAST, PRESENT

# A long text tells of many things; the date of the whole, if it has one, comes early.
_READ = 2000
_CLAUSE_END = re.compile(r"[.!?;](?:\s|$)|\n|,? but |, (?:so|and) ")
# After these words a time is a limit or a value, not the time of the event.
_NOT_WHEN = re.compile(
    r"\b(?:since|until|till|by|before|after|for|to|than|through|as of|unlike|like) (?:the )?$"
)
# "Booked a table on 12 March", said on 1 March, is not about last year.
_SOON = timedelta(days=45)


def event_span(text: str, said_at: datetime) -> Span | None:
    """The first past time that `text` gives for an event, read in the zone of `said_at`."""
    text = text[:_READ]
    mentions = find_mentions(Reading(text, said_at))
    plain = lowered(text) if mentions else ""
    for mention in mentions:
        before = _CLAUSE_END.split(plain[: mention.start])[-1]
        after = _CLAUSE_END.split(plain[mention.end :], maxsplit=1)[0]
        if mention.span.start <= said_at and _dates_an_event(mention, before, after, said_at):
            return mention.span
    return None


def _dates_an_event(mention: Mention, before: str, after: str, said_at: datetime) -> bool:
    if _NOT_WHEN.search(before[-20:]):
        return False
    if mention.anchor is Anchor.PAST:
        return not (after.startswith("'s") and AHEAD.search(before))
    if mention.anchor is Anchor.RECURRING and _may_be_another(mention, before, said_at):
        return False
    if (is_past := _nearest_verb_is_past(before, after)) is not None:
        return is_past
    # A log entry has no need of a verb: "2024-02-10: cert renewal".
    return mention.anchor is Anchor.DATED and not before.strip("[(-* ") and bool(after.strip())


def _may_be_another(mention: Mention, before: str, said_at: datetime) -> bool:
    return "born" in before or said_at - mention.span.start > timedelta(days=365) - _SOON


def _nearest_verb_is_past(before: str, after: str) -> bool | None:
    """The tense of the verb that the time belongs to, or None if there is no verb."""
    if AHEAD.search(before):
        return False
    pasts, presents = list(PAST.finditer(before)), list(PRESENT.finditer(before))
    if presents:
        # A participle right after "is" stays in the present: "the office is closed on Friday".
        return bool(pasts) and before.count(" ", presents[-1].end(), pasts[-1].start()) > 2
    if pasts:
        return True
    past, other = PAST.search(after), AHEAD.search(after) or PRESENT.search(after)
    if other:
        return past is not None and past.start() < other.start()
    return True if past else None
