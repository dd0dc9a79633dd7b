"""The score that a notice must reach, and how the person's answers move it.

It starts at 0.35. One dismissal adds 0.015 overall and 0.04 for that source, whose next notice must
then pass 0.405. Five in a row take the source above 1, which silences it.

Annoyance, credit and the streak each move one way only for an unwanted notice, and each fades no
faster for being larger. So more ignoring never lowers the threshold.
"""

from dataclasses import replace
from typing import NamedTuple

from yantrik.brain.core.records import DAY, Regard, Source, State, Status, faded

BASE = 0.35
SILENT = 1.0  # no score is higher

_LEAST = 0.15
_UNWANTED = {Status.DISMISSED: 1.0, Status.IGNORED: 0.8}
_CREDIT_HALF_LIFE = 14 * DAY


class Rates(NamedTuple):
    step: float  # of annoyance, for one dismissal
    compounding: float  # annoyance is at least this times the cube of the streak
    most_annoyance: float
    forgiven: float  # the share of the annoyance that an acceptance takes away
    streak_kept: float  # and the share of the streak that it leaves
    credit_step: float
    most_credit: float


_OVERALL_RATES = Rates(0.015, 0, 0.45, 0.05, 0.9, 0.01, 0.05)
_SOURCE_RATES = Rates(0.04, 0.0055, 1.5, 0.5, 0, 0.1, 0.4)


def overall(state: State, at: float) -> float:
    return BASE + _offset(state.regard, at)


def of_source(state: State, name: str, at: float) -> float:
    return max(overall(state, at) + _offset(state.sources.get(name, Source()).regard, at), _LEAST)


def annoyance(regard: Regard, at: float) -> float:
    """Return the annoyance that is left. The longer the streak, the slower it fades."""
    half_life = min(4 + regard.streak**2 / 2, 30) * DAY
    return faded(regard.annoyance, at - regard.at, half_life)


def annoyed_share(state: State, at: float) -> float:
    return annoyance(state.regard, at) / _OVERALL_RATES.most_annoyance


def answered(state: State, name: str, outcome: Status, at: float) -> State:
    state, source = state.copy(), state.sources.get(name, Source())
    state.regard = _after(state.regard, outcome, at, _OVERALL_RATES)
    state.sources[name] = replace(source, regard=_after(source.regard, outcome, at, _SOURCE_RATES))
    return state


def _offset(regard: Regard, at: float) -> float:
    return annoyance(regard, at) - _credit(regard, at)


def _credit(regard: Regard, at: float) -> float:
    return faded(regard.credit, at - regard.at, _CREDIT_HALF_LIFE)


def _after(regard: Regard, outcome: Status, at: float, rates: Rates) -> Regard:
    annoyed, credit = annoyance(regard, at), _credit(regard, at)
    if outcome is Status.ACCEPTED:
        credit = min(credit + rates.credit_step, rates.most_credit)
        return Regard(annoyed * (1 - rates.forgiven), credit, regard.streak * rates.streak_kept, at)
    weight = _UNWANTED[outcome]
    streak = regard.streak + weight
    annoyed = max(annoyed + rates.step * weight, rates.compounding * streak**3)
    return Regard(min(annoyed, rates.most_annoyance), credit * (1 - weight / 2), streak, at)
