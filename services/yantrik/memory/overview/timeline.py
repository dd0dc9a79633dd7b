"""Counting memories by day, week, month or year, whichever gives a readable number of bars."""

from datetime import MAXYEAR, date, datetime, time, timedelta, tzinfo

import numpy as np
from numpy.typing import NDArray

from yantrik.contracts.memory.reads import Timeline

MAX_BARS = 100

_LEAST_DAYS = 30  # so that a young memory is not one wide bar


def count_by_period(moments: NDArray[np.float64], zone: tzinfo) -> Timeline:
    if not len(moments):
        return {"unit": "day", "bars": []}
    first, last = (datetime.fromtimestamp(m, zone).date() for m in (moments.min(), moments.max()))
    first = min(first, date.fromordinal(max(last.toordinal() - _LEAST_DAYS + 1, 1)))
    unit, starts = _starts(first, last)
    edges = [datetime.combine(day, time(), zone).timestamp() for day in starts[1:]]
    counts = np.bincount(np.searchsorted(edges, moments, "right"), minlength=len(starts))
    ends = [*(day - timedelta(1) for day in starts[1:]), last]
    bars = zip(map(str, starts), map(str, ends), counts.tolist(), strict=True)
    return {"unit": unit, "bars": [{"since": s, "until": e, "count": n} for s, e, n in bars]}


def _starts(first: date, last: date) -> tuple[str, list[date]]:
    """Return the unit, and the first day of each bar."""
    for unit, days, start in (("day", 1, first), ("week", 7, first - timedelta(first.weekday()))):
        if (bars := (last - start).days // days + 1) <= MAX_BARS:
            return unit, [start + timedelta(days * n) for n in range(bars)]
    months = range(12 * first.year + first.month - 1, 12 * last.year + last.month)
    if len(months) <= MAX_BARS:
        return "month", [date(month // 12, month % 12 + 1, 1) for month in months]
    step = (last.year - first.year) // MAX_BARS + 1
    years = range(first.year, min(last.year, MAXYEAR) + 1, step)
    return "year" if step == 1 else f"{step} years", [date(year, 1, 1) for year in years]
