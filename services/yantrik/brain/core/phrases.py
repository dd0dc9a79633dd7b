"""Amounts in words."""

from yantrik.brain.core.records import DAY, HOUR, MINUTE

_UNITS = (("day", DAY), ("hour", HOUR), ("minute", MINUTE))


def duration(seconds: float) -> str:
    unit, size = next((pair for pair in _UNITS if seconds >= 2 * pair[1]), _UNITS[-1])
    return counted(max(round(seconds / size), 1), unit)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.3g}"
