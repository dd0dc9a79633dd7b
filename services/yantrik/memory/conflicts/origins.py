"""Which two memories can be in conflict, given where each came from.

A conflict says that something changed between two statements. The steps of a list and the rows
of a table differ too, but they were written to hold together.
"""

import re
from typing import NamedTuple

from yantrik.memory.model.records import IMPORTED, SAMPLE_MARK, SUMMARY_SOURCE, Memory
from yantrik.memory.text.labels import screen

_SECONDS_TO_STORE_A_SUMMARY = 10
_SECONDS_TO_GIVE_A_LIST = 600
_DEPENDENT_FROM = -1.0  # in log odds
_FILE_AND_LINE = re.compile(r"(.+):(\d+)")
_TEXT_FILE = re.compile(r"(?i).+\.(?:md[xc]?|markdown|te?xt)")
_MCP_OBSERVATION = re.compile(r"[^\n:]{1,200} \([^\n:]{1,80}\): ")  # "Ada (person): ..."
_LIST_NUMBER = re.compile(
    r"(?i)(?:(?:^|: )\(?(?=\d+[.)] \w|[a-z]\) )|^step |\bstep (?=\d+(?:[:)]| of | is )))"
    r"(\d{1,3}|[a-z])\b"
)
_STEP = re.compile(r"(?i)\d{1,3}[.)] |step \d")
_LIST_LABEL = re.compile(
    r"(?i)[^:\n]{0,80}\b(?:(?:check|wish)?list|to[- ]?do)(?: for [^:\n]{1,40})?: "
)
_BULLET = re.compile(r"[-*•] |\[[ xX]\] ")
_HEADINGS = re.compile(r"(?:.{1,120}? > )*+.{1,120}?:\s|.{1,600}?:\s")  # "Backup > Steps: ..."
_FIRST_CELL = re.compile(r"([^;\n]{1,200}); [^;\n]{1,120}: ")  # "Service: Loki; Port: 3100"


class _Place(NamedTuple):
    document: str  # a file's name, or the tool whose memory it was
    line: str | None = None


def to_compare(older: Memory, newer: Memory, texts: tuple[str, str]) -> tuple[str, str] | None:
    """Return the texts as the judge should read them, or None if the two cannot be in conflict."""
    one_is_a_sample = older.text.startswith(SAMPLE_MARK) != newer.text.startswith(SAMPLE_MARK)
    if one_is_a_sample or belong_together(older, newer):
        return None
    if _are_notes(older, newer) and not _have_one_subject(older, newer):
        return None
    return texts[0].removeprefix(SAMPLE_MARK), texts[1].removeprefix(SAMPLE_MARK)


def belong_together(one: Memory, other: Memory) -> bool:
    """Return whether both are of one document, list or summary, or of two projects' documents.

    Nor can what was decided on a git branch be in conflict with what holds elsewhere.
    """
    if one.branch != other.branch or one.dropped_at or other.dropped_at:
        return True
    if IMPORTED in (one.writer, other.writer):
        here, there = _place(one), _place(other)
        if here and there:
            same_line = here.line is not None and here.line == there.line
            edited = same_line and one.at != other.at and not _are_of_two_files(one, other)
            # A file that is followed replaces its own edited lines, unless they are confirmed.
            edited &= not all(m.stands_in and not m.confirmed_at for m in (one, other))
            return one.project != other.project or (here.document == there.document and not edited)
        # Undated records all get their file's date.
        if (one.writer, one.at) == (other.writer, other.at):
            return True
    return (
        _of_one_summary(one, other)
        or _are_two_steps(one.text, other.text)
        or _are_two_items(one, other)
    )


def _place(memory: Memory) -> _Place | None:
    """Return the document and line that an imported note came from, or None for other memories."""
    if (memory.ref or "").startswith("mem0:"):
        return _Place("mem0")
    if found := _FILE_AND_LINE.fullmatch(memory.ref or ""):
        is_file = _TEXT_FILE.fullmatch(found[1]) or (memory.kind, memory.session) == ("note", None)
        return _Place(found[1], found[2]) if is_file else None
    observed = memory.kind == "note" and not memory.ref and _MCP_OBSERVATION.match(memory.text)
    return _Place("mcp-memory") if observed and memory.writer == IMPORTED else None


def _are_notes(one: Memory, other: Memory) -> bool:
    return IMPORTED in (one.writer, other.writer) and bool(_place(one) and _place(other))


def _are_of_two_files(one: Memory, other: Memory) -> bool:
    """Compare the notes' sources, which are hashes of their files' paths. Old notes have none."""
    return bool(one.source and other.source and one.source != other.source)


def _have_one_subject(older: Memory, newer: Memory) -> bool:
    """Return whether two imported notes have the same headings, and mean the same thing by them.

    "Bake for 12 minutes" holds for one recipe only. But "Lives in Leeds" is about whoever its
    heading names, in any file.
    """
    (old_headings, old), (new_headings, new) = _split(older.text), _split(newer.text)
    if old_headings.casefold() != new_headings.casefold() or _are_two_steps(old, new):
        return False
    cells = _FIRST_CELL.match(old), _FIRST_CELL.match(new)
    if cells[0] and cells[1] and cells[0][1] != cells[1][1]:  # a row is about its first cell
        return False
    files = {place.document for place in map(_place, (older, newer)) if place and place.line}
    return len(files) < 2 or not any(map(_is_about_its_file, (old, new)))


def _is_about_its_file(own: str) -> bool:
    return bool(_STEP.match(own)) or screen.odds(own)["dependent"] > _DEPENDENT_FROM


def _split(note: str) -> tuple[str, str]:
    """Split a note into its headings and its own text."""
    found = _HEADINGS.match(note)
    return (found[0], note[found.end() :]) if found else ("", note)


def _of_one_summary(one: Memory, other: Memory) -> bool:
    same_session = (one.writer, one.session) == (other.writer, other.session)
    if not (same_session and one.source == other.source == SUMMARY_SOURCE):
        return False
    # An earlier release dated each fact of a summary by the moment that it was stored.
    dated_apart = all(memory.at == memory.recorded_at for memory in (one, other))
    return abs(one.at - other.at) <= (_SECONDS_TO_STORE_A_SUMMARY if dated_apart else 0)


def _are_two_steps(one: str, other: str) -> bool:
    first, second = _LIST_NUMBER.search(one[:200]), _LIST_NUMBER.search(other[:200])
    return bool(first and second and first[1] != second[1])


def _are_two_items(one: Memory, other: Memory) -> bool:
    """Return whether both are items of one list: with the same label, or bullets given together."""
    first, second = _LIST_LABEL.match(one.text), _LIST_LABEL.match(other.text)
    if first and second:
        return first[0].casefold() == second[0].casefold()
    one_sitting = one.writer == other.writer and abs(one.at - other.at) <= _SECONDS_TO_GIVE_A_LIST
    return one_sitting and bool(_BULLET.match(one.text) and _BULLET.match(other.text))
