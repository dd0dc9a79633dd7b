"""Splitting a sentence into the words and placeholders that the lexicon is written in."""

import re
import unicodedata

OWNER = "my"  # stands for every possessive: his, our, Ana's

_SIGN = r"[$€£¥₹₩₽₺₪₦]"
_CODE = r"usd|eur|gbp|chf|inr|jpy|cad|aud|nzd|sek|nok|dkk|pln|brl|btc|eth|rs"
_CURRENCY = (
    r"dollars?|dolares|bucks|euros?|quid|grand|francs?|rupees?|lakhs?|crores?|yen|yuan|pesos?"
    r"|reais|kron(?:a|e|er|or)|kr|zloty|rand|naira|dirhams?"
)
_FIGURE = r"\d[\d,.]{0,18}"
_TOKEN = re.compile(
    # $1 is a shell's argument far more often than a price.
    rf"(?P<money>(?!\$\d(?![\dkm]|[,.]\d))(?:{_SIGN}|(?:{_CODE})\.?) ?{_FIGURE}(?:[km]\b)?"
    rf"|{_FIGURE}[km]? ?(?:{_SIGN}|(?:{_CODE}|{_CURRENCY})\b))"
    rf"|(?P<dose>{_FIGURE} ?(?:mg|mcg|μg|iu|mmol|mmhg|milligrams?|micrograms?)\b)"
    # A number that is written as amounts of money are: 85k, 1,200.
    r"|(?P<sum>(?!401k)(?:\d{1,3}(?:\.\d)?k|\d{1,3}(?:,\d{3}){1,3})(?!\w))"
    rf"|(?P<n>{_FIGURE}(?:st|nd|rd|th)?(?!\w))"
    r"|(?P<word>[^\W_]+)(?P<clitic>'(?:s|m|d|t|re|ve|ll)\b)?",
    re.IGNORECASE,
)
_MARKS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff]")
_POSSESSIVES = frozenset({"my", "his", "her", "our", "their", "your"})
_NOT_OWNERS = frozenset({"he", "she", "it", "that", "there", "here", "what", "who", "let"})


def overlapping(words: list[str], size: int, step: int) -> list[list[str]]:
    """Cut the words into parts of `size`, which start `step` apart."""
    return [words[at : at + size] for at in range(0, max(len(words) - size + step, 1), step)]


def plain(text: str) -> str:
    """Remove accents, invisible characters and typographic variants."""
    if text.isascii():
        return text
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", text.replace("’", "'")))
    return unicodedata.normalize("NFC", bare)


def tokens(sentence: str, acronyms: frozenset[str]) -> list[str]:
    """Return the tokens in lower case, except acronyms: AIDS is not "aids", nor MS "ms"."""
    found = []
    for match in _TOKEN.finditer(sentence):
        word = match["word"]
        if word is None:
            found.append(f"<{match.lastgroup}>")
            continue
        word = word if word in acronyms else word.casefold()
        found.append(OWNER if word in _POSSESSIVES else word)
        if match["clitic"] in ("'s", "'S") and word not in _NOT_OWNERS:
            found.append(OWNER)
    return found
