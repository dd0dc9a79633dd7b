"""Recognising talk that matters only for the moment.

"Thanks! Run the tests" is chatter. One lasting sentence, as in "Thanks! Always run the tests",
makes the whole text worth keeping.
"""

import re

from yantrik.language.sentences import split_sentences
from yantrik.memory.text.labels import screen
from yantrik.memory.text.labels.reader import Reader

_MAX_CHARACTERS, _MAX_SENTENCES = 1200, 12  # a longer text is never chatter
# In log odds.
_LASTING_BY_WORDS = -3.0
_PLAIN_FACT_BELOW = -1.5
_DOUBTFUL = (-1.5, 3.5)
_CHATTER_FROM, _FOREIGN_CHATTER_FROM = 0.5, 2.0  # losing a fact is worse than keeping chatter
# One clause with a question mark is kept only if the models insist. But one that is put to "you"
# may be a rule or a fact, as in "could you always use metric units?".
_QUESTION_FROM = -3.5
_QUESTION = re.compile(r"(?i)(?!.*\byou\b)[^,;:，、(—–]*[?？؟]")


def is_chatter(reader: Reader, text: str) -> bool:
    if len(text) > _MAX_CHARACTERS:
        return False
    sentences = [one for one in split_sentences(text) if any(map(str.isalnum, one))]
    if len(sentences) > _MAX_SENTENCES:
        return False
    # The words cost least, and settle most facts.
    if any(_is_lasting_by_words(reader, sentence) for sentence in sentences):
        return False
    return all(_is_passing(reader, sentence) for sentence in sentences)


def is_a_plain_fact(reader: Reader, text: str) -> bool:
    """The stricter test for a prompt, which nobody asked to have kept."""
    sentences = [one for one in split_sentences(text) if any(map(str.isalnum, one))]
    odds = (reader.screened(one)["request"] for one in sentences[:_MAX_SENTENCES])
    return any(one < _PLAIN_FACT_BELOW for one in odds)


def _is_lasting_by_words(reader: Reader, sentence: str) -> bool:
    is_latin = reader.embedder.literacy.knows_the_script(sentence)
    return (
        is_latin
        and not _QUESTION.fullmatch(sentence)
        and screen.odds(sentence)["request"] < _LASTING_BY_WORDS
    )


def _is_passing(reader: Reader, sentence: str) -> bool:
    odds = {"request": reader.screened(sentence)["request"]}
    if _QUESTION.fullmatch(sentence):
        return reader.closer_look(sentence, odds)["request"] > _QUESTION_FROM
    if not reader.is_english(sentence):
        return odds["request"] > _FOREIGN_CHATTER_FROM
    if _DOUBTFUL[0] < odds["request"] < _DOUBTFUL[1]:
        odds = reader.closer_look(sentence, odds)
    return odds["request"] > _CHATTER_FROM
