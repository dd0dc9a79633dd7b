"""A text's words in order, for telling whether another text repeats it."""

from yantrik.memory.language.statements import statements
from yantrik.memory.language.terms import normalise, plain_words

_FILLERS = frozenset(("a", "an", "the", "my", "our"))


def words(text: str) -> list[str]:
    """Case, accents, punctuation and articles do not count."""
    return [word for word in plain_words(text) if word not in _FILLERS] or [normalise(text)]


def sentences(text: str) -> list[str]:
    return [text[s.start : s.end] for statement in statements(text) for s in statement.sentences]


def line(text: str, characters: int) -> str:
    """One line, with no way to close a tag that the client puts around it."""
    whole = " ".join(text.split()).replace("</", "< /")
    return whole if len(whole) <= characters else whole[: characters - 1] + "…"
