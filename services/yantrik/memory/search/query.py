"""A query, read once: its meaning, its words, the people it names and the time it asks about."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice

from yantrik.dates import parse_time, query_span
from yantrik.memory.access.call import Call, last_moment
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import Scope
from yantrik.memory.model.arrays import Floats
from yantrik.memory.search import lists
from yantrik.memory.text import speakers
from yantrik.memory.text.labels.reader import Reader
from yantrik.memory.text.terms import terms
from yantrik.redaction import strip_controls
from yantrik.surface.wire import Refusal

_MAX_TERMS = 64
_MAX_CHARACTERS = 4000  # of a longer query, only the start is read
_LEAST_TURNS = 5  # a label on fewer memories is a heading ("Wifi: ..."), not a speaker
_LONGEST_QUESTION = 200
_EARLIER_FROM = -0.5  # in log odds
_IDENTIFIER = re.compile(r"[_/+#@]|\w[-.]\w*[-.\d]|\.\w")
_ASKS_LATEST = re.compile(r"(?i)\b(?:latest|newest|most recent(?:ly)?|last time)\b")
_ASKS_WHEN = re.compile(r"(?i)when\b|how long\b|(?:\w+ )?(?:what|which) (?:year|month|day|date)\b")


@dataclass(frozen=True)
class Period:
    start: float
    end: float
    core_end: float  # "last week" ends on Sunday, though people also say it of the last few days
    words: str


@dataclass(frozen=True)
class Query:
    text: str
    vector: Floats
    readable: bool  # the embedder knows its language
    words: dict[str, str]  # each term, and the word it came from
    exact: set[str]  # the terms that are identifiers or paths
    speakers: set[str]  # those of the visible conversations that it names
    period: Period | None
    asks_when: bool
    asks_latest: bool
    asks_earlier: bool  # about how something used to be
    step: int | None  # the step of a list that it names by its place
    beside: int  # 1 if it asks what comes after something, -1 if before, else 0
    now: float


def read(gate: Gate, reader: Reader, call: Call, untrusted: str, scope: Scope) -> Query:
    text = strip_controls(untrusted).strip()[:_MAX_CHARACTERS]
    if not text:
        raise Refusal("The query is empty. Say what to look for, or use: yantrik list")
    embedder, zone = reader.embedder, call.zone
    now = datetime.now(zone) if scope.as_of is None else datetime.fromtimestamp(scope.as_of, zone)
    with gate.read(call, replace(scope, passages=False)) as view:
        named = _speakers_named(view, text)
    step, sought = lists.asked_for(text)
    words = dict(islice(dict(terms(sought)).items(), _MAX_TERMS))
    # A speaker's name would swamp the vector and draw every turn that greets them.
    vector = embedder.query(speakers.without(named, sought))
    return Query(
        text=text,
        vector=vector,
        readable=embedder.reads_as(text, vector),
        words=words,
        exact={term for term in words if _IDENTIFIER.search(term)},
        speakers=named,
        period=_period(text, now),
        asks_when=_ASKS_WHEN.match(text) is not None,
        asks_latest=_ASKS_LATEST.search(text) is not None,
        asks_earlier=step is None and _asks_earlier(reader, text, vector),
        step=step,
        beside=lists.side_asked_for(text) if step is None else 0,
        now=now.timestamp(),
    )


def _asks_earlier(reader: Reader, text: str, vector: Floats) -> bool:
    is_short = len(text) <= _LONGEST_QUESTION
    return is_short and reader.screened(text, vector)["earlier"] > _EARLIER_FROM


def _period(text: str, now: datetime) -> Period | None:
    if (found := query_span(text, now)) is None:
        return None
    span, words = found
    end = core_end = last_moment(span)
    if "last week" in words.lower():
        core_end = min(end, parse_time("this week", now.tzinfo or UTC, now).start.timestamp())
    return Period(span.start.timestamp(), end, core_end, words)


def _speakers_named(view: View, text: str) -> set[str]:
    names = speakers.possible_names(text)
    return {
        name for name in names if len(view.rows_with(speakers.speaker_term(name))) >= _LEAST_TURNS
    }
