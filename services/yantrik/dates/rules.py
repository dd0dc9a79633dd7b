"""What a rule for an expression of time is given, and what it gives back."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from yantrik.dates.spans import Span


class Anchor(Enum):
    """How an expression is tied to the calendar."""

    PAST = auto()  # yesterday: past by its own meaning
    PRESENT = auto()  # this week: the sentence says which part is meant
    DATED = auto()  # 3 May 2023
    RECURRING = auto()  # 3 May, Friday: read as the latest one


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    span: Span
    anchor: Anchor


@dataclass(frozen=True)
class Reading:
    """`loose` widens a period to all that an asker may mean. `alone` says the text is a time."""

    text: str
    now: datetime
    loose: bool = False
    alone: bool = False


Meaning = tuple[Span, Anchor] | None
Resolver = Callable[[re.Match[str], Reading], Meaning]

Rule = tuple[frozenset[str], re.Pattern[str], Resolver]


def rule(cues: Iterable[str], pattern: str, resolve: Resolver) -> Rule:
    """A pattern that runs only if the text has one of the cue words."""
    return frozenset(cues), re.compile(standing_alone(pattern), re.ASCII), resolve


def standing_alone(pattern: str) -> str:
    """Not a piece of a path, version, ticket id or file name."""
    return rf"(?<![\w./#:@=$-])(?:{pattern})(?![\w/%]|[.:-]\w)"
