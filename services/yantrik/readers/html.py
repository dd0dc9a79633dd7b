"""The HTML that Markdown files hold: tables, and markup with no words in it."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

_IMAGE = r"!\[[^\[\]]*+\](?:\([^()]*+\)|\[[^\[\]]*+\])"
_TAG = r"</?(?:a|p|div|span|img|br|hr|center|picture|source|details)(?:\s[^<>]*+)?/?>"
_DECORATION = re.compile(rf"(?:\s|{_IMAGE}|\[{_IMAGE}\](?:\([^()]*+\)|\[[^\[\]]*+\])|{_TAG})++")


class Row(NamedTuple):
    line: int  # counted from 0 at the table's first line
    cells: list[str]
    is_header: bool


def is_decoration(text: str) -> bool:
    """Return whether the text is only badges, pictures, anchors and layout."""
    return _DECORATION.fullmatch(text) is not None


def table_rows(markup: str) -> list[Row]:
    """Return a table's rows. Text outside the cells, such as a caption, is a row of its own."""
    table = _Table()
    table.feed(markup)
    table.close()
    rows = (row._replace(cells=[" ".join(c.split()) for c in row.cells]) for row in table.rows)
    return [row for row in rows if any(row.cells)]


class _Table(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows = [Row(0, [], False)]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self.rows.append(Row(self.getpos()[0] - 1, [], True))
        elif tag in ("td", "th"):
            self.rows[-1].cells.append("")
            if tag == "td":
                self.rows[-1] = self.rows[-1]._replace(is_header=False)
        elif tag in ("br", "p", "li"):
            self.handle_data(" ")
        elif tag == "a" and (address := dict(attrs).get("href") or "").startswith("http"):
            self.handle_data(f"<{address}> ")

    def handle_endtag(self, tag: str) -> None:
        if tag == "table":
            self.rows.append(Row(self.getpos()[0] - 1, [], False))

    def handle_data(self, data: str) -> None:
        cells = self.rows[-1].cells
        if cells:
            cells[-1] += data
        elif data.strip():
            cells.append(data)
