"""The person's blocklist.txt: phrases that must never be remembered."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Self

# Scripts in which a word need not be set off by spaces: Thai, Lao, Tibetan, Myanmar, Khmer,
# kana, Han, and Hangul, whose particles attach to the word.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\U00020000-\U000323af]"
)
_COMMENT = re.compile(r"^\s*+#|\s#(?:\s|$)")
_LOOKALIKES = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "‐": "-", "–": "-", "—": "-", "ı": "i"}
    | dict.fromkeys("\xad\u0307\u200b\u200c\u200d\u2060\ufe0f\ufeff")
)


@dataclass(frozen=True)
class _Entry:
    line: int
    pieces: tuple[str, ...]  # the text between wildcards
    starts_word: bool
    ends_word: bool

    def occurs_in(self, text: str) -> bool:
        """Match each piece at its first occurrence, so that the search never backtracks."""
        position = 0
        for index, piece in enumerate(self.pieces):
            starts_word = self.starts_word and index == 0
            ends_word = self.ends_word and index == len(self.pieces) - 1
            position = _find_end(text, piece, position, starts_word, ends_word)
            if position < 0:
                return False
        return True


@dataclass(frozen=True)
class Blocklist:
    """Phrases matched as whole words, whatever their case, width or spacing."""

    entries: tuple[_Entry, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        r"""Read one phrase a line. `*` is any run of text; `\*` and `\#` are literal.

        A comment starts with `#` at the start of a line, or with `#` between spaces. A line of
        nothing but wildcards is ignored: it would silently switch the memory off.
        """
        lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
        entries = (_parse_line(number, line) for number, line in enumerate(lines, start=1))
        return cls(tuple(entry for entry in entries if entry))

    def match(self, text: str) -> int | None:
        """Return the line number of the first entry found in `text`."""
        if not self.entries:
            return None
        folded = _fold(text)
        return next((entry.line for entry in self.entries if entry.occurs_in(folded)), None)


def _parse_line(number: int, line: str) -> _Entry | None:
    phrase = _fold(_COMMENT.split(line, maxsplit=1)[0])
    parts = [re.sub(r"\\([*#])", r"\1", part) for part in re.split(r"(?<!\\)\*", phrase)]
    if not any(part.strip() for part in parts):
        return None
    return _Entry(
        line=number,
        pieces=tuple(part for part in parts if part),
        starts_word=_is_in_word(parts[0][:1]),
        ends_word=_is_in_word(parts[-1][-1:]),
    )


def _fold(text: str) -> str:
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(folded.translate(_LOOKALIKES).split())


def _is_in_word(character: str) -> bool:
    """Count combining marks as letters, or a vowel sign would split a Devanagari word."""
    if not character or _UNSPACED.match(character):
        return False
    return unicodedata.category(character)[0] in "LNM"


def _find_end(text: str, piece: str, position: int, starts_word: bool, ends_word: bool) -> int:
    while (start := text.find(piece, position)) >= 0:
        end = start + len(piece)
        cuts_left = starts_word and _is_in_word(text[start - 1 : start])
        cuts_right = ends_word and _is_in_word(text[end : end + 1])
        if not cuts_left and not cuts_right:
            return end
        position = start + 1
    return -1
