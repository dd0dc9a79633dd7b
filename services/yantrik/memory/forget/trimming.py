"""Taking forgotten sentences out of a passage, so that the rest of it can stay."""

from collections.abc import Callable, Set
from dataclasses import replace

from yantrik.language.sentences import sentence_spans
from yantrik.memory.access.hashes import BLOCKING, SWEEPING, MatchKind
from yantrik.memory.model.records import Passage

GAP = "[…]"

Matcher = Callable[[str], Set[MatchKind]]


def trimmed(passage: Passage, matches: Matcher) -> Passage | None:
    """Return the same object if it repeats nothing forgotten, and None if nothing of it may stay.

    A passage on a forgotten topic goes whole, since its other sentences may be about that too.
    """
    if passage.heading and matches(passage.heading) & BLOCKING:
        return None
    if not (kinds := matches(passage.text) & SWEEPING):
        return passage
    if MatchKind.WHOLE in kinds or MatchKind.TOPIC in kinds:
        return None
    text = passage.text
    for start, end in reversed(list(sentence_spans(text))):
        if matches(text[start:end]) & SWEEPING:
            text = text[:start] + GAP + text[end:]
    has_words = any(map(str.isalpha, text))
    return replace(passage, text=text) if has_words and not matches(text) & SWEEPING else None
