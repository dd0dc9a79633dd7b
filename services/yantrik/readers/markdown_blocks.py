"""Markdown as a flat list of headings, paragraphs, bullets and table rows.

markdown-it-py finds the blocks. Inline markup is not parsed, so a note keeps the file's own text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from yantrik.readers.html import Row, table_rows

_MAX_NESTING = 64  # the library silently skips what lies deeper than 100
_CODE_INDENT = 4
_FRONT_MATTER = re.compile(
    r"\A\s*+(---|\+\+\+)[ \t]*+\n(?=[\w\"-]++ ?[:=])(?:.*+\n){1,200}?(?:\1|\.\.\.)[ \t]*+(?:\n|$)"
)
# Code is matched only so that the marks inside it are passed over.
_TO_PREPARE = re.compile(
    r"^[-*+\d.)> \t]*+(?P<fence>`{3,}+(?!.*`)|~{3,}+)"
    r"(?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z)|`[^`\n]*+`|(?P<comment><!--)"
    r"|^[ \t]*+(?:(?P<table><table(?=[\s>]))|(?P<lookalike>[•–]\s|(?:#++|[-*+])\xa0))",
    re.MULTILINE | re.IGNORECASE,
)
_LOOKALIKES = str.maketrans("•–\xa0", "-- ")
_BULLET = re.compile(r"[-*+]\s++|(?=\d{1,3}[.)]\s)")
_QUOTE = re.compile(r"(?: {0,3}> ?)*+")


@dataclass
class Block:
    line: int
    kind: Literal["heading", "paragraph", "bullet", "row"]
    depth: int  # a heading's level, or a bullet's indent
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()


def split_blocks(text: str) -> list[Block]:
    """Return the blocks in order. Code stays in the block that introduces it."""
    text, html_rows = _prepare(_FRONT_MATTER.sub(lambda front: "\n" * front[0].count("\n"), text))
    source, tokens = text.split("\n"), _PARSER.parse(f"{text}\n")
    blocks, text_end = list[Block](), -1
    for index, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        while html_rows and html_rows[-1].line <= start:
            blocks.append(html_rows.pop())
        if token.type == "list_item_open":
            number = re.search(r"\d++[.)]\s*+", source[start]) if token.info else None
            mark = number[0] if number else ""
            blocks.append(Block(start + 1, "bullet", _indent(source[start]), [mark]))
        elif token.type == "table":
            blocks += _row_blocks(start, list(_markdown_rows(token.content)))
        elif token.type == "fence":
            lines = f"{token.markup}{token.info}\n{token.content}{token.markup}".split("\n")
            _attach(blocks, start, [line.rstrip() for line in lines[: end - start]])
        elif token.type == "inline":
            _add_text(
                blocks, tokens[index - 1], token.content, source[start:end], start == text_end
            )
            text_end = end
    return [block for block in [*blocks, *reversed(html_rows)] if block.text]


def _add_text(
    blocks: list[Block], opener: Token, text: str, source: list[str], joins: bool
) -> None:
    """Add a heading or a paragraph. Text that is indented or `joins` continues the last block."""
    start, indent = (opener.map or [0])[0], _indent(source[0])
    first, *rest = [line.strip() for line in text.split("\n")]
    if opener.type == "heading_open" and indent < _CODE_INDENT and not rest:
        blocks.append(Block(start + 1, "heading", int(opener.tag[1]), [first]))
        return
    if opener.markup.startswith("#"):  # a comment in indented code
        first = source[0].strip()
    in_bullet = bool(blocks) and blocks[-1].kind == "bullet"
    continues_bullet = in_bullet and (indent >= 2 or blocks[-1].line == start + 1)
    if continues_bullet or joins or indent >= _CODE_INDENT:
        _attach(blocks, start, [first])
    else:
        blocks.append(Block(start + 1, "paragraph", 0, [first]))
    # People start lists where CommonMark does not: far indented, or at a number other than 1.
    for n, line in enumerate(rest, 1):
        if bullet := _BULLET.match(line):
            blocks.append(
                Block(start + n + 1, "bullet", _indent(source[n]), [line[bullet.end() :]])
            )
        else:
            blocks[-1].lines.append(line)


def _indent(line: str) -> int:
    line = _QUOTE.sub("", line, count=1).expandtabs(4)
    return len(line) - len(line.lstrip())


def _attach(blocks: list[Block], start: int, lines: list[str]) -> None:
    if not blocks or blocks[-1].kind in ("heading", "row"):
        blocks.append(Block(start + 1, "paragraph", 0, lines))
    elif blocks[-1].line == start + 1:  # the text after a bullet's mark
        blocks[-1].lines = [blocks[-1].lines[0] + lines[0], *lines[1:]]
    else:
        blocks[-1].lines += lines


def _prepare(text: str) -> tuple[str, list[Block]]:
    """Blank out comments and HTML tables, and turn bullets such as "•" into Markdown's own.

    Return the text with its line numbers unchanged, and the tables' rows, last first.
    """
    kept, rows, position, line = list[str](), list[Block](), 0, 0
    closers = {"comment": re.compile("-->"), "table": re.compile("</table>.*", re.IGNORECASE)}
    while mark := _TO_PREPARE.search(text, position):
        kind, end, replacement = mark.lastgroup, mark.end(), mark[0]
        line += text.count("\n", position, mark.start())
        if kind == "lookalike":
            replacement = replacement.translate(_LOOKALIKES)
        elif kind in closers and (closer := closers[kind].search(text, end)):
            end = closer.end()
            replacement = "\n" * text.count("\n", mark.start(), end)
            if kind == "table":
                rows += _row_blocks(line, table_rows(text[mark.start() : end]))
        elif kind in closers:  # never closed, so it is text, and so is every later one
            del closers[kind]
        kept += [text[position : mark.start()], replacement]
        position, line = end, line + replacement.count("\n")
    return "".join([*kept, text[position:]]), rows[::-1]


def _markdown_rows(table: str) -> Iterator[Row]:
    for number, line in enumerate(table.split("\n")):
        if not re.fullmatch(r"(?=.*-)[\s|:-]++", line):
            cells = re.split(r"(?<!\\)\|", line.strip().strip("|"))
            yield Row(number, [cell.strip() for cell in cells], is_header=number == 0)


def _row_blocks(start: int, rows: list[Row]) -> Iterator[Block]:
    """Label each cell with its column, as in "Service: web; Port: 8080"."""
    columns: list[str] = []
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        if row.is_header and following and not following.is_header:
            columns = row.cells
            continue
        named = zip(columns[: len(row.cells)] + [""] * len(row.cells), row.cells, strict=False)
        text = "; ".join(f"{name}: {cell}" if name else cell for name, cell in named if cell)
        yield Block(start + row.line + 1, "row", 0, [text])


def _end_of_run(state: StateBlock, start: int, end: int, pattern: str) -> int:
    """Return the first line from `start` on that does not begin with the pattern."""
    match = re.compile(pattern).match
    lines = range(start, end)
    return next((n for n in lines if not match(state.src, state.bMarks[n] + state.tShift[n])), end)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep a table as one token. The library's own would lose cells beyond the header's count."""
    found = rules_block.table(state, start, end, True)
    if found and not silent:
        state.line = _end_of_run(state, start, end, r".*\|")
        token = state.push("table", "", 0)
        token.map = [start, state.line]
        token.content = state.getLines(start, state.line, state.blkIndent, False)
    return found


def _quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """End a quote at the first line without ">". Looking further would take quadratic time."""
    if state.sCount[start] >= _CODE_INDENT:
        return False
    if not silent:
        end = _end_of_run(state, start, end, ">")
    return rules_block.blockquote(state, start, end, silent)


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return state.level >= _MAX_NESTING and rules_block.paragraph(state, start, end, silent)


_PARSER = MarkdownIt("js-default").disable(["code", "reference", "inline", "normalize"])
_PARSER.block.ruler.at("table", _table, {"alt": ["paragraph"]})
_PARSER.block.ruler.at("blockquote", _quote, {"alt": ["paragraph", "blockquote", "list"]})
_PARSER.block.ruler.before("table", "too_deep", _too_deep)
