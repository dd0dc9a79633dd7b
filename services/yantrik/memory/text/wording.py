"""A text's words in order, for telling whether another text repeats it.

Tombstones hold hashes of these words, and their text is gone. So this module has its own
tokeniser, which must not change: add a scheme instead.
"""

import re
import unicodedata
from typing import NamedTuple

from yantrik.language.sentences import STOP
from yantrik.memory.text.statements import statements

# Scheme 1 splits a word at a vowel mark, and drops the dash of "-18" and "-D". Scheme 2 does not.
SCHEME = 2

UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\uf900-\ufaff\U00020000-\U0003134f"
)
OPTIONAL_MARKS = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640"
    "\u064b-\u065f\u0670\u06d6-\u06ed\u0730-\u074a\u08d3-\u08ff\u200c\u200d]"
)
_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_TOKEN = re.compile(
    rf"(?P<run>[{UNSPACED}]+)"
    rf"|(?P<word>{_LETTER}+(?:(?:[-./:@'+]|_+|::){_LETTER}+)*(?:\+\+|[#%])?)"
    r"|(?P<symbol>[\u2600-\u27bf\U0001f300-\U0001faff])"
)
_JOINT = re.compile(r"[-/:_]+")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_LOOKALIKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_FILLERS = frozenset(("a", "an", "the", "my", "our"))
_MORE_WORDS = re.compile(r"\s+\S")

# What writers differ in: "3,200" and "3200", "50 mg" and "50mg", "Dr. Anand" and "Dr Anand".
_OPTIONAL_SIGNS = re.compile(
    r"(?<=\d),(?=\d{3}\b)|(?<=\d) (?=(?i:[kcm]?[glm]|[kmgt]b)\b)"
    r"|(?:(?<=\b(?:Dr|Mr|Ms|St))|(?<=\bMrs)|(?<=\bProf))\.(?= )"
)

# These look at the gap before a word.
_SIGN = re.compile(r"[\s(\[=:~`\"'$€£][-−–][$€£]?$")
_SENTENCE_END = re.compile(rf"{STOP}|\n")
_CLAUSE_END = re.compile(r"[,;:(—、]\s|\s[-–—]+\s|[()—、]|^,$")
_CONJUNCTIONS = frozenset(
    ("and", "but", "because", "so", "although", "though", "which", "who", "while", "that")
)


class Word(NamedTuple):
    text: str
    sentence: int
    clause: int
    capital: bool


def read(text: str, scheme: int = SCHEME) -> list[Word]:
    """Case, accents, punctuation and articles do not count. C++ is not C, but a-b is a and b."""
    plain = " " + unicodedata.normalize("NFKC", text).replace("’", "'")
    plain = plain if scheme == 1 or plain.isascii() else OPTIONAL_MARKS.sub("", plain)
    plain = plain if scheme == 1 else _OPTIONAL_SIGNS.sub("", plain)
    found: list[Word] = []
    sentence = clause = end = 0
    for match in _TOKEN.finditer(plain):
        token, gap, end = match.group(), plain[end : match.start()], match.end()
        parts = list(token) if match.lastgroup == "run" else _JOINT.split(_fold(token))
        if gap != " ":
            ended = bool(_SENTENCE_END.search(gap))
            sentence, clause = sentence + ended, clause + bool(ended or _CLAUSE_END.search(gap))
            if scheme > 1 and (token[0].isdigit() or len(token) <= 2) and _SIGN.search(gap):
                parts[0] = "-" + (token if len(parts) == 1 else parts[0])
        # "It is not true that ..." denies what follows, so it stays one clause.
        clause += parts[0] in _CONJUNCTIONS and not (found and found[-1].text in ("true", "case"))
        is_letter = scheme > 1 and token == "A" and not _MORE_WORDS.match(plain, end)  # "Room A"
        kept = (part for part in parts if is_letter or part not in _FILLERS)
        found += [Word(part, sentence, clause, token[0].isupper()) for part in kept]
    return found or [Word(_bare(text), 0, 0, capital=False)]


def words(text: str) -> list[str]:
    return [word.text for word in read(text)]


def sentences(text: str) -> list[str]:
    return [text[s.start : s.end] for statement in statements(text) for s in statement.sentences]


def line(text: str, characters: int) -> str:
    """One line, with no way to close a tag that the client puts around it."""
    whole = " ".join(text.split()).replace("</", "< /")
    return whole if len(whole) <= characters else whole[: characters - 1] + "…"


def _fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    plain = _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))
    return unicodedata.normalize("NFC", plain).translate(_LOOKALIKES)


def _bare(text: str) -> str:
    """Stands for a text that has no word, such as ":-)"."""
    folded = unicodedata.normalize("NFC", text).casefold().replace("’", "'")
    return " ".join(folded.split()).rstrip(".!。 ")
