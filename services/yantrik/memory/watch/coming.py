"""Telling whether a dated note is about something to come, and how early that is worth a notice.

It is a model like the screen. It reads the words around one date, with a stand-in for the date.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Literal

from yantrik.dates import spans
from yantrik.dates.commitments import A_PAST_DATE, Dated
from yantrik.dates.spans import Span
from yantrik.dates.tense import AHEAD, PAST, PRESENT
from yantrik.language.sentences import STOP
from yantrik.memory.model.records import DAY
from yantrik.memory.text.labels import screen
from yantrik.memory.text.terms import terms
from yantrik.models.library import TRAINED
from yantrik.models.runtime import Embedder

Kind = Literal["document", "renewal", "yearly", "due", "appointment"]

DAYS_AHEAD: dict[Kind, int] = {
    "document": 90,
    "renewal": 21,
    "yearly": 5,
    "due": 3,
    "appointment": 1,
}
KINDS = tuple(DAYS_AHEAD)  # the model's labels, after a first one for any of them
WEIGHTS = TRAINED / "coming.npz"
ANOTHER_DATE = "5 June"  # stands in for each date but the one that is judged

_SURE, _SUSPECT_BY_WORDS = 0.0, -3.0  # in log odds
_SHORT_NOTE, _AROUND = 160, 160  # characters
# With no year, a date further off than this is more likely the one that has just passed.
_FURTHEST, _FURTHEST_APPOINTMENT = 335 * DAY, 305 * DAY
_LONGEST_LIFE = 110
_SENTENCE_END = re.compile(rf"(?:{STOP})\s?|\n")
_CLAUSE_END = re.compile(r"[,;] | and ")
_HEADING = re.compile(r"[^:\n\d]{3,40}:\s")


@dataclass(frozen=True)
class Coming:
    """One thing to come. It holds none of the note's words."""

    kind: Kind
    span: Span
    said_at: datetime
    about: frozenset[int]  # hashes of the terms that say what it is
    anniversary_of: date | None = None

    @property
    def notice_at(self) -> float:
        """What was said inside its distance waits a day, or half of the time that is left."""
        start, said = self.span.start.timestamp(), self.said_at.timestamp()
        left = (start if start > said else self.span.end.timestamp()) - said
        return max(start - DAYS_AHEAD[self.kind] * DAY, said + min(DAY, left / 2))

    @property
    def on(self) -> str:
        """Return the month, day or minute on the local calendar, in ISO 8601."""
        days = (self.span.end.date() - self.span.start.date()).days
        return f"{self.span.start:{'%Y-%m' if days > 1 else '%F' if days else '%FT%H:%M'}}"

    def after(self, moment: float) -> "Coming | None":
        """Return the first occurrence that is not over by then."""
        if self.span.end.timestamp() > moment:
            return self
        if self.anniversary_of is None:
            return None
        today = datetime.fromtimestamp(moment, self.said_at.tzinfo)
        return replace(self, span=_anniversary(self.anniversary_of, today, with_today=True))

    def is_same(self, other: "Coming") -> bool:
        """Whether both are at one time, and the words of one add only detail to the other's."""
        shorter, longer = sorted((self.on, other.on), key=len)
        less, more = sorted((self.about, other.about), key=len)
        return longer.startswith(shorter) and bool(less) and less <= more


def find(embedder: Embedder, text: str, dates: list[Dated]) -> Iterator[Coming]:
    for dated in (one for one in dates if _may_come(text, one)):
        before, after = context(text, dated, dates)
        about = _about(f"{before} {after}")
        kind = _kind_of(embedder, before + dated.stand_in + after) if about else None
        if kind and (span := _span_of(dated, kind)):
            yield Coming(kind, span, dated.said_at, about, dated.day if kind == "yearly" else None)


def context(text: str, dated: Dated, dates: list[Dated]) -> tuple[str, str]:
    """Return the words before and after a date that are about it.

    That is all of a short note, or else the sentence. Dates that are still to come share it out:
    "Birthdays: Mum 3 May, Dad 9 June" gives "Birthdays: Dad " for the second.
    """
    start, end = max(dated.start - _AROUND, 0), dated.end + _AROUND
    if len(text) > _SHORT_NOTE:
        start = max(
            (m.end() for m in _SENTENCE_END.finditer(text, start, dated.start)), default=start
        )
        stop = _SENTENCE_END.search(text, dated.end, end)
        end = stop.end() if stop else end
    for other in (one for one in dates if one.span or one.month):
        if other.end <= dated.start and (cut := _cut(text, other.end, dated.start)):
            start = max(start, cut.end())
        elif other.start >= dated.end and (cut := _cut(text, dated.end, other.start)):
            end = min(end, cut.start())
    heading = _HEADING.match(text, 0, start) if len(dates) > 1 else None
    before, after = _masked(text, start, dated.start, dates), _masked(text, dated.end, end, dates)
    return (heading[0] if heading else "") + before, after


def _cut(text: str, start: int, end: int) -> re.Match[str] | None:
    return _SENTENCE_END.search(text, start, end) or _CLAUSE_END.search(text, start, end)


def _masked(text: str, start: int, end: int, dates: list[Dated]) -> str:
    parts = []
    for other in dates:
        if start <= other.start and other.end <= end:
            parts.append(text[start : other.start])
            start = other.end
    return ANOTHER_DATE.join([*parts, text[start:end]])


def _about(words: str) -> frozenset[int]:
    """Leave the verbs out, so that "Mum was born on" adds nothing to "Mum's birthday is"."""
    whole = bare = words.replace(ANOTHER_DATE, "").lower()
    for verbs in (AHEAD, PRESENT, PAST):
        bare = verbs.sub(" ", bare)
    return frozenset(hash(term) for term, _ in list(terms(bare)) or terms(whole))


def _may_come(text: str, dated: Dated) -> bool:
    """A past date that opens a line says when the line was written, as in a diary."""
    line = text[: dated.start].rpartition("\n")[2]
    if dated.stand_in.startswith(A_PAST_DATE) and not any(map(str.isalpha, line)):
        return False
    has_anniversaries = dated.day and dated.said_at.year - dated.day.year <= _LONGEST_LIFE
    return bool(dated.span or dated.month or has_anniversaries)


def _kind_of(embedder: Embedder, words: str) -> Kind | None:
    odds = screen.scores(WEIGHTS, words)
    if odds[0] > _SUSPECT_BY_WORDS and embedder.is_default:
        odds = screen.scores(WEIGHTS, words, embedder.own_vector(words))
    return KINDS[odds[1:].argmax()] if odds[0] > _SURE else None


def _span_of(dated: Dated, kind: Kind) -> Span | None:
    """Choose among the meanings of a date: "03/27" is a month for a card, and a day for a visit."""
    if kind == "yearly":
        return _anniversary(dated.day, dated.said_at, with_today=False) if dated.day else None
    if kind == "appointment":
        span, furthest = dated.span, _FURTHEST_APPOINTMENT
    elif dated.month and (kind != "due" or (dated.has_year and not dated.span)):
        return dated.month
    else:
        span, furthest = dated.span, _FURTHEST
    if span and not dated.has_year and (span.start - dated.said_at).total_seconds() > furthest:
        return None
    return span


def _anniversary(day: date, now: datetime, *, with_today: bool) -> Span:
    """Return the next one. In a common year, that of 29 February is on the 28th."""
    years = now.year - day.year
    days = (spans.add_months(day, 12 * count) for count in (years, years + 1))
    first = next(one for one in days if one > now.date() or (with_today and one == now.date()))
    return spans.days(first, 1, now.tzinfo)
