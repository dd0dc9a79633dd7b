"""The few pieces of Markdown that the pages use."""

import re
import textwrap
from collections.abc import Iterable, Sequence

_CODE_OR_MARK = re.compile(r"(`[^`]*`)|([<*])")


def code(text: object) -> str:
    return f"`{text}`"


def prose(text: str) -> str:
    """Put the text on one line, and escape what would read as markup outside its code spans."""
    return _CODE_OR_MARK.sub(lambda found: found[1] or f"\\{found[2]}", " ".join(text.split()))


def paragraph(text: str) -> str:
    return textwrap.fill(text, 110, break_long_words=False, break_on_hyphens=False)


def fenced(text: str) -> str:
    return f"```\n{text}\n```"


def link(text: str, heading: str) -> str:
    anchor = re.sub("[()]", "", heading.lower().replace(" ", "-"))
    return f"[{text}](#{anchor})"


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join([_row(heads), "|---" * len(heads) + "|", *map(_row, rows)])


def _row(cells: Sequence[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in map(_cell, cells))


def _cell(text: str) -> str:
    return text.replace("|", r"\|")
