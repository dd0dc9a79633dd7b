"""A text's words in order, for telling whether another text repeats it."""

import re

from yantrik.memory.language.statements import statements
from yantrik.memory.language.terms import UNSPACED, normalise

_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_FILLERS = frozenset(("a", "an", "the", "my", "our"))


def words(text: str) -> list[str]:
    """Case, punctuation and articles do not count."""
    plain = normalise(text)
    return [word for word in _WORD.findall(plain) if word not in _FILLERS] or [plain]


def sentences(text: str) -> list[str]:
    return [text[s.start : s.end] for statement in statements(text) for s in statement.sentences]
