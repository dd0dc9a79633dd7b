"""The threshold and the drives as sparklines."""

import os

import click

from yantrik.surface.wire import Json
from yantrik.terminal.output import minute, paint

_BARS = "_░▒▓█" if os.environ.get("TERM") == "linux" else "▁▂▃▄▅▆▇█"  # its font has no eighths
_WIDTH = 42
_THRESHOLDS = 0.3, 0.8  # the least and the most that the overall threshold can be


def print_levels(status: Json) -> None:
    history = status.get("history", [])
    for name, level in {"threshold": status["threshold"], **status["drives"]}.items():
        low, high = _THRESHOLDS if name == "threshold" else (0, 1)
        line = sparkline([*(sample[name] for sample in history), level], low, high)
        click.echo(f"{name:<20} {level:.2f}  {paint(line, 'cyan')}")
    since = f"Since {minute(history[0]['at'])}. " if history else ""
    click.echo(paint(f"{since}It ticks every {status['interval']} s now.", "dim"))
    for why in ("silent", "muted"):
        if names := [source["name"] for source in status.get("sources", ()) if source[why]]:
            click.echo(paint(f"{why.capitalize()}: {', '.join(names)}", "yellow"))


def sparkline(values: list[float], low: float, high: float) -> str:
    """Draw the values as bars. Each is its span's maximum, so that no peak is averaged away."""
    count, width = len(values), min(len(values), _WIDTH)
    peaks = (max(values[n * count // width : (n + 1) * count // width]) for n in range(width))
    steps = (round((peak - low) / (high - low) * (len(_BARS) - 1)) for peak in peaks)
    return "".join(_BARS[min(max(step, 0), len(_BARS) - 1)] for step in steps)
