"""Splitting a summary into statements that can each stand alone as a memory."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from yantrik.language.sentences import sentence_spans
from yantrik.memory.text.machine_output import machine_output_in
from yantrik.redaction.echo import BRIEFING_CLOSE, BRIEFING_OPEN, is_echo

HEADING = "a heading"

_BRIEFING = "Yantrik's own briefing"

_LINE = re.compile(r"\S[^\n]*")
_FENCE = re.compile(r"(`{3,}+|~{3,}+)[^`]*+$")
_MARKER = re.compile(r"(?:(?:[-*+•>]|\d{1,3}[.)]|\[[ xX]\])[ \t]++)*+")
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*.]++\*\*:?|(?:\S++ ){0,5}\S*[:：]\**")
_DATA = re.compile(r"[\"'][^\"']{1,80}+[\"']\s*+:|[{}]|[\[\]][\s,{]*+$|</?[\w-]++>$")
_REFERS_BACK = re.compile(
    r"(?i)(?:it|its|they|their|he|his|she|her|this|that|these|those|both|otherwise|instead|but"
    r"|because|so|then)\b"
)
_TWO_WORDS = re.compile(
    r"(?<!\S)(?:[^\w\s]|_)*+[^\W_]\S*+\s.*?[^\W_]|[\u0e00-\u0eff\u3040-\u9fff]{3}"
)


@dataclass(frozen=True)
class Sentence:
    """Positions in the text. Between `margin` and `start` is a list's marker, if there is one."""

    margin: int
    start: int
    end: int


@dataclass(frozen=True)
class Statement:
    text: str
    sentences: tuple[Sentence, ...]
    junk: str | None = None  # why it is no fact, such as "a heading"


def statements(text: str) -> list[Statement]:
    """Return a statement for each sentence. "It needs Redis" joins the sentence before it."""
    lines = list(_LINE.finditer(text))
    blocks = _blocks([line[0] for line in lines])
    found: list[Statement] = []
    output = None
    for number, line in enumerate(lines):
        margin, end = line.start(), line.start() + len(line[0].rstrip())
        marker = _MARKER.match(text, margin, end)
        start = marker.end() if marker else margin
        # What is indented under a program's output, as in a traceback, is more of it.
        indented = start == margin and text[margin - 1 : margin] in (" ", "\t")
        output = (output if indented else None) or machine_output_in(text[start:end])
        if junk := blocks.get(number) or output or _junk(text[start:end]):
            found.append(Statement(text[start:end], (Sentence(margin, start, end),), junk))
        else:
            found += _grouped(text, _sentences(text, Sentence(margin, start, end)))
    return found


def _blocks(lines: list[str]) -> dict[int, str]:
    """Name the code block or briefing that each line is in, by number. Skip unclosed blocks."""
    inside: dict[int, str] = {}
    opened, closing = 0, ""
    for number, line in enumerate(lines):
        if closing and closing in line:
            what = _BRIEFING if closing == BRIEFING_CLOSE else "a block of code"
            inside |= dict.fromkeys(range(opened, number + 1), what)
            closing = ""
        elif BRIEFING_OPEN in line and BRIEFING_CLOSE not in line:
            opened, closing = number, BRIEFING_CLOSE
        elif not closing and (fence := _FENCE.match(line)):
            opened, closing = number, fence[1]
    return inside


def _junk(line: str) -> str | None:
    if is_echo(line):
        return _BRIEFING
    if _DATA.match(line):
        return "a data dump"
    return HEADING if _HEADING.fullmatch(line) else None


def _sentences(text: str, line: Sentence) -> Iterator[Sentence]:
    """Split a line. Its list marker stays with the first sentence."""
    for number, span in enumerate(sentence_spans(text[line.start : line.end])):
        start, end = (line.start + offset for offset in span)
        yield Sentence(start, start, end) if number else replace(line, end=end)


def _grouped(text: str, sentences: Iterator[Sentence]) -> Iterator[Statement]:
    groups: list[list[Sentence]] = []
    for sentence in sentences:
        if not (groups and _REFERS_BACK.match(text, sentence.start)):
            groups.append([])
        groups[-1].append(sentence)
    for group in groups:
        said = text[group[0].start : group[-1].end]
        yield Statement(said, tuple(group), None if _TWO_WORDS.search(said) else "a lone word")
