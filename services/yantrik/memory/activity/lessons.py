"""Learning fixes from reruns: what changed between two runs of a command is an attempt.

If `pytest` fails, `pip install requests` runs, and `pytest` passes, then the install worked against
that error. If `pytest` fails in the same way again, it did not work.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from yantrik.contracts.memory.records import FixOutcome
from yantrik.memory.activity import steps
from yantrik.memory.activity.steps import identity
from yantrik.memory.model.records import Activity
from yantrik.memory.text import commands
from yantrik.memory.text.fingerprints import persists

_RUNS_COMPARED = 40
_DOES_NOTHING = re.compile(r"-[hnV]|--(?:help|version|dry-?run|list|check|co\b|collect)")


class Lesson(NamedTuple):
    failure: Activity
    attempt: str
    outcome: FixOutcome
    edits: Sequence[Activity] = ()


def lessons(earlier: Sequence[Activity], run: Activity) -> Iterator[Lesson]:
    """Yield what a run shows. `earlier` has the session's events in this project, oldest first."""
    if commands.read(run.text).main:
        yield from _of_a_rerun(earlier, run)
        yield from _of_a_variant(earlier, run)


def _of_a_rerun(earlier: Sequence[Activity], run: Activity) -> Iterator[Lesson]:
    judged = list[str]()
    for number in _streak(earlier, run):
        failure, since = earlier[number], [*earlier[number + 1 :], run]
        if steps.is_stashed(failure, since):
            return
        # A different error proves nothing: the first may be fixed, or only not reached.
        if run.error and not persists(failure.error, run.error):
            continue
        if any(persists(failure.error, later) for later in judged):
            continue
        judged.append(failure.error)
        for step in steps.failed(failure, since):
            yield Lesson(failure, step, "did_not_work")
        if attempt := steps.taken(failure, since):
            passed: FixOutcome = "worked" if run.status == 0 else "unverified"
            yield Lesson(failure, attempt, "did_not_work" if run.error else passed, _edits(since))


def _edits(events: Sequence[Activity]) -> list[Activity]:
    return [event for event in events if event.diff]


def _streak(earlier: Sequence[Activity], run: Activity) -> Iterator[int]:
    """Yield the indices of the command's failures since it last passed, latest first."""
    command = identity(run)
    runs = [
        (number, other)
        for number, other in enumerate(earlier)
        if other.kind == "command" and identity(other) == command
    ][-_RUNS_COMPARED:]
    # If this run has status 0, an earlier run with an unknown status does not count as a pass.
    passes = [(n, e) for n, e in runs if not e.error and (e.status == 0 or run.status != 0)]
    failures = [(n, e) for n, e in runs if e.error]

    def answers(later: Activity, failure: Activity) -> bool:
        alike = (e for _, e in failures if persists(e.error, failure.error))
        return steps.repeats(later, failure) or any(steps.repeats(later, e) for e in alike)

    for number, failure in reversed(failures):
        if any(n > number and answers(later, failure) for n, later in passes):
            return
        if run.error or answers(run, failure):
            yield number


def _of_a_variant(earlier: Sequence[Activity], run: Activity) -> Iterator[Lesson]:
    """Yield an unverified attempt if a failing command passes with more arguments.

    It is unverified because the arguments may only have made the command do less.
    """
    if run.error:
        return
    for number in reversed(range(len(earlier))):
        other = earlier[number]
        if other.kind != "command":
            continue
        if identity(other) == identity(run) and not other.error:
            return
        if _extends(run, other):
            since = [*earlier[number + 1 :], run]
            attempt = other.error and steps.taken(other, since)
            if attempt and not steps.is_stashed(other, since):
                yield Lesson(other, attempt, "unverified", _edits(since))
            return


def _extends(run: Activity, other: Activity) -> bool:
    """Return whether `run` is `other` with more arguments, as `gcc a.c -lm` is `gcc a.c`.

    `pytest a.py` extends `pytest`, but `make clean` is another command than `make`.
    """
    (folder, longer), (other_folder, shorter) = identity(run), identity(other)
    more, fewer = longer.split(), shorter.split()
    if folder != other_folder or more[:1] != fewer[:1] or not {*fewer} < {*more}:
        return False
    added, reading = [word for word in more if word not in fewer], commands.read(run.text)
    only_checks = reading.main not in reading.changes
    return (only_checks or added[0].startswith("-")) and not any(map(_DOES_NOTHING.match, added))
