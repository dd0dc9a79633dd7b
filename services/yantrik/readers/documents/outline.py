"""Collecting a document's headings and texts, and turning them into blocks."""

from dataclasses import replace
from itertools import chain, islice, repeat
from typing import Literal, NamedTuple

from yantrik.hooks.private_marks import without_private_lines
from yantrik.readers.content import Block, Content

Kind = Literal["paragraph", "item", "code"]
# A heading or a column's name is repeated in every block below it, so longer ones count as text.
LONGEST_HEADING = 300
LONGEST_LABEL = 120


class _Entry(NamedTuple):
    text: str
    line: int | None
    page: int | None
    kind: Kind
    level: int  # a heading's, or 0


class Outline:
    def __init__(self) -> None:
        self._entries: list[_Entry] = []

    def add(
        self, text: str, line: int | None = None, kind: Kind = "paragraph", page: int | None = None
    ) -> None:
        self._entries.append(_Entry(text, line, page, kind, 0))

    def heading(self, level: int, text: str, line: int | None = None) -> None:
        is_short = len(text) <= LONGEST_HEADING
        self._entries.append(_Entry(text, line, None, "paragraph", level if is_short else 0))

    def content(self, title: str = "", at: float | None = None) -> Content:
        """Return the blocks. A heading or a title with nothing under it becomes a paragraph."""
        title, *texts = unmarked([title, *(entry.text for entry in self._entries)])
        blocks, levels, path = list[Block](), list[int](), tuple[str, ...]()
        lone: Block | None = None  # the last heading, until something is under it
        for entry, text in zip(self._entries, texts, strict=True):
            if not entry.level:
                if block := _block(entry, text, path):
                    blocks.append(block)
                    lone = None
                continue
            if lone and entry.level <= levels[-1]:
                blocks.append(lone)
                lone = None
            levels = [level for level in levels if level < entry.level]
            path = path[: len(levels)]
            if heading := _block(entry, text, path):
                lone, path = heading, (*path, one_line(text))
                levels.append(entry.level)
        blocks += [lone] if lone else []
        title = one_line(title)
        return Content(blocks or ([Block(text=title)] if title else []), title, at)


def _block(entry: _Entry, text: str, headings: tuple[str, ...]) -> Block | None:
    """Trim the text, and move its line past the blank lines that it began with."""
    text = text.rstrip()
    if not (words := text.lstrip()):
        return None
    space = text[: len(text) - len(words)]
    if entry.kind == "code":
        words = space.rpartition("\n")[2] + words
    line = entry.line and entry.line + space.count("\n")
    return Block(text=words, line=line, page=entry.page, headings=headings, kind=entry.kind)


def unmarked(texts: list[str]) -> list[str]:
    """Take the private parts out of consecutive texts. A part may span several of them."""
    whole = "\n".join(texts)
    if (kept := without_private_lines(whole)) == whole:
        return texts
    lines = iter(kept.split("\n"))
    return ["\n".join(islice(lines, text.count("\n") + 1)) for text in texts]


def one_line(text: str) -> str:
    return " ".join(text.split())


def label_of(column: str) -> str:
    name = one_line(column).strip("*: ")
    return f"{name}: " if 0 < len(name) <= LONGEST_LABEL else ""


def labelled(labels: list[str], cells: list[str]) -> str:
    """Return a row as "Service: web; Port: 8080", with every line break of its cells."""
    parts, separator = list[str](), ""
    for label, cell in zip(chain(labels, repeat("")), cells, strict=False):
        if cell.strip():
            parts += [separator, label, cell.strip(" \t")]
            separator = "; "
        else:
            parts.append("\n" * cell.count("\n"))
    return "".join(parts)


def add_table(outline: Outline, rows: list[tuple[int | None, list[str]]]) -> None:
    """Add rows, each with its line. The first names the columns."""
    (line, header), *body = rows
    labels = [label_of(cell) for cell in header]
    filled = {n for _, cells in body for n, cell in enumerate(cells) if cell.strip()}
    if any(cell.strip() and not (labels[n] and n in filled) for n, cell in enumerate(header)):
        outline.add(labelled([], header), line, "item")  # some of it is in no other row
    for line, cells in body:
        outline.add(labelled(labels, cells), line, "item")


def without_lines(content: Content) -> Content:
    return replace(content, blocks=[replace(block, line=None) for block in content.blocks])
