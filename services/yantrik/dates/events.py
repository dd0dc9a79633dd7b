"""Dating the past event that a memory describes, as in "We moved last Friday"."""

import re
from datetime import datetime, timedelta

from yantrik.dates.mentions import find_mentions, lowered
from yantrik.dates.rules import Anchor, Mention, Reading
from yantrik.dates.spans import Span
from yantrik.dates.tense import AHEAD, clause_around, nearest_verb_is_past

# A long text describes many events. If one date applies to all of it, that date comes early.
_MAX_CHARACTERS = 2000
# After these words a time is a limit or a value, not the time of the event.
_NOT_WHEN = re.compile(
    r"\b(?:since|until|till|by|before|after|for|to|than|through|as of|unlike|like) (?:the )?$"
)
# "Booked a table on 12 March", said on 1 March, is not about last year.
_SOON = timedelta(days=45)


def event_span(text: str, said_at: datetime) -> Span | None:
    """Return the first past time that the text gives for an event, in the zone of `said_at`."""
    text = text[:_MAX_CHARACTERS]
    mentions = find_mentions(Reading(text, said_at))
    plain = lowered(text) if mentions else ""
    for mention in mentions:
        before, after = clause_around(plain, mention.start, mention.end)
        if mention.span.start <= said_at and _dates_an_event(mention, before, after, said_at):
            return mention.span
    return None


def _dates_an_event(mention: Mention, before: str, after: str, said_at: datetime) -> bool:
    if _NOT_WHEN.search(before[-20:]):
        return False
    if mention.anchor is Anchor.PAST:
        return not (after.startswith("'s") and AHEAD.search(before))
    if mention.anchor is Anchor.RECURRING and _is_year_in_doubt(mention, before, said_at):
        return False
    if (is_past := nearest_verb_is_past(before, after)) is not None:
        return is_past
    # A log entry has no need of a verb: "2024-02-10: cert renewal".
    return mention.anchor is Anchor.DATED and not before.strip("[(-* ") and bool(after.strip())


def _is_year_in_doubt(mention: Mention, before: str, said_at: datetime) -> bool:
    return "born" in before or said_at - mention.span.start > timedelta(days=365) - _SOON
