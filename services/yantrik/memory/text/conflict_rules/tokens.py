"""Turns a sentence into tokens: function words, values, names and words keyed by meaning."""

import re

from . import dictionary
from .grammar import CLITICS, CONTRACTIONS
from .model import Token
from .values import may_open_value, read_value

MAX_WORDS = 60

_WORD = re.compile(
    r"""(?<=`)\w[^`\s]*\ [^`]{1,60}(?=`(?!\w))|(?i:\bmid(?=-))
    |[$€£¥₹#~/.]{0,2}\w+(?:(?:[-.'/:@+=]+|(?<=\d),(?=\d{3}\b))\w+)*(?:[%€]|°[CF]?|\+\+|\#)?
    |[,;:()&@=%€—–]|(?<=\s)-{1,2}(?=\s)""",
    re.VERBOSE,
)
_CLITIC = re.compile(r"(.+?)(n't|'m|'re|'ve|'ll|'d|'s)", re.IGNORECASE)
_RATE_OR_RANGE = re.compile(r"(.*\d\w*)(/)([a-z]+)|(\d[\d:apm]{0,6})(-)(\d\d?(?::\d\d|[ap]m)\w*)")
_CODE = re.compile(r"[\d/_@ ]|\w\.\w")
_ADDRESS = re.compile(r"://|@|\.\w+\.\w|\.(?:com|org|net|io|dev)$")
_PUNCTUATION = {",": ",", ":": ":", "=": ":", "'s": "'s"}


def tokenize(sentence: str) -> list[Token]:
    words = _split(sentence)
    lower = [word.lower() for word in words]
    stems = dictionary.stems(lower)
    tokens: list[Token] = []
    at = 0
    while at < len(words):
        read, used = _value(words, lower, at) or _phrase(words, lower, stems, at)
        tokens += read
        at += used
    return tokens


def _split(sentence: str) -> list[str]:
    words: list[str] = []
    for word in _WORD.findall(sentence.replace("’", "'"))[:MAX_WORDS]:
        if word.lower() in CONTRACTIONS:
            words += CONTRACTIONS[word.lower()].split()
        elif "'" in word and (found := _CLITIC.fullmatch(word)):
            words += [found[1], CLITICS.get(found[2].lower(), "'s")]
        elif not word.isalpha() and (found := _RATE_OR_RANGE.fullmatch(word)):
            words += ["to" if part == "-" else part for part in found.groups() if part]
        else:
            words.append(word)
    return words


def _value(words: list[str], lower: list[str], at: int) -> tuple[list[Token], int] | None:
    if not may_open_value(lower[at]):
        return None
    reading = read_value(lower[at : at + 6], lower[at - 1] if at else "")
    if reading is None:
        return None
    tokens, used = reading
    text = " ".join(words[at : at + used]).replace(" ,", ",")
    return [token._replace(text=text) for token in tokens], used


def _phrase(
    words: list[str], lower: list[str], stems: list[str], at: int
) -> tuple[list[Token], int]:
    """The longest known phrase that starts here, or else the single word."""
    if lower[at] == "on" and lower[at + 1 : at + 2] in ([], ["for"], ["in"], ["by"], ["now"]):
        # With no noun after it, "on" is a state: "the flag is on".
        return [Token(words[at], "enabled", "word")], 1
    if at and words[at] == "A" and words[at - 1] != ":":
        return [Token("A", "a", "name")], 1
    opens = lower[at] in dictionary.PHRASE_OPENERS or stems[at] in dictionary.PHRASE_OPENERS
    for size in range(min(3, len(words) - at) if opens else 1, 0, -1):
        span = slice(at, at + size)
        text = " ".join(words[span])
        exact = dictionary.EXACT.get(tuple(words[span])) or dictionary.EXACT.get(tuple(lower[span]))
        if exact:
            return [Token(text, *exact)], size
        if concept := dictionary.CONCEPTS.get(tuple(stems[span])):
            form = _verb_form(lower[at], stems[at])
            return [Token(text, concept[0], "word", form, opposite=concept[1])], size
    return [_word(words[at], stems[at], first=at == 0)], 1


def _word(word: str, stem: str, first: bool) -> Token:
    if word in _PUNCTUATION:
        return Token(word, word, _PUNCTUATION[word])
    if not word.isalpha() and _CODE.search(word):
        return Token(word, word.lower(), _code_kind(word))
    if not first and not word.islower():
        return Token(word, stem, "name")
    return Token(word, stem, "word", _verb_form(word.lower(), stem))


def _code_kind(word: str) -> str:
    if _ADDRESS.search(word):
        return "address"
    return "path" if "/" in word and not word[0].isdigit() else "name"


def _verb_form(word: str, stem: str) -> str:
    if word in dictionary.PAST_FORMS or (word.endswith("ed") and word[-3:] != "eed" != word):
        return "past" if len(word) > 3 or word in dictionary.PAST_FORMS else ""
    if word == "goes":
        return "s"
    if stem not in dictionary.VERBS or word.endswith(
        ("ment", "tion", "ager", "ers", "ly", "al", "als")
    ):
        return ""
    if word.endswith("ing") and stem != word:
        return "ing"
    return "s" if word.endswith("s") and not word.endswith("ss") else "base"
