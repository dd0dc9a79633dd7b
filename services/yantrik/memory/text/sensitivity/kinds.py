"""Finding the kinds of private matter in a text of any length."""

import math
import re
from collections.abc import Callable, Iterator

from yantrik.language.sentences import split_sentences
from yantrik.memory.text.sensitivity import private, shapes
from yantrik.memory.text.sensitivity.probe import Floats
from yantrik.memory.text.sensitivity.tokens import overlapping, plain
from yantrik.models.windows import windows
from yantrik.redaction.codes import may_be_wallet_phrase

Embed = Callable[[str], Floats]  # gives the vectors of a text's passages

# A list's number, or a quoted question, belongs with what follows. A comma after it keeps it there.
_FALSE_END = re.compile(r"(?:(?<!\d)\d\.|[.!?][\"'”’)]++)(?= )")
_PART_WORDS, _STEP_WORDS = 14, 7
_SUSPECT = -2.5  # a text whose margin by words is above this is worth a vector of its own
_MAX_SUSPECTS = 6  # which bounds the cost of a write
# A passage of several sentences can pair one sentence's words with another's number.
_MIXED = 1.5


def kinds_in(text: str, vectors: Floats | None, embed: Embed | None, bar: float = 0) -> set[str]:
    """Return the likeliest kind of each passage and sentence whose margin is above the bar."""
    passages, sentences = windows(text), list(dict.fromkeys(_sentences(text)))
    if vectors is None:
        margins = _one_by_one(passages, embed)
    else:
        margins = list(map(private.load().margins, passages, vectors))
    if len(sentences) > 1:  # a passage's vector can drown one of its sentences
        margins = [found - _MIXED for found in margins] + _one_by_one(sentences, embed)
        bar += math.log(len(sentences)) / 4  # each is a chance of a false alarm
    kinds = {private.KINDS[found.argmax()] for found in margins if found.max() > bar}
    if may_be_wallet_phrase(text):
        kinds.add("password")
    if shapes.has_identity_number(plain(text)):
        kinds.add("identity")
    return kinds


def _one_by_one(texts: list[str], embed: Embed | None) -> list[Floats]:
    """Return each text's margins. The likeliest few are embedded, and the rest go by words."""
    model = private.load()
    margins = list(map(model.margins, texts))
    for at in sorted(range(len(texts)), key=lambda at: -margins[at].max())[:_MAX_SUSPECTS]:
        if embed and margins[at].max() > _SUSPECT:
            margins[at] = model.margins(texts[at], embed(texts[at])[0])
    return margins


def _sentences(text: str) -> Iterator[str]:
    """Yield the sentences and lines that have a word, with long ones cut into overlapping parts."""
    text = _FALSE_END.sub(r"\g<0>,", text).replace("; ", ";\n")
    for sentence in split_sentences(text, at_every_stop=True):
        for words in overlapping(sentence.split(), _PART_WORDS, _STEP_WORDS):
            if any(map(str.isalpha, part := " ".join(words)[:240])):
                yield part
