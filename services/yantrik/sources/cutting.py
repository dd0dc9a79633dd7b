"""Cutting a document or a turn into the pieces that become passages.

In a document, each paragraph or list item that can stand alone is a piece, and runs of short ones
are joined. A cut depends only on the text beside it, so an edit changes few pieces.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from yantrik.contracts.memory.sources import MAX_PASSAGE_CHARACTERS
from yantrik.readers.content import Block
from yantrik.redaction import redact, strip_controls

_STANDS_ALONE = {"paragraph": 20, "item": 28, "code": 300}  # from this many characters
_TURN_BYTES = 700
_MOST_BYTES = 1500  # of a piece in a wide script, which a model would not read to its end
_LONGEST_LEAD = 120
_MOST_BLANK_LINES = 3
_CUTS = (
    re.compile(r"(?<=\n\n)(?!\n)"),
    re.compile(r"(?<=[.!?]\s)|(?<=[。！？])"),
    re.compile(r"(?<=\n)"),
    re.compile(r"(?<=\s)"),
    re.compile(r"(?<=.)(?=.)"),
)
_FENCED = re.compile(r"^[ \t]*+(`{3,}+|~{3,}+)[^`\n]*+\n(?s:.*?)(?:^[ \t]*+\1|\Z)", re.MULTILINE)
_OPEN_KEY = re.compile(r"^-----BEGIN [A-Z ]*PRIVATE KEY(?!(?s:.*)-----END)", re.MULTILINE)
_LONGEST_KEY = 16 << 10
_WORD = re.compile(r"[^\W_]")


def of_document(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in _joined(_with_leads(_with_whole_keys(blocks))):
        yield from _split(block, _MOST_BYTES)


def of_turn(text: str) -> Iterator[Block]:
    """Yield the turn's prose in even pieces, and its fenced code apart from that."""
    if len(text) <= _TURN_BYTES // 2:
        yield from _split(Block(text=text), _MOST_BYTES)
        return
    position = 0
    for code in _FENCED.finditer(text):
        yield from _split(Block(text=text[position : code.start()]), _TURN_BYTES)
        yield from _split(Block(text=code[0], kind="code"), _MOST_BYTES)
        position = code.end()
    yield from _split(Block(text=text[position:]), _TURN_BYTES)


def losslessly(text: str) -> list[str]:
    """Cut a text into pieces that give it back exactly when they are joined."""
    return _pieces(text, _TURN_BYTES) if text else []


def redacted(text: str) -> str:
    return redact(strip_controls(text)).text


def _with_leads(blocks: Iterable[Block]) -> Iterator[Block]:
    """Make a line such as "Packing list:" the last heading of the items that follow it."""
    lead = None
    for block in blocks:
        if lead and block.kind == "item" and block.headings == lead.headings:
            yield replace(block, headings=(*block.headings, lead.text.strip("*_: ")))
            continue
        lead = block if _introduces(block) and block.kind == "paragraph" else None
        yield block


def _with_whole_keys(blocks: Iterable[Block]) -> Iterator[Block]:
    """Join the blocks of a private key with blank lines in it, so that all of it is redacted."""
    held: Block | None = None
    for block in blocks:
        if held:
            block = replace(held, text=held.text + (_gap(held, block) or "\n") + block.text)
        is_open = _OPEN_KEY.search(block.text) and len(block.text) < _LONGEST_KEY
        held = block if is_open else None
        yield from () if is_open else [block]
    yield from [held] if held else ()


def _introduces(block: Block) -> bool:
    return len(block.text) <= _LONGEST_LEAD and block.text.rstrip("*_ ").endswith(":")


def _joined(blocks: Iterable[Block]) -> Iterator[Block]:
    held: Block | None = None
    last = Block(text="")
    for block in blocks:
        gap = _gap(held, block) if held and _belong_together(last, block) else ""
        if held and gap and len(held.text + gap + block.text) <= MAX_PASSAGE_CHARACTERS:
            held = replace(held, text=held.text + gap + block.text, kind=block.kind)
        else:
            yield from [held] if held else ()
            held = block
        last = block
    yield from [held] if held else ()


def _belong_together(last: Block, block: Block) -> bool:
    if last.page != block.page or last.headings != block.headings[: len(last.headings)]:
        return False
    if _introduces(last):
        return True
    is_short = (len(one.text) < _STANDS_ALONE[one.kind] for one in (last, block))
    alike = (last.kind, last.headings) == (block.kind, block.headings)
    return alike and (next(is_short) if block.kind == "code" else all(is_short))


def _gap(held: Block, block: Block) -> str:
    """Return the line breaks that keep the block on its own line number, or "" if it is far off."""
    if held.line is None or block.line is None:
        return "\n"
    breaks = block.line - held.line - held.text.count("\n")
    return "" if breaks > _MOST_BLANK_LINES + 1 else "\n" * breaks or " "


def _split(block: Block, most_bytes: int) -> Iterator[Block]:
    """Cut a long block into pieces of about one size, after sentences where that is possible."""
    text, line = block.text, block.line
    if not _fits(text, most_bytes):
        text = redacted(text)  # first, as a cut would hide a secret's shape
    for piece in _pieces(text, most_bytes):
        if _WORD.search(piece):
            blank = piece.count("\n", 0, len(piece) - len(piece.lstrip()))
            yield replace(block, text=piece.strip(), line=line and line + blank)
        line = line and line + piece.count("\n")


def _pieces(text: str, most_bytes: int) -> list[str]:
    if _fits(text, most_bytes):
        return [text]
    most = min(MAX_PASSAGE_CHARACTERS, most_bytes * len(text) // _bytes(text))
    even = len(text) / -(-len(text) // most)
    pieces = [""]
    for unit in _units(text, most, 0):
        size = len(pieces[-1])
        if size + len(unit) > most or size + len(unit) / 2 > even * 1.1:
            pieces.append("")
        pieces[-1] += unit
    return pieces


def _units(text: str, most: int, level: int) -> Iterator[str]:
    for unit in _CUTS[level].split(text):
        if len(unit) <= most or level == len(_CUTS) - 1:
            yield unit
        else:
            yield from _units(unit, most, level + 1)


def _fits(text: str, most_bytes: int) -> bool:
    return len(text) <= MAX_PASSAGE_CHARACTERS and _bytes(text) <= most_bytes


def _bytes(text: str) -> int:
    return len(text.encode(errors="replace"))
