"""Deciding whether two texts are duplicates.

Case and a final stop do not count in prose. They do in anything that a machine reads: `-d` is
not `-D`, 5 mW is not 5 MW, and `docker build .` is not `docker build`. They also count in a
word whose case is the only difference: `cd Documents` is not `cd documents`.
"""

import re
import unicodedata

from yantrik.memory.text.terms import STOP_WORDS

_TOKEN = re.compile(r"(?:`[^`]*`|\S)+")  # what is in backticks is code, with its spaces
_PUNCTUATION = "\"'“”„«»‘()[]*,;:.!?¿¡。、，"
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_CAMEL_CASE = re.compile(r"[a-z]+[A-Z]")
_NUMBER = re.compile(r"[\d.,]*\d")
_FULL_STOP = re.compile(r"(?<=[^\s./])\.$|(?<=\w)\.{3}$|。$")
_LONGEST_UNIT = 4  # as in Mbit


def are_duplicates(one: str, other: str) -> bool:
    ours, theirs = _tokens(one), _tokens(other)
    if len(ours) != len(theirs):
        return False
    differing = [place for place, word in enumerate(ours) if word != theirs[place]]
    if len(differing) == 1 and _may_be_a_name(ours, differing[0]):
        return False
    previous = ["", *ours][: len(ours)]
    return all(map(_tokens_match, ours, theirs, previous))


def _tokens(text: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(unicodedata.normalize("NFC", text).replace("’", "'"))
    if tokens:
        last = _FULL_STOP.sub("", tokens.pop())
        # After a word or a number "!" is punctuation. In ":q!" it is part of a command.
        tokens.append(last.rstrip("!") if last[:1].isalnum() else last)
    return tokens


def _may_be_a_name(tokens: list[str], place: int) -> bool:
    """Whether case may matter here: the token is no stop word, and does not start a sentence."""
    starts_a_sentence = place == 0 or tokens[place - 1].endswith((".", "!", "?"))
    return not starts_a_sentence and tokens[place].lower() not in STOP_WORDS


def _tokens_match(one: str, other: str, before: str) -> bool:
    if one == other:
        return True
    alike = one.lower() == other.lower() or one.upper() == other or one == other.upper()
    return alike and _is_prose(one, before) and _is_prose(other, before)


def _is_prose(token: str, before: str) -> bool:
    """Whether the token is an ordinary word, and not a flag, path, identifier, letter or unit."""
    word = token.strip(_PUNCTUATION)
    if not _WORD.fullmatch(word) or _CAMEL_CASE.match(word) or token[0] in ".:":
        return False
    if word.lower() in STOP_WORDS and len(word) > 1:
        return True
    if _NUMBER.fullmatch(before):
        return len(word) > _LONGEST_UNIT
    return len(word) > 1 or word.lower() == "i" or not before
