"""The period that a question asks about."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta

from yantrik.dates import spans
from yantrik.dates.mentions import find_mentions, lowered
from yantrik.dates.rules import Anchor, Mention, Reading
from yantrik.dates.spans import Span
from yantrik.dates.tense import AHEAD, PAST, PRESENT
from yantrik.dates.vocabulary import AMOUNT, amount

_MAX_CHARACTERS = 2000
_LEAD = re.compile(
    rf"\b(?:(?:the|(?P<amount>{AMOUNT})) (?P<unit>day|week|weekend|month)s? (?P<side>before|after)"
    r"|(?P<week>the week of)|(?P<open>since|before|prior to|after|until|till|up to|as of)"
    r"|(?P<range>between|from)|in|on|during|throughout|over|within)(?: the year)? $"
)
_JOINS = (" and ", " to ", " until ", " till ", " through ", " - ", " – ")


def query_span(query: str, now: datetime) -> tuple[Span, str] | None:
    """Return the period, in the zone of `now`, and the words of `query` that named it.

    A question about what lies ahead has no period: its answer was recorded at some other time.
    """
    reading = Reading(query[:_MAX_CHARACTERS], now, loose=True)
    mentions = find_mentions(reading)
    if not mentions:
        return None
    text = lowered(reading.text)
    # In "the Friday release on 8 May 2023" the date says more than the weekday.
    first = next((each for each in mentions if each.anchor is not Anchor.RECURRING), mentions[0])
    is_range = len(mentions) > 1 and text[mentions[0].end : mentions[1].start] in _JOINS
    if is_range:
        first = mentions[0]
    if first.span.start > now and first.anchor is not Anchor.PRESENT:
        return None
    if first.anchor in (Anchor.RECURRING, Anchor.PRESENT) and _looks_ahead(text):
        return None
    lead = _LEAD.search(text, max(0, first.start - 40), first.start)
    start = lead.start() if lead else first.start
    if is_range:
        return _range(reading, first, mentions[1]), query[start : mentions[1].end]
    return _bounded(reading, first, lead) if lead else first.span, query[start : first.end]


def _looks_ahead(text: str) -> bool:
    if AHEAD.search(text):
        return "did" not in text.split()
    return bool(PRESENT.search(text)) and not PAST.search(text)


def _range(reading: Reading, first: Mention, last: Mention) -> Span:
    """Join two mentions. In "between March and May 2023", March takes its year from May."""
    start = first.span.start
    if first.anchor is Anchor.RECURRING:
        start = _reread(first, replace(reading, now=last.span.end - timedelta(seconds=1))).start
    end = start + (first.span.end - first.span.start)
    return Span(min(start, last.span.start), max(last.span.end, end))


def _reread(mention: Mention, reading: Reading) -> Span:
    again = (each.span for each in find_mentions(reading) if each.start == mention.start)
    return next(again, mention.span)


def _bounded(reading: Reading, mention: Mention, lead: re.Match[str]) -> Span:
    span, zone = mention.span, reading.now.tzinfo
    if lead["week"]:
        return spans.period("week", span.start.date(), 0, zone)
    if lead["side"]:
        return _beside(span, lead)
    if not lead["open"]:
        return span
    span = _reread(mention, replace(reading, loose=False))
    tonight = spans.period("day", reading.now.date(), 0, zone).end
    if lead["open"] in ("since", "after"):
        start = span.start if lead["open"] == "since" else span.end
        return Span(start, max(start, tonight))
    earliest = spans.wall_time(date(spans.FIRST_YEAR, 1, 1), zone)
    return Span(earliest, span.start if lead["open"] in ("before", "prior to") else span.end)


def _beside(span: Span, lead: re.Match[str]) -> Span:
    """Return a period such as "the week before 9 June", which ends or starts at the date."""
    unit, zone = lead["unit"].removesuffix("end"), span.start.tzinfo
    count = amount(lead["amount"] or "1")[1]
    if lead["side"] == "before":
        first_day = spans.shifted(span.start.date(), unit, -count)
        return Span(spans.wall_time(first_day, zone), span.start)
    return Span(span.end, spans.wall_time(spans.shifted(span.end.date(), unit, count), zone))
