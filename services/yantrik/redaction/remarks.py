"""Telling a password in a sentence ("is butterfly") from a remark on one ("is required")."""

from yantrik.redaction.patterns import Lazy
from yantrik.redaction.values import Value, end_of, is_random, is_unwordlike
from yantrik.redaction.vocabulary import DESCRIBING

_CLAUSE = Lazy(
    r"(?: [^\W_]{2,20}+){0,9}?"
    r"(?=[.,;!)]?[ \t]*+(?:[\r\n]|$)|[.,;!)]++\s|[.)!]{2}| [(#|/:;–—-]| ?[\u2600-\U0001faff])"
)
_NEW_CLAUSE = Lazy(
    r" (?:and|but|so|btw|please|pls|plz|lol|fyi|i|(?:do not|don['’]?t)|because|though|in case"
    r"|all (?:lower|upper|caps|one)|no (?:spaces?|caps)|with (?:an? )?(?:capital|upper|lower|no)"
    r"|as of|(?:user(?:name)?|login|email)\b:?|und|y|et|e)\b"
)
_PREPOSITION = Lazy(
    r" (?:for|on|if|now|with|until|since|again|today|yesterday|last|this|from now)\b"
)
_MEASURE = Lazy(
    r"(?i)(?:\d{1,4}\+?(?:-\d++)?-?(?:char\w*|digits?|bits?|bytes?|words?|[smhdk]|min\w*|days?)?"
    r"|(?:sha|md|aes|rsa|base|argon|pbkdf|utf|oauth|wpa|ed|[hre]s|v)-?\d[\d.]*+(?:id)?(?:-[a-z]++)?"
    r"|1password\S*|\d{4}-\d\d-\d\d|\S+\.(?:txt|md|json|ya?ml|env|kdbx|gpg|py|pem|toml|conf))$"
)
_ADJECTIVE = Lazy(r"(?:.[^e]ed|..[^e].[ai]ble|...less|-only|-specific|-sensitive|['’]s)$")


def is_cryptic(word: str) -> bool:
    """Whether letters are mixed with digits or signs, other than in a measure such as SHA-256."""
    if " " in word or _MEASURE().match(word[:80]) or not any(map(str.isalpha, word)):
        return False
    return len(word) >= 6 and is_unwordlike(word)


def describes(word: str, *, owned: bool = False) -> bool:
    """Whether the word is one that describes passwords, such as "weak" or "expired".

    `owned` means that one account's password is meant. Then "lightning" and "Mildred" are values.
    """
    lowered = word.lower().rstrip("!?")
    if lowered.count("-") > 1:
        return False
    if lowered in DESCRIBING or lowered.rpartition("-")[2] in DESCRIBING:
        return True
    if owned and word.istitle():
        return False
    return bool(_ADJECTIVE().search(lowered[-12:])) or (not owned and lowered.endswith("ing"))


def end_of_secret(
    text: str, value: Value, *, plain_words: bool, ends_clause: bool = True, owned: bool = False
) -> int:
    """Return where the secret ends, or 0 if the words only describe it ("is in the vault").

    With `plain_words`, dictionary words count too, provided that nothing but them ends the clause.
    """
    word = value.text
    if value.quoted:
        return end_of(value, text) if plain_words or is_unwordlike(word) else 0
    if word.isdigit():
        return end_of(value, text) if len(word) >= (4 if plain_words else 6) else 0
    if _MEASURE().match(word) or (word.lower() in DESCRIBING and word not in ("correct", "secret")):
        return 0
    if is_unwordlike(word) or is_random(word) or _is_run_together(word):
        return end_of(value, text)
    # A script without spaces gives a whole sentence as one word.
    if not plain_words or len(word) < 3 or max(word) >= "\u2e80" or word[0] in ".(":
        return 0
    if not ends_clause:
        return 0 if _modifies(word) and word != "secret" else end_of(value, text)
    return _end_of_phrase(text, value, owned)


def is_last(text: str, value: Value) -> bool:
    """Whether the clause ends with this value."""
    rest = _CLAUSE().match(text, end_of(value, text) + value.quoted)
    return rest is not None and not rest[0]


def _is_run_together(word: str) -> bool:
    return len(word) >= 20 and word.isalpha() and word.isascii()


def _modifies(word: str) -> bool:
    """Whether the word is a description or an adverb, as in "is usually on the router"."""
    return describes(word) or (word.endswith("ly") and not word.endswith("fly"))


def _end_of_phrase(text: str, value: Value, owned: bool) -> int:
    word, end = value.text, value.start + len(value.text)
    rest = _CLAUSE().match(text, end)
    phrase = [word, *rest[0].split()] if rest else []
    # "correct" describes a password, unless it opens a passphrase.
    judged = phrase[word == "correct" and len(phrase) > 2 :]
    goes_on = _NEW_CLAUSE().match(text[end : end + 30].lower())
    if rest and not goes_on and len(phrase) >= (2 if owned else 3):
        remarks = sum(describes(one, owned=owned) for one in judged)
        opens_well = not (_modifies(judged[0]) or describes(judged[-1]))
        if opens_well and not remarks:
            return rest.end()
    if describes(word, owned=owned) or word.endswith("?"):
        return 0
    is_wrapped = text[end : end + 1] == "\n" and text[end + 1 : end + 2].islower() and not owned
    if (len(phrase) == 1 and not (is_wrapped and _modifies(word))) or goes_on:
        return end
    return end if _PREPOSITION().match(text, end) and not _modifies(word) else 0
