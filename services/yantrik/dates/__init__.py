"""Reading English dates and times in arguments, reminders, memories and questions."""

from yantrik.dates.commitments import find_dates
from yantrik.dates.due import MAX_WHEN_LENGTH, Due, parse_due, read_when
from yantrik.dates.events import event_span
from yantrik.dates.queries import query_span
from yantrik.dates.requests import Request, has_time_words, is_time_phrase, read_request, split_move
from yantrik.dates.series import Series
from yantrik.dates.spans import Span
from yantrik.dates.stamps import parse_time

__all__ = [
    "MAX_WHEN_LENGTH",
    "Due",
    "Request",
    "Series",
    "Span",
    "event_span",
    "find_dates",
    "has_time_words",
    "is_time_phrase",
    "parse_due",
    "parse_time",
    "query_span",
    "read_request",
    "read_when",
    "split_move",
]
