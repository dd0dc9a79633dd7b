"""Tables and progress bars. Apart from output.py, because rich is slow to import."""

import os
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from yantrik.terminal.output import plain

_PIPED_WIDTH = 100_000  # a row a line, for grep


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Only the last column wraps. With empty headings it is a list of fields."""
    console = Console(highlight=False, color_system=None if os.environ.get("NO_COLOR") else "auto")
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    table = Table(box=None, pad_edge=False, header_style="bold", show_header=any(headings))
    for place, heading in enumerate(headings, 1):
        table.add_column(heading, no_wrap=place < len(headings), overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    with console.capture() as drawn:
        console.print(table)
    console.file.writelines(line.rstrip() + "\n" for line in drawn.get().splitlines())
    console.file.flush()


def progress() -> Progress:
    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
