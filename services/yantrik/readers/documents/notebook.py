"""Jupyter notebooks: the cells, without their outputs. A cell has no lines of the file's own."""

import json

from yantrik.readers.content import Content, Unreadable
from yantrik.readers.documents.markdown import add_markdown
from yantrik.readers.documents.outline import Outline, unmarked, without_lines
from yantrik.readers.documents.plain import text_of, tidied


def read(data: bytes) -> Content:
    try:
        cells = json.loads(text_of(data))["cells"]
        kinds = [cell["cell_type"] for cell in cells]
        sources = [tidied("".join(cell.get("source") or "")) for cell in cells]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Unreadable(
            "It is a damaged notebook, or one older than format 4. Open it in Jupyter and save it."
        ) from None
    outline = Outline()
    for kind, source in zip(kinds, unmarked(sources), strict=True):
        if kind == "markdown":
            add_markdown(outline, source)
        else:
            outline.add(source, kind="code" if kind == "code" else "paragraph")
    return without_lines(outline.content())
