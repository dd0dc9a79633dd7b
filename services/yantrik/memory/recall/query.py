"""A query, read once: its meaning, its words and the time it asks about."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from yantrik.memory.core import Call, last_moment
from yantrik.memory.index.arrays import Floats
from yantrik.memory.language.dates import query_span
from yantrik.memory.language.terms import terms
from yantrik.redaction import strip_controls
from yantrik.surface.wire import Refusal

_MAX_TERMS = 64


@dataclass(frozen=True)
class Period:
    start: float
    end: float
    words: str


@dataclass(frozen=True)
class Query:
    text: str
    vector: Floats
    words: dict[str, str]  # each term, and the word it came from
    period: Period | None
    now: float


def read(call: Call, untrusted: str, as_of: float | None) -> Query:
    text = strip_controls(untrusted).strip()
    if not text:
        raise Refusal("The query is empty. Say what to look for, or use: yantrik list")
    now = datetime.now(call.zone) if as_of is None else datetime.fromtimestamp(as_of, call.zone)
    period = None
    if dated := query_span(text, now):
        period = Period(dated[0].start.timestamp(), last_moment(dated[0]), dated[1])
    words = dict(islice(dict(terms(text)).items(), _MAX_TERMS))
    return Query(text, call.core.embedder.query(text), words, period, now.timestamp())
