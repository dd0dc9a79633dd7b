"""Cutting Markdown into headings, paragraphs, bullets and table rows."""

import re
from dataclasses import dataclass, field
from typing import Literal

from yantrik.readers.html import table_rows

Kind = Literal["heading", "paragraph", "bullet", "row"]

_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+)[ \t]*+\n(?=[\w\"-]++ ?[:=])(?:.*+\n){1,200}?(?:\1|\.\.\.)[ \t]*+(?:\n|$)"
)
_QUOTE = re.compile(r"(?: {0,3}> ?)*+")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}+")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s++|$)")
_UNDERLINE = re.compile(r" {0,3}(?:={2,}+|-{2,}+)$")
_RULE = re.compile(r"\s*+([-*_])(?: *+\1){2,}+$")
_BULLET = re.compile(r"\s*+(?:[-*+•–](?:\s++|$)|(?=\d{1,3}[.)]\s))")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]++$")
_HTML_TABLE = re.compile(r"(?i)\s*+<table[\s>]")
_CODE_OR_COMMENT = re.compile(r"`[^`]*+`|<!--")


@dataclass
class Block:
    """`depth` is a heading's level or a bullet's indent."""

    line: int
    kind: Kind
    depth: int
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()


def split_blocks(text: str) -> list[Block]:
    """The blocks in order. Code stays in the block that leads into it."""
    front = _FRONT_MATTER.match(text)
    skipped = text.count("\n", 0, front.end()) if front else 0
    lines = text[front.end() if front else 0 :].split("\n")
    closers = (number for number, line in enumerate(lines, skipped + 1) if "-->" in line)
    ends = (number for number, line in enumerate(lines, skipped + 1) if _ends_a_table(line))
    splitter = _Splitter(max(closers, default=0), max(ends, default=0))
    for number, line in enumerate(lines, skipped + 1):
        splitter.feed(number, line.rstrip())
    return [block for block in splitter.blocks if block.text]


class _Splitter:
    def __init__(self, last_comment_end: int, last_table_end: int) -> None:
        self.blocks: list[Block] = []
        self._last_comment_end = last_comment_end
        self._last_table_end = last_table_end
        self._html: list[str] = []  # the lines so far of a table
        self._in_comment = False
        self._fence = ""
        self._fence_indent = 0
        self._columns: list[str] = []
        self._header = Block(0, "row", 0)  # a note itself, unless a row follows it
        self._is_open = False  # whether the next line of text continues the last block

    def feed(self, number: int, line: str) -> None:
        if self._fence:
            self._feed_code(line)
            return
        line = _QUOTE.sub("", self._uncommented(number, line), count=1).rstrip()
        if self._html or (number <= self._last_table_end and _HTML_TABLE.match(line)):
            self._feed_html_table(number, line)
        elif not line:
            self._is_open, self._columns = False, []
        elif fence := _FENCE.match(line.lstrip()):
            self._fence, self._fence_indent = fence[0], _indent(line)
            self._attach(number, line.lstrip())
        elif not self._feed_structure(number, line):
            self._feed_text(number, line)

    def _uncommented(self, number: int, line: str) -> str:
        """A comment that is never closed is text, or it would swallow the rest of the file."""
        kept: list[str] = []
        position = 0
        while True:
            if self._in_comment:
                if (end := line.find("-->", position)) < 0:
                    return "".join(kept)
                self._in_comment, position = False, end + 3
            marks = _CODE_OR_COMMENT.finditer(line, position)
            opener = next((mark for mark in marks if mark[0] == "<!--"), None)
            if not opener or number > self._last_comment_end:
                return "".join([*kept, line[position:]])
            kept.append(line[position : opener.start()])
            self._in_comment, position = True, opener.end()

    def _feed_code(self, line: str) -> None:
        margin = min(self._fence_indent, len(line) - len(line.lstrip()))
        self.blocks[-1].lines.append(line[margin:])
        mark = line.lstrip("> \t")
        if mark.startswith(self._fence) and not mark.strip(self._fence[0]):
            self._fence, self._is_open = "", False

    def _feed_html_table(self, number: int, line: str) -> None:
        self._html.append(line)
        if not _ends_a_table(line) and number < self._last_table_end:
            return
        first, rows = number + 1 - len(self._html), table_rows("\n".join(self._html))
        self._html, self._is_open = [], False
        columns: list[str] = []
        for row, following in zip(rows, [*rows[1:], None], strict=False):
            if row.is_header and following and not following.is_header:
                columns = row.cells
            else:
                self.blocks.append(
                    Block(first + row.line, "row", 0, [_labelled(columns, row.cells)])
                )

    def _attach(self, number: int, line: str) -> None:
        if not self.blocks or self.blocks[-1].kind in ("heading", "row"):
            self.blocks.append(Block(number, "paragraph", 0))
        self.blocks[-1].lines.append(line)

    def _feed_structure(self, number: int, line: str) -> bool:
        """Take a heading, rule or table line, and say whether it was one."""
        last = self.blocks[-1] if self._is_open else None
        is_title = last is not None and last.kind == "paragraph" and len(last.lines) == 1
        if heading := _HEADING.match(line):
            title = re.sub(r" #++$", "", line[heading.end() :])
            self.blocks.append(Block(number, "heading", len(heading[1]), [title]))
            self._columns = []
        elif last and is_title and _UNDERLINE.match(line):
            last.kind, last.depth = "heading", 1 if "=" in line else 2
        elif last and "|" in last.lines[-1] and _TABLE_RULE.match(line):
            self._columns = _cells(last.lines.pop())
            self._header = Block(number - 1, "row", 0, [_labelled([], self._columns)])
            self.blocks.append(self._header)
        elif self._columns and _TABLE_RULE.match(line):
            pass  # a rule between rows
        elif self._columns and "|" in line:
            self._header.lines.clear()
            self.blocks.append(Block(number, "row", 0, [_labelled(self._columns, _cells(line))]))
        elif not _RULE.match(line):
            return False
        self._is_open = False
        return True

    def _feed_text(self, number: int, line: str) -> None:
        self._columns = []  # a line with no bar ends a table
        follows_bullet = bool(self.blocks) and self.blocks[-1].kind == "bullet"
        if bullet := _BULLET.match(line):
            self.blocks.append(Block(number, "bullet", _indent(line), [line[bullet.end() :]]))
        elif self._is_open or _indent(line) >= (2 if follows_bullet else 4):
            self._attach(number, line.strip())
        else:
            self.blocks.append(Block(number, "paragraph", 0, [line.strip()]))
        self._is_open = True


def _ends_a_table(line: str) -> bool:
    return "</table>" in line.lower()


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))]


def _labelled(columns: list[str], cells: list[str]) -> str:
    names = columns + [""] * len(cells)
    pairs = zip(names, cells, strict=False)
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)
