"""CSV and TSV: each row is an item, labelled by column."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from yantrik.readers.content import Content, Unreadable
from yantrik.readers.documents.outline import Outline, add_table, labelled, unmarked
from yantrik.readers.documents.plain import text_of

Row = tuple[int | None, list[str]]
_SAMPLE_ROWS = 50
_SAMPLE_CHARACTERS = 64_000
_DECLARED = re.compile(r"\"?sep=([,;|\t])\"?(?=\n)")  # Excel's
# A column may be named 2024 or 2024-03, but is seldom named 17, 4.50 or by an address.
_VALUE = re.compile(r"(?!(?:19|20)\d\d(?:-\d\d)?$)[-+$€£]?\d[\d.,:/ -]*+|https?://.*|[^\s@]++@\S++")


def read(data: bytes) -> Content:
    rows = rows_of(text_of(data))
    kept = iter(unmarked([cell for _, cells in rows for cell in cells]))
    rows = [(line, list(islice(kept, len(cells)))) for line, cells in rows]
    rows = [row for row in rows if _filled(row[1])]
    outline, header = Outline(), header_index(rows)
    for line, cells in rows[:header]:
        outline.add(labelled([], cells), line, "item")
    if rows[header:]:
        add_table(outline, rows[header:])
    return outline.content()


def rows_of(text: str) -> list[Row]:
    if declared := _DECLARED.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max("\t;,|", key=lambda mark: _regularity(text[:_SAMPLE_CHARACTERS], mark))
    return list(_split(text, delimiter))


def header_index(rows: list[Row]) -> int:
    """Return which row names the columns, passing over titles. With none, return the row count."""
    widths = [_filled(cells) for _, cells in rows[:_SAMPLE_ROWS]]
    for index, width in enumerate(widths):
        if width >= min(2, max(widths)) and width * 2 > max(widths):
            values = any(_VALUE.fullmatch(cell.strip()) for cell in rows[index][1])
            return len(rows) if values or max(widths) < 2 else index
    return len(rows)


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _regularity(sample: str, delimiter: str) -> int:
    """Return how many rows the delimiter splits into the same number of cells."""
    widths = Counter(len(cells) for _, cells in islice(_split(sample, delimiter), _SAMPLE_ROWS))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _split(text: str, delimiter: str) -> Iterator[Row]:
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise Unreadable(
            f"A cell that starts near line {line} is over {csv.field_size_limit():,} characters "
            "long. Close its quotation mark, or shorten it."
        ) from None
