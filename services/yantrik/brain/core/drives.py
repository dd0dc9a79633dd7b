"""The four drives, which weigh the signals and set the pace."""

import math

from yantrik.brain.core import threshold
from yantrik.brain.core.records import HOUR, MINUTE, Drives, SignalType, Source, State, faded

QUICKEST, SLOWEST = 30.0, 300.0

_NEWS_HALF_LIFE = 6 * HOUR
_VARIED = 4  # sources with equal news, at which novelty is satiated


def measure(state: State, unresolved: int, at: float) -> Drives:
    latest = max((source.news_at for source in state.sources.values()), default=0)
    return Drives(
        information_hunger=1 - faded(1, at - latest, 30 * MINUTE),
        novelty_hunger=1 - min(_variety(state, at) / _VARIED, 1),
        tension_pressure=1 - 0.5 ** (unresolved / 2),
        usefulness_pressure=threshold.annoyed_share(state, at),
    )


def weight(signal: SignalType, drives: Drives) -> float:
    """Return a signal type's weight. The ranges do not overlap, so the types keep their order."""
    goodwill = 1 - drives.usefulness_pressure
    match signal:
        case SignalType.PREDICTION_ERROR:
            return 0.92 + 0.05 * drives.novelty_hunger + 0.03 * goodwill
        case SignalType.TENSION:
            return 0.78 + 0.08 * drives.tension_pressure + 0.04 * goodwill
        case SignalType.OPPORTUNITY:
            return 0.58 + 0.04 * drives.novelty_hunger + 0.12 * goodwill
        case SignalType.UNCERTAINTY:
            return 0.3 + 0.2 * drives.information_hunger + 0.05 * drives.novelty_hunger


def interval(drives: Drives) -> float:
    """Return the seconds to the next tick. Hunger shortens it; half as much if it is ignored."""
    hunger = (
        0.8 * drives.tension_pressure
        + 0.15 * drives.information_hunger
        + 0.05 * drives.novelty_hunger
    )
    return SLOWEST - (SLOWEST - QUICKEST) * hunger * (1 - drives.usefulness_pressure / 2)


def news_of(source: Source, at: float) -> float:
    return faded(source.news, at - source.news_at, _NEWS_HALF_LIFE)


def _variety(state: State, at: float) -> float:
    """Return how many equally busy sources would be as varied: 2 for news of 5 and 5."""
    counts = [count for source in state.sources.values() if (count := news_of(source, at)) > 0.01]
    total = sum(counts)
    shares = [count / total for count in counts]
    return math.exp(-sum(share * math.log(share) for share in shares)) if shares else 0
