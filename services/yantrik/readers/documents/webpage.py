"""HTML: the text that a browser would show, without the site's navigation."""

import re
from dataclasses import dataclass, field
from typing import Any

from bs4 import UnicodeDammit
from lxml import etree

from yantrik.hooks.private_marks import without_private_lines
from yantrik.language.words import word_set
from yantrik.readers.content import Content, Unreadable
from yantrik.readers.documents.outline import Kind, Outline, label_of, one_line, without_lines
from yantrik.readers.documents.plain import refuse_binary, tidied

Element = Any  # lxml has no types
_LAST_COUNTED_LINE = 65_534  # by libxml2
_WIDEST_CELL = 100
_UNSEEN = word_set("title script style nav template noscript svg iframe select button canvas")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {*_HEADINGS} | word_set("""
    p div li ul ol dl dt dd pre blockquote section article main header footer aside address hr form
    table caption tr td th figure figcaption details summary center fieldset body
""")


def read(data: bytes) -> Content:
    refuse_binary(data)
    # Unlike other text, a page may declare its encoding.
    text = UnicodeDammit(data, user_encodings=["utf-8"], is_html=True).unicode_markup or ""
    outline = Outline()
    title = add_html(outline, without_private_lines(tidied(text)))
    content = outline.content(title)
    return without_lines(content) if text.count("\n") >= _LAST_COUNTED_LINE else content


def add_html(outline: Outline, markup: str, first_line: int = 1) -> str:
    """Add the page's blocks to the outline, and return its title."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, no_network=True)
    # libxml2 drops what follows these tags, which browsers show.
    markup = re.sub(r"(?i)</(?:body|html)>", "", markup)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise Unreadable("Its tags are nested over 2,000 deep. Print the page to PDF.")
    if root is None:
        return ""
    page = _Page(outline, first_line - 1)
    for event, element in etree.iterwalk(root, events=("start", "end", "comment", "pi")):
        if event == "start":
            page.enter(element)
        elif event == "end":
            page.leave(element)
        else:
            page.line = max(page.line, element.sourceline or 0)
            page.write(element.tail)
    page.flush()
    return str(root.findtext("head/title") or "")


@dataclass
class _Table:
    labels: list[str] = field(default_factory=list)
    column: int = 0
    is_header: bool = False  # of the row being read


class _Page:
    """Follows the tree in order, and writes each piece of text on the line that it came from."""

    def __init__(self, outline: Outline, offset: int) -> None:
        self.line = 1
        self._outline, self._offset = outline, offset
        self._parts: list[str] = []
        self._first = self._last = 0  # the lines that the parts span
        self._prefix = ""  # a bullet or a column's label, which waits for its text
        self._kind: Kind = "paragraph"
        self._hidden: Element = None
        self._whole: Element = None  # the heading, code or row being read as one block
        self._tables, self._counts = [_Table()], [0]
        self._term_level = len(_HEADINGS)  # a term is the heading of its definition

    def enter(self, element: Element) -> None:
        self.line = element.sourceline or self.line
        if self._hidden is None and _is_hidden(element):
            self._hidden = element
        if self._hidden is None:
            if self._whole is None and element.tag in _BLOCKS:
                self._open(element)
            elif element.tag in ("td", "th") and element.getparent() is self._whole:
                self._open_cell(element)
            elif element.tag in _BLOCKS or element.tag == "br":
                self.write(" ")
        self.write(element.text)

    def leave(self, element: Element) -> None:
        if self._hidden is not None:
            self._hidden = None if element is self._hidden else self._hidden
        elif element is self._whole or (self._whole is None and element.tag in _BLOCKS):
            self._close(element)
        elif element.tag in _BLOCKS:
            self.write(" ")
        self.write(element.tail)

    def write(self, text: str | None) -> None:
        if not text:
            return
        start, self.line = self.line, self.line + text.count("\n")
        if self._hidden is not None:
            return
        if not self._parts:
            self._first = self._last = start
        self._parts.append("\n" * (start - self._last))
        self._last = max(self._last, start) + text.count("\n")
        if self._prefix and (words := text.lstrip()):
            gap = text[: -len(words)]
            if self._prefix.startswith(";"):
                self._separate()
            text, self._prefix = gap + self._prefix.removeprefix(";") + words, ""
        self._parts.append(text)

    def flush(self, level: int = 0) -> None:
        text, line = "".join(self._parts), self._first + self._offset
        self._parts = []
        if not text.strip():
            return
        if self._kind != "code":
            text = "\n".join(one_line(part) for part in text.split("\n"))
        if level:
            self._outline.heading(level, text.rstrip("¶\n "), line)
        else:
            self._outline.add(text, line, self._kind)
        self._kind = "paragraph"

    def _separate(self) -> None:
        """Put a semicolon after the last cell that had text."""
        for index in reversed(range(len(self._parts))):
            if words := self._parts[index].rstrip():
                self._parts[index] = f"{words}; {self._parts[index][len(words) :]}"
                return

    def _open(self, element: Element) -> None:
        self.flush()
        if element.tag in _HEADINGS or element.tag == "dt":
            self._whole, self._prefix = element, ""
        elif element.tag == "dl":
            self._term_level += 1
        elif element.tag == "pre":
            self._whole, self._kind, self._prefix = element, "code", ""
        elif element.tag == "tr" and not _is_layout(element):
            self._whole, self._kind = element, "item"
            table = self._tables[-1]
            table.column, table.is_header = 0, _is_header(element)
            table.labels = [] if table.is_header else table.labels
        elif element.tag == "table":
            self._tables.append(_Table())
        elif element.tag in ("ol", "ul"):
            self._counts.append(_number(element.get("start")) if element.tag == "ol" else 0)
        elif element.tag == "li":
            count = self._counts[-1]
            self._prefix, self._kind = f"{count}. " if count else "- ", "item"
            self._counts[-1] += bool(count)

    def _open_cell(self, cell: Element) -> None:
        table, span = self._tables[-1], min(_number(cell.get("colspan")), _WIDEST_CELL)
        label = "".join(table.labels[table.column : table.column + 1])
        if table.is_header:
            table.labels += [label_of(_shown_text(cell))] * span
        self._prefix = f";{label}"
        table.column += span

    def _close(self, element: Element) -> None:
        is_row = element is self._whole and element.tag == "tr"
        if is_row and self._tables[-1].is_header and _has_next_row(element):
            self._parts = []
        self.flush(self._term_level if element.tag == "dt" else _HEADINGS.get(element.tag, 0))
        if element is self._whole or element.tag == "li":
            self._whole, self._prefix, self._kind = None, "", "paragraph"
        elif element.tag == "dl":
            self._outline.heading(self._term_level, "")
            self._term_level -= 1
        elif element.tag == "table":
            self._tables.pop()
        elif element.tag in ("ol", "ul"):
            self._counts.pop()


def _is_hidden(element: Element) -> bool:
    return (
        element.tag in _UNSEEN
        or element.get("hidden") not in (None, "until-found")
        or element.get("aria-hidden") == "true"
        or element.get("role") == "navigation"
        or bool(_HIDING_STYLE.search(element.get("style", "")))
    )


def _shown_text(element: Element, depth: int = 20) -> str:
    if not depth or not isinstance(element.tag, str) or _is_hidden(element):
        return ""
    inner = (_shown_text(child, depth - 1) + (child.tail or "") for child in element)
    return " " if element.tag == "br" else (element.text or "") + "".join(inner)


def _is_layout(row: Element) -> bool:
    return next(row.iterdescendants("table", "pre", *_HEADINGS), None) is not None


def _is_header(row: Element) -> bool:
    is_named = row.find("td") is None or row.getparent().tag == "thead"
    return is_named and len(row) > 1


def _has_next_row(row: Element) -> bool:
    following = next(row.itersiblings("tr"), None)
    if following is None:
        return bool(row.getparent().tag == "thead" and row.getparent().getnext() is not None)
    return not _is_header(following)


def _number(attribute: str | None) -> int:
    return int(attribute) if attribute and re.fullmatch(r"[1-9]\d{0,5}", attribute) else 1
