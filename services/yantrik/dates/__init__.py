"""Reading English dates and times in arguments, reminders, memories and questions."""

from yantrik.dates.commitments import find_dates
from yantrik.dates.due import Due, parse_due
from yantrik.dates.events import event_span
from yantrik.dates.queries import query_span
from yantrik.dates.reminders import split_due
from yantrik.dates.spans import Span
from yantrik.dates.stamps import parse_time

__all__ = [
    "Due",
    "Span",
    "event_span",
    "find_dates",
    "parse_due",
    "parse_time",
    "query_span",
    "split_due",
]
