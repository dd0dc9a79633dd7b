"""Reading a request for a reminder."""

import re
from dataclasses import dataclass
from datetime import datetime

from yantrik.dates.due import read_when
from yantrik.dates.reminders import split_due
from yantrik.errors import YantrikError


@dataclass(frozen=True)
class Request:
    text: str
    at: str
    question: str | None


def read_request(words: str, now: datetime, *replies: str) -> Request:
    try:
        found = split_due(" ".join([words, *replies]), now)
    except YantrikError as error:
        return Request("", "", f"{error} When?")
    if not found:
        return Request(re.sub(r"(?i)^(?:remind )?me(?: to)? ?", "", words), "", "When?")
    return Request(*found, None if found[0] else "What shall I remind you of?")


def is_time_phrase(words: str, now: datetime) -> bool:
    try:
        read_when(re.sub(r"(?i)\b(?:ok|make it|please)\b,?", "", words), now)
    except YantrikError:
        return False
    return True


def split_move(words: str, now: datetime) -> tuple[str, str] | None:
    subject, _, at = words.rpartition(" to ")
    return (subject, at) if subject and is_time_phrase(at, now) else None
