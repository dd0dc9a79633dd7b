"""Helpers for the finders: the modules whose `find` yields the secrets in a text.

Every pattern in this package must stay linear: a repeat is bounded, or it is possessive and
cannot start again inside the text that it has just crossed.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

# Replaces each earlier "[redacted: KIND]" during a scan, so that no rule reads its words.
MASK = "\x00"


class Finding(NamedTuple):
    """Where a secret lies in the scanned text."""

    start: int
    end: int
    kind: str


class Lazy:
    """A pattern compiled on first use, so that a hook pays only for the rules its text needs."""

    def __init__(self, source: str, flags: int = 0) -> None:
        self._source = source
        self._flags = flags
        self._compiled: re.Pattern[str] | None = None

    def __call__(self) -> re.Pattern[str]:
        if self._compiled is None:
            self._compiled = re.compile(self._source, self._flags)
        return self._compiled


def mentions(text: str, cues: Iterable[str]) -> bool:
    """Whether any cue is in the text. This cheap test lets most texts skip a pattern."""
    return any(map(text.__contains__, cues))
