"""Markdown notes such as CLAUDE.md: one memory for each bullet, paragraph or table row."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from yantrik.hooks.private_marks import without_private_lines
from yantrik.language.words import MONTHS
from yantrik.readers.html import is_decoration
from yantrik.readers.items import Item, Problem, note
from yantrik.readers.markdown_blocks import Block, split_blocks
from yantrik.readers.source import Source
from yantrik.redaction import redact

# At four bytes a character this still fits the 64 KiB that one memory may hold.
_LONGEST_NOTE = 15_000
_LONGEST_LABEL = 120
_END = "\n\0"  # added to a file's text, to see whether a <private> mark hides its end
_NEVER_CLOSED = "A <private> mark is never closed, so the rest of the file was left out."
_RANKS = {"heading": 0, "paragraph": 10, "row": 20, "bullet": 20}

# Headings that would add nothing to the notes under them.
_GENERIC = re.compile(
    r"(?:(?:my|project|general|other|important|agent|claude|daily|long-term) )?"
    r"(?:notes?|memory|memories|misc|miscellaneous|general|other|overview|facts|journal|log"
    r"|instructions|context|(?:claude|agents|gemini|memory|readme)(?:\.md)?)",
    re.IGNORECASE,
)
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_DATES = tuple(
    re.compile(rf"(?<![\w.]){_WEEKDAY}{form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
        rf"{_DAY}[ -]{_MONTH},?[ -]{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"(?P<day>1[3-9]|[23]\d)[-/.](?P<month>\d\d?)[-/.]{_YEAR}",
        rf"(?P<month>\d\d?)[-/.](?P<day>1[3-9]|[23]\d)[-/.]{_YEAR}",
    )
)


@dataclass(frozen=True)
class _Context:
    """A heading, lead-in or outer bullet that the blocks below it belong to."""

    rank: int
    label: str
    at: str | None = None


def read_notes(source: Source) -> Iterator[Item | Problem]:
    """Yield notes, each prefixed with the headings and outer bullets it needs to stand alone.

    Under "## Heron" and "- Deploys", "- never on Friday" gives "Heron > Deploys: never on Friday".
    """
    kept = without_private_lines(source.whole() + _END)
    if not kept.endswith(_END):
        yield Problem(kept.count("\n") + 1, _NEVER_CLOSED, on_purpose=True)
    blocks = split_blocks(kept.removesuffix(_END))
    # Tells one project's CLAUDE.md from another's, without showing agents where either is.
    source_id = hashlib.sha256(bytes(source.path.resolve())).hexdigest()[:12]
    above = [_Context(0, "", _take_date(source.path.stem)[0])]
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        rank = _rank(block)
        while above[-1].rank >= rank:
            above.pop()
        context = _as_context(block)
        has_children = following is not None and _rank(following) > rank
        if _is_a_note(block, context, has_children):
            yield from _notes(block, above, source.path.name, source_id)
        above.append(context)
        if following and {block.kind, following.kind} == {"bullet", "row"}:
            # A lead-in serves one list or one table, not the next as well.
            above = [context for context in above if context.rank < _RANKS["paragraph"]]


def _rank(block: Block) -> int:
    """Return the block's rank. A block belongs to the nearest earlier one of a lower rank."""
    return _RANKS[block.kind] + block.depth


def _as_context(block: Block) -> _Context:
    text = " ".join(block.text.split())
    label = text.replace("**", "").strip("_: ")
    if block.kind == "heading":
        at, label = _take_date(label)
        return _Context(_rank(block), "" if _GENERIC.fullmatch(label) else label, at)
    introduces = block.kind == "bullet" or _is_only_a_label(text)
    is_short = len(label) <= _LONGEST_LABEL and "```" not in label
    return _Context(_rank(block), label.rstrip(".") if introduces and is_short else "")


def _is_only_a_label(text: str) -> bool:
    return text.rstrip("*_").endswith(":") or bool(re.fullmatch(r"\*\*[^*]++\*\*", text))


def _is_a_note(block: Block, context: _Context, has_children: bool) -> bool:
    """Return whether the block is a note. A label with notes under it only prefixes them."""
    if block.kind == "heading":
        return bool(context.label) and (not has_children or len(context.label) > _LONGEST_LABEL)
    is_a_label = has_children and context.label and _is_only_a_label(block.text)
    return not (is_a_label or is_decoration(block.text))


def _notes(block: Block, above: list[_Context], file_name: str, source_id: str) -> Iterator[Item]:
    text = block.text
    labels = [context.label for context in above if 0 < len(context.label) <= _LONGEST_LABEL]
    prefix = " > ".join(label for label in labels if not _mentions(text, label))
    at = next((context.at for context in reversed(above) if context.at), None)
    for piece in _pieces(text):
        gap = "\n" if piece.startswith(("```", "~~~")) else " "
        whole = f"{prefix}:{gap}{piece}" if prefix else piece
        # "Netflix: dandelion" is known for a secret only by its file's name, passwords.md.
        named = f"{re.sub('[-_]', ' ', Path(file_name).stem)}: {whole}"
        if redact(named).kinds and not redact(whole).kinds:
            whole = named
        yield note(block.line, whole, at=at, ref=f"{file_name}:{block.line}", source=source_id)


def _mentions(text: str, label: str) -> bool:
    if label.lower() not in text.lower():
        return False
    return re.search(rf"(?<!\w){re.escape(label)}(?!\w)", text, re.IGNORECASE) is not None


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _LONGEST_NOTE:
        window = (start + _LONGEST_NOTE // 2, start + _LONGEST_NOTE)
        breaks = (text.rfind(mark, *window) + 1 for mark in ("\n", " "))
        end = next(filter(None, breaks), window[1])
        yield text[start:end]
        start = end
    yield text[start:]


def _take_date(title: str) -> tuple[str | None, str]:
    """Return the ISO date in a title, and the title without it. An unclear date stays as words."""
    for pattern in _DATES:
        if (match := pattern.search(title)) and (day := _calendar_day(match)):
            if day > datetime.now(UTC).date() + timedelta(1):  # a plan, in any zone
                break
            rest = f"{title[: match.start()].rstrip('([ ')} {title[match.end() :].lstrip(')] ')}"
            return day.isoformat(), rest.strip(" -–—:,|")
    return None, title


def _calendar_day(match: re.Match[str]) -> date | None:
    month = match["month"]
    number = int(month) if month.isdigit() else MONTHS[month[:3].casefold()]
    try:
        return date(int(match["year"]), number, int(match["day"]))
    except ValueError:
        return None  # 2024.30.1 is a version
