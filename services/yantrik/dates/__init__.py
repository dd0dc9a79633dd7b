"""Reading times: in arguments, in what a memory tells, and in what a question asks."""

from yantrik.dates.events import event_span
from yantrik.dates.queries import query_span
from yantrik.dates.spans import Span
from yantrik.dates.stamps import parse_time

__all__ = ["Span", "event_span", "parse_time", "query_span"]
