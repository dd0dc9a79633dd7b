"""The types shared by the rules that read expressions of time."""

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
    """A text to read, and the time from which its expressions count."""

    text: str
    now: datetime
    loose: bool = False  # widen each period to all that a question may mean by it
    time_only: bool = False  # the text is known to be nothing but a time


Meaning = tuple[Span, Anchor] | None
Resolver = Callable[[re.Match[str], Reading], Meaning]

Rule = tuple[frozenset[str], re.Pattern[str], Resolver]


def rule(cues: Iterable[str], pattern: str, resolve: Resolver) -> Rule:
    """Make a rule whose pattern runs only on a text that has one of the cue words."""
    return frozenset(cues), re.compile(standing_alone(pattern), re.ASCII), resolve


def standing_alone(pattern: str) -> str:
    """Keep a pattern from matching inside a path, version, ticket id or file name."""
    return rf"(?<![\w./#:@=$-])(?:{pattern})(?![\w/%]|[.:-]\w)"
