"""A text's words in order, for telling whether another text repeats it.

Tombstones hold hashes of these words, and their text is gone. So the words of a scheme must not
change, here or through terms.py: add a scheme instead.
"""

import re
import unicodedata
from typing import NamedTuple

from yantrik.language.sentences import STOP
from yantrik.language.words import word_set
from yantrik.memory.text.statements import statements
from yantrik.memory.text.terms import OPTIONAL_MARKS, TOKEN, UNSPACED, normalise, words_of

__all__ = ["OPTIONAL_MARKS", "SCHEME", "UNSPACED", "Word", "line", "read", "sentences", "words"]

# Scheme 1 splits a word at a vowel mark, and drops the dash of "-18" and "-D". Scheme 2 does not.
SCHEME = 2

# The marks that scheme 1 removes from a word.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_FILLERS = word_set("a an the my our")
_MORE_WORDS = re.compile(r"\s+\S")

# Signs that writers may leave out: "3,200" or "3200", "50 mg" or "50mg", "Dr. Anand" or "Dr Anand".
_OPTIONAL_SIGNS = re.compile(
    r"(?<=\d),(?=\d{3}\b)|(?<=\d) (?=(?i:[kcm]?[glm]|[kmgt]b)\b)"
    r"|(?:(?<=\b(?:Dr|Mr|Ms|St))|(?<=\bMrs)|(?<=\bProf))\.(?= )"
)

# These look at the gap before a word.
_SIGN = re.compile(r"[\s(\[=:~`\"'$€£][-−–][$€£]?$")
_SENTENCE_END = re.compile(rf"{STOP}|\n")
_CLAUSE_END = re.compile(r"[,;:(—、]\s|\s[-–—]+\s|[()—、]|^,$")
_CONJUNCTIONS = word_set("and but because so although though which who while that")


class Word(NamedTuple):
    text: str
    sentence: int
    clause: int
    capital: bool


def read(text: str, scheme: int = SCHEME) -> list[Word]:
    """Return the words without case, accents or articles: "The Café, Bo" gives cafe and bo."""
    plain = " " + unicodedata.normalize("NFKC", text).replace("’", "'")
    if scheme > 1:
        plain = _OPTIONAL_SIGNS.sub("", OPTIONAL_MARKS.sub("", plain))
    found: list[Word] = []
    sentence = clause = end = 0
    for match in TOKEN.finditer(plain):
        token, gap, end = match.group(), plain[end : match.start()], match.end()
        parts = words_of(match, _ACCENTS)
        if gap != " ":
            if _SENTENCE_END.search(gap):
                sentence, clause = sentence + 1, clause + 1
            elif _CLAUSE_END.search(gap):
                clause += 1
            if scheme > 1 and (token[0].isdigit() or len(token) <= 2) and _SIGN.search(gap):
                parts[0] = "-" + (token if len(parts) == 1 else parts[0])
        # "It is not true that ..." denies what follows, so it stays one clause.
        if parts[0] in _CONJUNCTIONS and not (found and found[-1].text in ("true", "case")):
            clause += 1
        is_letter = scheme > 1 and token == "A" and not _MORE_WORDS.match(plain, end)  # "Room A"
        kept = (part for part in parts if is_letter or part not in _FILLERS)
        found += [Word(part, sentence, clause, token[0].isupper()) for part in kept]
    return found or [Word(normalise(text), 0, 0, capital=False)]  # a text with no word, as ":-)"


def words(text: str) -> list[str]:
    return [word.text for word in read(text)]


def sentences(text: str) -> list[str]:
    return [text[s.start : s.end] for statement in statements(text) for s in statement.sentences]


def line(text: str, characters: int) -> str:
    """Shorten the text to one line that cannot close a tag which a client puts around it."""
    whole = " ".join(text.split()).replace("</", "< /")
    return whole if len(whole) <= characters else whole[: characters - 1] + "…"
