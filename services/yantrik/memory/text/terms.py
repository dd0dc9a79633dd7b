"""Turning text into search terms, in any script.

"Fixing src/app.py" gives fix, app.py, src/app.py, src, app and py. Terms and digests are stored, so
a change here needs an upgrade of the store, and a new tombstone scheme in wording.py.
"""

import hashlib
import re
import threading
import unicodedata
import zlib
from collections.abc import Iterator

import Stemmer

from yantrik.language.words import word_set

# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, kana, Han, and Hangul for its suffixes.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\uf900-\ufaff\U00020000-\U0003134f"
)
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not \w
_LETTER = rf"(?:[^\W_{UNSPACED}]|[{_INDIC}])"
TOKEN = re.compile(
    rf"(?P<run>[{UNSPACED}]+)"
    rf"|(?P<word>{_LETTER}+(?:(?:[-./:@'+]|_+|::){_LETTER}+)*(?:\+\+|[#%])?)"
    r"|(?P<symbol>[\u2600-\u27bf\U0001f300-\U0001faff])"
)
_PART = re.compile(rf"{_LETTER}+")
_JOINT = re.compile(r"[-/:_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
# Marks that a word is the same without: accents that no letter absorbs, the vowel signs of Hebrew,
# Arabic and Syriac, Arabic's stretching stroke (tatweel), and the non-joiner of Persian.
OPTIONAL_MARKS = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640"
    "\u064b-\u065f\u0670\u06d6-\u06ed\u0730-\u074a\u08d3-\u08ff\u200c\u200d]"
)
CLITIC = re.compile(r"'(s|m|re|ve|ll|d)$")
_LOOKALIKES = str.maketrans(
    {"’": "'", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)

STOP_WORDS = word_set("""
    a about am an and any are as at be been being but by can could did do does doing for from had
    has have having he her hers him his how i if in into is it its me my of on or our she should so
    some than that the their them then there these they this those to too us very was we were what
    when where which while who whom why will with would you your
""")

_per_thread = threading.local()  # a stemmer must not be shared


def normalise(text: str) -> str:
    """Remove case, extra spaces and a final stop. Duplicates, and a few others, come out equal."""
    folded = unicodedata.normalize("NFC", text).casefold().replace("’", "'")
    return " ".join(folded.split()).rstrip(".!。 ")


def digest(text: str) -> int:
    hashed = hashlib.blake2b(normalise(text).encode(), digest_size=8).digest()
    return int.from_bytes(hashed, signed=True)


def terms(text: str) -> list[tuple[str, str]]:
    """Return each term with the word it came from. Omit stop words, unless there are no others."""
    found: list[tuple[str, str]] = []
    for match in _tokens(text):
        token = match.group()
        if match.lastgroup == "word":
            found += _word_terms(token)
        else:  # each character and each pair: words of one or two characters are the common ones
            pairs = [token[i : i + 2] for i in range(len(token) - 1)]
            found += [(piece, piece) for piece in (*token, *pairs)]
    return [pair for pair in found if pair[1] not in STOP_WORDS] or found


def term_set(text: str) -> set[str]:
    return {term for term, _ in terms(text)}


def plain_words(text: str) -> list[str]:
    """Return every word in order, unstemmed."""
    return [word for token in _tokens(text) for word in words_of(token)]


def words_of(token: re.Match[str], marks: re.Pattern[str] = OPTIONAL_MARKS) -> list[str]:
    """Split a match of TOKEN into folded words. C++ and 3.13 are one word each; a-b is two."""
    return list(token[0]) if token.lastgroup == "run" else _JOINT.split(fold(token[0], marks))


def has_optional_marks(text: str) -> bool:
    return not text.isascii() and bool(OPTIONAL_MARKS.search(unicodedata.normalize("NFKC", text)))


def term_id(term: str) -> int:
    return zlib.crc32(term.encode())


def _tokens(text: str) -> Iterator[re.Match[str]]:
    if not text.isascii():  # the marks go first, since a mark would split its word
        text = OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKC", text)).replace("’", "'")
    return TOKEN.finditer(text)


def _word_terms(token: str) -> list[tuple[str, str]]:
    """An identifier or path is indexed whole, by its last segment, and by its parts."""
    if len(token) == 2 and token.isupper() and token.lower() in STOP_WORDS:  # IT, US
        return [(token.lower(), token)]
    if token.isascii() and token.isalnum() and token[1:] == token[1:].lower():  # most words
        return [(_stem(plain := token.lower()), plain)]
    whole = CLITIC.sub("", fold(token))
    if "'" in whole:
        return [(whole.replace("'", ""), whole)]
    parts = _PART.findall(CLITIC.sub("", fold(_CAMEL_HUMP.sub(" ", token))))
    stemmed = [(_stem(part), part) for part in parts]
    if parts == [whole]:
        return stemmed
    wholes = {whole, whole.rpartition("/")[2]}.difference(parts)
    return [(_stem(name) if name.isalpha() else name, name) for name in sorted(wholes)] + stemmed


def fold(word: str, marks: re.Pattern[str] = OPTIONAL_MARKS) -> str:
    """Remove case and accents."""
    if word.isascii():
        return word.lower()
    plain = marks.sub("", unicodedata.normalize("NFD", word.casefold()))
    return unicodedata.normalize("NFC", plain).translate(_LOOKALIKES)


def _stem(word: str) -> str:
    language = "russian" if "\u0400" <= word[0] <= "\u04ff" else "english"
    if not hasattr(_per_thread, language):
        setattr(_per_thread, language, Stemmer.Stemmer(language, 0))  # 0: keep no cache of words
    stem: str = getattr(_per_thread, language).stemWord(word)
    return stem
