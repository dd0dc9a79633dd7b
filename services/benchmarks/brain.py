"""The brain: simulated months beside a fixed threshold, and the real daemon at rest."""

import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks import household
from benchmarks.report import Row
from benchmarks.service import running
from benchmarks.simulation import ACCEPTS, CARED_FOR, CARES, HABITS, IGNORES, Outcome, simulate
from yantrik.brain.core.records import DAY

SEEDS = range(101, 106)  # not those that the threshold was tuned on

_IDLE_SECONDS = 300  # so that it holds a tick at the slowest pace
_FIXED = "with a fixed threshold"

Runs = dict[tuple[str, bool], list[Outcome]]
"""By habit and whether the threshold was fixed: an outcome for each seed."""


def months(plot: Path) -> list[Row]:
    events, began = [household.generate(seed) for seed in SEEDS], time.perf_counter()
    runs: Runs = {
        (name, fixed): [simulate(month, habit, fixed=fixed) for month in events]
        for name, habit in HABITS.items()
        for fixed in (False, True)
    }
    seconds = (time.perf_counter() - began) / (len(runs) * len(events))
    _plot(runs, plot)
    tallies = [
        outcome.misdelivered(month)
        for outcomes in runs.values()
        for outcome, month in zip(outcomes, events, strict=True)
    ]
    wrong, total = map(sum, zip(*tallies, strict=True))
    return [
        _fewer(runs, IGNORES, "Ignores everything: times fewer notices", lambda source: True),
        _kept(runs, ACCEPTS, "Accepts everything: notices", lambda source: True),
        _kept(runs, CARES, "Cares about one source: its notices", CARED_FOR.__eq__),
        _fewer(runs, CARES, "Cares about one source: times fewer of the rest", CARED_FOR.__ne__),
        Row("Critical notices and reminders lost or repeated", wrong, "", None, 0, f"of {total}"),
        Row("Simulating 30 days", seconds, "s", at_most=30),
    ]


def idle(folder: Path) -> list[Row]:
    with running(folder / "idle"), running(folder / "idle", "yantrik.brain", "brain") as brain:
        before = brain.cpu_seconds()
        time.sleep(_IDLE_SECONDS)
        share = 100 * (brain.cpu_seconds() - before) / _IDLE_SECONDS
        return [
            Row("The idle brain's share of one CPU", share, "%", at_most=0.5),
            Row("Its RSS", brain.megabytes(), "MB", at_most=100),
        ]


def _in_week(outcomes: list[Outcome], week: int, counts: Callable[[str], bool]) -> int:
    notices = sum((outcome.week(week) for outcome in outcomes), Counter[str]())
    return sum(count for source, count in notices.items() if counts(source))


def _fewer(runs: Runs, habit: str, measure: str, counts: Callable[[str], bool]) -> Row:
    (first, last), (fixed_first, fixed_last) = (
        [_in_week(runs[habit, fixed], week, counts) for week in (1, 4)] for fixed in (False, True)
    )
    beside = f"{first} to {last}; {fixed_first} to {fixed_last} {_FIXED}"
    return Row(f"{measure} in week 4 than in week 1", first / max(last, 1), "×", 5, beside=beside)


def _kept(runs: Runs, habit: str, measure: str, counts: Callable[[str], bool]) -> Row:
    first, last = (_in_week(runs[habit, False], week, counts) for week in (1, 4))
    beside = f"{first} to {last}; {_in_week(runs[habit, True], 4, counts)} {_FIXED}"
    return Row(f"{measure} in week 4 against week 1", last / first, "×", 1, beside=beside)


def _plot(runs: Runs, path: Path) -> None:
    figure = Figure(figsize=(10, 5), layout="constrained")
    counts, levels = figure.subplots(2, len(HABITS), sharex=True, sharey="row")
    days = range(household.DAYS)
    for habit, above, below in zip(HABITS, counts, levels, strict=True):
        for fixed, label, style in ((True, "Fixed threshold", "C7--"), (False, "The brain", "C0-")):
            outcomes = runs[habit, fixed]
            totals = [sum(o.notices(0, day + 1).total() for o in outcomes) for day in days]
            above.plot(
                [day + 1 for day in days], [t / len(SEEDS) for t in totals], style, label=label
            )
            times, thresholds = zip(*outcomes[0].thresholds, strict=True)
            below.plot([at / DAY for at in times], thresholds, style)
        above.set_title(habit.capitalize())
        below.set(xlabel="Day", xticks=range(0, household.DAYS, 7))
        for axes in (above, below):
            axes.grid(alpha=0.2)
    counts[0].set_ylabel("Ordinary notices so far")
    levels[0].set_ylabel("Overall threshold")
    counts[0].legend()
    figure.savefig(path, dpi=100)
