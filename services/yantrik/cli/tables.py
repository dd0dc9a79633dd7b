"""Tables and progress bars. rich is imported only when one is drawn, because it loads slowly."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from yantrik.terminal.output import plain

if TYPE_CHECKING:
    from rich.progress import Progress

_PIPED_WIDTH = 100_000  # a row a line, for grep


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table whose last column wraps. With empty headings it is a list of fields."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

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


def progress() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
