"""Source code in any language, split by its blank lines and indentation."""

import re

from yantrik.hooks.private_marks import without_private_lines
from yantrik.readers.content import Block, Content
from yantrik.readers.documents.outline import LONGEST_HEADING
from yantrik.readers.documents.plain import text_of

_INDENTS = ("  ", "\t", " \t")  # one space is how a comment of stars goes on
_CLOSER = re.compile(r"(?:[})\]]++|[a-z]++)[;,]?")  # "});", "end", "fi"
_STATEMENT = re.compile(r"[\w$]|[(.\"][^\W\d]")


def read(data: bytes) -> Content:
    """A block with indented lines is headed by the unindented statement that they follow."""
    lines = without_private_lines(text_of(data)).split("\n")
    blocks, start, definition = list[Block](), 0, ""
    headings: tuple[str, ...] | None = None  # None until the block has an indented line
    for number, line in enumerate(line.rstrip() for line in [*lines, ""]):
        is_closer = _CLOSER.fullmatch(line)
        is_statement = not is_closer and _STATEMENT.match(line)
        if not line or (is_statement and headings is not None):
            if text := "\n".join(lines[start:number]).rstrip():
                blocks.append(
                    Block(text=text, line=start + 1, headings=headings or (), kind="code")
                )
            start, headings = number if line else number + 1, None
        if is_statement:
            definition = line.rstrip(" {:(") if len(line) <= LONGEST_HEADING else ""
        elif is_closer:
            definition = ""
        elif headings is None and line.startswith(_INDENTS):
            headings = (definition,) if definition else ()
    return Content(blocks)
