"""What an entity learns from its values: a baseline, a rhythm and a trend.

Ten samples around 50 with a spread of 1 allow 4 * sqrt(2) = 5.7 spreads. So 55 joins the baseline,
and 56 is a surprise. After 24 surprises in a row, those values become the baseline.
"""

import math
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from yantrik.brain.core.records import MINUTE, Baseline, Entity, Kind, Rhythm, Surprise

LEAST_SAMPLES = 10

_SAMPLES = 48
_TRAIL = 32
_NEW_NORMAL = 24  # values in a row off the baseline, which then become it
_CALM = 5  # ordinary values in a row, which end a surprise
_SPREADS = 4
_LEAST_INTERVALS = 5
_TREND_SAMPLES = 4


class Scale(NamedTuple):
    least_spread: float  # or a value that never moved would be off at its first flicker
    rises_only: bool = False


_SCALES = {
    Kind.OBSERVED: Scale(1e-9),
    Kind.FETCHED: Scale(1e-9),
    Kind.FILL: Scale(3, rises_only=True),
    Kind.ERRORS: Scale(1, rises_only=True),
    Kind.STRAIN: Scale(8, rises_only=True),
    Kind.ONLINE: Scale(0.1),
}


def learn(entity: Entity, value: float, at: float) -> Entity:
    kind, baseline, trail, rhythm = entity.subject.kind, entity.baseline, entity.trail, None
    if kind in _SCALES:
        baseline = _with_sample(baseline, value, at, _SCALES[kind])
    if kind in (Kind.OBSERVED, Kind.EVENT, Kind.FILL):
        trail = tuple(sorted([*trail, (at, value)])[-_TRAIL:])
    if kind in (Kind.OBSERVED, Kind.EVENT):
        rhythm = _rhythm([moment for moment, _ in trail])
    return replace(
        entity,
        value=value if at >= entity.seen_at or entity.value is None else entity.value,
        seen_at=max(at, entity.seen_at),
        baseline=baseline,
        trail=trail,
        rhythm=rhythm,
    )


def usual(samples: tuple[float, ...]) -> tuple[float, float]:
    """Return the mean and the standard deviation of two samples or more."""
    mean = math.fsum(samples) / len(samples)
    return mean, math.sqrt(math.fsum([(x - mean) ** 2 for x in samples]) / (len(samples) - 1))


def spreads_allowed(samples: int) -> float:
    """Return how many spreads off a value may be. Few samples allow more, being less sure."""
    return _SPREADS * math.sqrt(1 + LEAST_SAMPLES / samples)


def spreads_off(surprise: Surprise) -> float:
    return abs(surprise.value - surprise.usual) / surprise.spread


def trend(entity: Entity) -> tuple[float, float] | None:
    """Return the growth a second and the seconds that it was measured over, or None.

    The growth is the median step, so that one large download is no trend. Nor is a value that comes
    and goes: most of the steps, and most of the movement, must be upwards.
    """
    trail = entity.trail
    slopes = [(b - a) / (end - start) for (start, a), (end, b) in pairwise(trail) if end > start]
    if len(slopes) < _TREND_SAMPLES - 1 or (span := trail[-1][0] - trail[0][0]) < 5 * MINUTE:
        return None
    rises, falls = [s for s in slopes if s > 0], [-s for s in slopes if s < 0]
    steady = len(falls) <= len(slopes) / 4 and sum(falls) <= sum(rises) / 4
    return (median(slopes), span) if steady else None


def _with_sample(baseline: Baseline, value: float, at: float, scale: Scale) -> Baseline:
    samples, earlier = baseline.samples, baseline.surprise
    if (surprise := _surprise(samples, value, at, scale)) is None:
        still = replace(earlier, calm=earlier.calm + 1) if earlier else None
        return Baseline(
            (*samples, value)[-_SAMPLES:], (), still if still and still.calm < _CALM else None
        )
    if len(strays := (*baseline.strays, value)) >= _NEW_NORMAL:
        return Baseline(strays)
    if earlier and spreads_off(earlier) > spreads_off(surprise):
        surprise = replace(earlier, at=at, calm=0)
    return Baseline(samples, strays, surprise)


def _surprise(samples: tuple[float, ...], value: float, at: float, scale: Scale) -> Surprise | None:
    if len(samples) < LEAST_SAMPLES:
        return None
    mean, spread = usual(samples)
    found = Surprise(value, mean, max(spread, abs(mean) / 50, scale.least_spread), len(samples), at)
    counts = value > mean or not scale.rises_only
    return found if counts and spreads_off(found) >= spreads_allowed(len(samples)) else None


def _rhythm(times: list[float]) -> Rhythm | None:
    intervals = sorted(later - earlier for earlier, later in pairwise(times))
    if len(intervals) < _LEAST_INTERVALS or (period := median(intervals)) < MINUTE:
        return None
    if sum(abs(interval - period) <= period / 5 for interval in intervals) < 0.75 * len(intervals):
        return None
    # A pause that has come twice, such as the weekend, is a part of the rhythm.
    slack = max(intervals[-2] - period, 0) + max(period / 4, MINUTE)
    return Rhythm(period, slack, times[-1] + period)
