"""Recognising our own briefing when it comes back, whole or a line at a time."""

import re

from yantrik.memory.language.worth import is_briefing

BRIEFING_LINE_MARK = "noted"

_LINE_ENDING = re.compile(rf"\({BRIEFING_LINE_MARK} \d{{4}}-\d\d-\d\d, [^()\n]{{1,200}}\)$", re.M)


def is_echo(text: str) -> bool:
    return is_briefing(text) or _LINE_ENDING.search(text) is not None
