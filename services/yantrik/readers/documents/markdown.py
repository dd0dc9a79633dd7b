"""Markdown, with the additions of GitHub, Obsidian and Basic Memory."""

import re

from markdown_it.token import Token

from yantrik.hooks.private_marks import without_private_lines
from yantrik.readers.content import Content
from yantrik.readers.documents.front_matter import take_front_matter
from yantrik.readers.documents.inline import Inline
from yantrik.readers.documents.markdown_parser import parse
from yantrik.readers.documents.outline import Outline, add_table
from yantrik.readers.documents.plain import text_of

_CLOSERS = {"<!--": "-->", "%%": "%%", "<style": "</style>", "<script": "</script>"}
# Code is matched only so that the marks inside it are passed over.
_COMMENT = re.compile(
    r"^[-*+\d.)> \t]*+(?P<fence>`{3,}+(?!.*`)|~{3,}+).*+"
    r"(?:\n(?![ \t>]*+(?P=fence)[`~]*+[ \t]*+$).*+)*+\n?.*+|`[^`\n]*+`"
    r"|(?P<opener><!--|(?<![\d%])%%|^<style|^<script)",
    re.MULTILINE,
)
_CELL = re.compile(r"((?:\[\[[^\[\]]*+\]\]|\\.|[^|])*+)\|")
_ANCHOR = re.compile(r"\{ ?#[\w-]++ ?\}$")


def read(data: bytes) -> Content:
    outline = Outline()
    front = take_front_matter(without_private_lines(text_of(data)), outline)
    add_markdown(outline, front.rest)
    return outline.content(front.title, front.at)


def add_markdown(outline: Outline, text: str) -> None:
    text = _without_comments(text)
    inline, bullet, level = Inline(text), "", 0
    for token in parse(text):
        line = token.map[0] + 1 if token.map else 0
        if token.type == "inline" and level:
            outline.heading(level, _ANCHOR.sub("", inline.clean(token.content)), line)
            level = 0
        elif token.type == "inline":
            if (words := inline.clean(token.content)).strip():
                outline.add(bullet + words, line, "item" if bullet else "paragraph")
            bullet = ""
        elif token.type == "heading_open":
            level, bullet = int(token.tag[1]), ""
        elif token.type in ("list_item_open", "list_item_close"):
            bullet = f"{token.info}{token.markup} " if token.nesting > 0 else ""
        elif token.content:
            _add_verbatim(outline, token, line, inline)


def _add_verbatim(outline: Outline, token: Token, line: int, inline: Inline) -> None:
    """Add a block that the parser kept whole: a table, or code."""
    if token.type == "table":
        rows = [(n, row) for n, row in enumerate(token.content.split("\n"), line) if n != line + 1]
        add_table(outline, [(n, [*map(inline.clean, _cells(row))]) for n, row in rows])
    elif token.type == "html_table":
        from yantrik.readers.documents.webpage import add_html

        add_html(outline, token.content, line)
    else:
        outline.add(token.content, line + (token.type == "fence"), "code")


def _cells(row: str) -> list[str]:
    return _CELL.findall(row.strip().removeprefix("|") + " |")


def _without_comments(text: str) -> str:
    """Blank out comments, scripts and styles. An opening mark that is never closed is text."""
    closers = {opener: closer for opener, closer in _CLOSERS.items() if opener in text}
    kept, position = list[str](), 0
    while closers and (mark := _COMMENT.search(text, position)):
        closer = closers.get(mark["opener"])
        if closer and (found := text.find(closer, mark.end())) >= 0:
            end = found + len(closer)
            kept += [text[position : mark.start()], "\n" * text.count("\n", mark.start(), end)]
        else:
            closers.pop(mark["opener"], None)
            end = mark.end()
            kept.append(text[position:end])
        position = end
    return "".join([*kept, text[position:]])
