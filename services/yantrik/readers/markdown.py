"""Markdown notes such as CLAUDE.md: one memory for each bullet, paragraph or table row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Self

from yantrik.hooks.private_marks import without_private_lines
from yantrik.readers import front_matter, titles, wiki
from yantrik.readers.html import is_decoration
from yantrik.readers.items import Item, Link, Problem, note
from yantrik.readers.markdown_blocks import Block, split_blocks
from yantrik.readers.source import Source, file_id
from yantrik.redaction import redact

# At four bytes a character this still fits the 64 KiB that one memory may hold.
_LONGEST_NOTE = 15_000
_LONGEST_LABEL = 120
_END = "\n\0"  # added to a file's text, to see whether a <private> mark hides its end
_NEVER_CLOSED = "A <private> mark is never closed, so the rest of the file was left out."
_RANKS = {"heading": 0, "paragraph": 10, "row": 20, "bullet": 20}


@dataclass(frozen=True)
class _Context:
    """A heading, lead-in or outer bullet that the blocks below it belong to."""

    rank: int
    label: str
    at: str | None = None


@dataclass(frozen=True)
class _File:
    path: Path
    id: str
    title: str  # from its front matter
    subject: str  # from its name

    @classmethod
    def of(cls, path: Path, front: front_matter.FrontMatter) -> Self:
        title = "" if titles.is_generic(front.title) else wiki.plain(front.title)
        return cls(path, file_id(path), title, titles.subject_of(path.stem))

    def links(self, block: Block) -> tuple[Link, ...]:
        name = self.title or self.subject or self.path.stem
        found = wiki.links(block.text, is_item=block.kind == "bullet")
        return tuple(Link(name, predicate, target) for predicate, target in found)


def read_notes(source: Source) -> Iterator[Item | Problem]:
    """Yield notes, each prefixed with the headings and outer bullets it needs to stand alone.

    Under "## Heron" and "- Deploys", "- never on Friday" gives "Heron > Deploys: never on Friday".
    """
    kept = without_private_lines(source.whole() + _END)
    if not kept.endswith(_END):
        yield Problem(kept.count("\n") + 1, _NEVER_CLOSED, on_purpose=True)
    front, body = front_matter.split(kept.removesuffix(_END))
    file = _File.of(source.path, front)
    top = _Context(0, "", front.at or titles.take_date(source.path.stem)[0])
    fields = (Block(line, "row", 0, [text]) for line, text in front.fields)
    notes = chain(
        (item for block in fields for item in _notes(block, [top], file)),
        _body(split_blocks(wiki.without_comments(body)), top, file),
    )
    if first := next(notes, None):
        yield from chain([first], notes)
    elif front.title:  # it is all that the file says
        yield from _notes(Block(1, "row", 0, [front.title]), [top], file)


def _body(blocks: list[Block], top: _Context, file: _File) -> Iterator[Item]:
    above = [top]
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        rank = _rank(block)
        while above[-1].rank >= rank:
            above.pop()
        context = _as_context(block)
        has_children = following is not None and _rank(following) > rank
        if _is_a_note(block, context, has_children):
            yield from _notes(block, above, file)
        elif links := file.links(block):
            yield Item(block.line, {}, links=links)
        above.append(context)
        if following and {block.kind, following.kind} == {"bullet", "row"}:
            # A lead-in serves one list or one table, not the next as well.
            above = [context for context in above if context.rank < _RANKS["paragraph"]]


def _rank(block: Block) -> int:
    """Return the block's rank. A block belongs to the nearest earlier one of a lower rank."""
    return _RANKS[block.kind] + block.depth


def _as_context(block: Block) -> _Context:
    text = " ".join(_plain(block).split())
    label = text.replace("**", "").strip("_: ")
    if block.kind == "heading":
        at, label = titles.take_date(label)
        return _Context(_rank(block), "" if titles.is_generic(label) else label, at)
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
    return not (is_a_label or is_decoration(block.text) or wiki.is_embedded(block.text))


def _plain(block: Block) -> str:
    return wiki.plain(block.text, is_item=block.kind == "bullet")


def _notes(block: Block, above: list[_Context], file: _File) -> Iterator[Item]:
    text, links = _plain(block), file.links(block)
    prefix = " > ".join(_labels(text, above, file))
    at = next((context.at for context in reversed(above) if context.at), None)
    for piece in filter(None, _pieces(text)):
        gap = "\n" if piece.startswith(("```", "~~~")) else " "
        whole = f"{prefix}:{gap}{piece}" if prefix else piece
        # "Netflix: dandelion" is known for a secret only by its file's name, passwords.md.
        named = f"{re.sub('[-_]', ' ', file.path.stem)}: {whole}"
        if redact(named).kinds and not redact(whole).kinds:
            whole = named
        item = note(block.line, whole, at=at, ref=f"{file.path.name}:{block.line}", source=file.id)
        own = dict.fromkeys((piece, block.text) if len(block.text) <= _LONGEST_NOTE else [piece])
        yield replace(item, own=tuple(own), links=links)
        links = ()


def _labels(text: str, above: list[_Context], file: _File) -> list[str]:
    """Return the file's subject and title and the labels above, less those that add nothing."""
    labels = [context.label for context in above if 0 < len(context.label) <= _LONGEST_LABEL]
    for name in (file.title, file.subject):
        if name and not any(titles.names(said, name) for said in (*labels, text)):
            labels.insert(0, name)
    return [label for label in labels if not _mentions(text, label)]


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
