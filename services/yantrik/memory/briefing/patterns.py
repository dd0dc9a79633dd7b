"""How a project is set up, built, tested and run, and what is failing: read off its activity."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import get_args

from yantrik.contracts.memory.projects import Pattern, Purpose
from yantrik.memory.access.call import Call
from yantrik.memory.access.view import View
from yantrik.memory.model.records import Activity, Fix
from yantrik.memory.text import commands, purposes

_ORDER: tuple[Purpose, ...] = get_args(Purpose)
_FAILURES_TO_WITHDRAW = 2  # in a row; one is only a bug in the making
_NOT_FOUND = (126, 127)
_LEAST_SUCCESSES = {"run": 2}  # a script that ran once may have been a scratch file


@dataclass
class Habit:
    """The runs of one command in one folder of the project, oldest first."""

    purpose: Purpose
    job: str
    folder: str
    runs: list[Activity] = field(default_factory=list)

    @property
    def passes(self) -> list[Activity]:
        return [run for run in self.runs if not run.error]

    @property
    def is_withdrawn(self) -> bool:
        last = self.runs[-_FAILURES_TO_WITHDRAW:]
        keeps_failing = len(last) == _FAILURES_TO_WITHDRAW and all(run.error for run in last)
        return keeps_failing or self.runs[-1].status in _NOT_FOUND

    def covers(self, other: "Habit") -> bool:
        """`pytest` covers `pytest tests/a.py`, but `make` does not cover `make test`."""
        alike = (self.purpose, self.folder) == (other.purpose, other.folder)
        return alike and set(self.job.split()) <= set(other.job.split())


def habits(events: Iterable[Activity]) -> list[Habit]:
    """Only runs that passed or showed an error count: an unknown status proves nothing."""
    found: dict[tuple[str, str], Habit] = {}
    for run in sorted(events, key=lambda event: event.at):
        if run.kind != "command" or not (run.error or run.status == 0):
            continue
        if (step := commands.read(run.text).main) and (purpose := purposes.of(step)):
            key = commands.job(step), run.folder.partition(f"{run.project}/")[2]
            found.setdefault(key, Habit(purpose, *key)).runs.append(run)
    return list(found.values())


def working(known: list[Habit]) -> list[Habit]:
    """Return what passes, by purpose and then the most proven first, less narrower variants."""
    sound = [
        habit
        for habit in known
        if len(habit.passes) >= _LEAST_SUCCESSES.get(habit.purpose, 1) and not habit.is_withdrawn
    ]
    widest = (
        h for h in sound if not any(o is not h and o.covers(h) and not h.covers(o) for o in sound)
    )
    return sorted(widest, key=lambda h: (_ORDER.index(h.purpose), -len(h.passes), -h.passes[-1].at))


def failing(known: list[Habit]) -> list[Activity]:
    """Return the last run of each command that failed and has not passed since, newest first."""
    found = [
        last
        for habit in known
        if (last := habit.runs[-1]).error and last.status not in _NOT_FOUND
        if not any(o.covers(habit) and o.passes and o.passes[-1].at > last.at for o in known)
    ]
    return sorted(found, key=lambda run: -run.at)


def recurring_fixes(view: View) -> list[Fix]:
    fixes = (fix for fix in view.fixes() if fix.project and fix.outcome == "worked")
    return sorted((fix for fix in fixes if fix.successes > 1), key=lambda fix: -fix.successes)


def shown(call: Call, habit: Habit) -> Pattern:
    last = habit.passes[-1]
    return {
        "purpose": habit.purpose,
        "command": commands.read(last.text).main,
        "folder": habit.folder,
        "successes": len(habit.passes),
        "failures": len(habit.runs) - len(habit.passes),
        "at": call.iso(last.at),
    }
