"""Where two texts differ, word by word."""

import re
from difflib import SequenceMatcher

_MAX_WORDS = 80  # longer texts are not compared
_MAX_QUOTED_WORDS = 5
_LEAST_OPENING = 4  # characters before a number, so that it is a value and not a name
_NUMBER = re.compile(r"\d+")


def describe(older: str, newer: str) -> str:
    """Say why two texts are in conflict: '"12" against "13"' if that is all that differs.

    The two must be values of one sort: '"52k" against "a month"' would explain nothing.
    """
    old, new = (text.rstrip(". ").split()[: _MAX_WORDS + 1] for text in (older, newer))
    one, other = ([word.casefold() for word in words] for words in (old, new))
    steps = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    changes = [(old[a:b], new[c:d]) for kind, a, b, c, d in steps if kind != "equal"]
    if len(changes) == 1 < len(steps) and max(len(old), len(new)) <= _MAX_WORDS:
        was, now = changes[0]
        are_short = all(0 < len(words) <= _MAX_QUOTED_WORDS for words in (was, now))
        if are_short and any(map(_NUMBER.search, was)) == any(map(_NUMBER.search, now)):
            return f'"{" ".join(was)}" against "{" ".join(now)}"'
    return "the newer seems to change what the older says"


def in_one_value(one: str, other: str) -> bool:
    """Return whether the texts are the same but for one number, in whatever language."""
    wording = _NUMBER.split(one)
    if wording != _NUMBER.split(other):
        return False
    pairs = enumerate(zip(_NUMBER.findall(one), _NUMBER.findall(other), strict=True))
    places = [place for place, (a, b) in pairs if a != b]
    return len(places) == 1 and len("".join(wording[: places[0] + 1])) >= _LEAST_OPENING
