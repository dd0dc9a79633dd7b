"""Reading times: in arguments, in what a memory tells, and in what a question asks."""

from yantrik.memory.language.dates.events import event_span
from yantrik.memory.language.dates.queries import query_span
from yantrik.memory.language.dates.spans import Span
from yantrik.memory.language.dates.stamps import parse_time

__all__ = ["Span", "event_span", "parse_time", "query_span"]
