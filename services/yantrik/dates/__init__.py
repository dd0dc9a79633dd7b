"""Reading English dates and times in arguments, reminders, memories and questions."""

from yantrik.dates.commitments import commitment_span
from yantrik.dates.due import Due, parse_due
from yantrik.dates.events import event_span
from yantrik.dates.queries import query_span
from yantrik.dates.reminders import split_due
from yantrik.dates.spans import Span
from yantrik.dates.stamps import parse_time

__all__ = [
    "Due",
    "Span",
    "commitment_span",
    "event_span",
    "parse_due",
    "parse_time",
    "query_span",
    "split_due",
]
