"""What the runs of one command teach: the changes between two of them are an attempt."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from yantrik.memory.activity import commands
from yantrik.memory.fixes.fingerprints import fingerprint
from yantrik.memory.records import Activity, FixOutcome

_MAX_STEPS = 8
_MAX_STEP_CHARACTERS = 200


class Lesson(NamedTuple):
    failure: Activity
    attempt: str
    outcome: FixOutcome


def lessons(earlier: Sequence[Activity], run: Activity) -> Iterator[Lesson]:
    """`earlier` is what the same session did in the same project, oldest first."""
    if not commands.read(run.text).main:
        return
    judged = set[str]()
    for number in _streak(earlier, run):
        failure, between = earlier[number], earlier[number + 1 :]
        error = fingerprint(failure.error)
        # Another error leaves it open: it may have mended the first, or only come before it.
        if error in judged or (run.error and error != fingerprint(run.error)):
            continue
        judged.add(error)
        for step in _failed_steps(failure, between):
            yield Lesson(failure, step, "did_not_work")
        if steps := _steps(failure, [*between, run]):
            passed: FixOutcome = "worked" if run.status == 0 else "unverified"
            yield Lesson(failure, "\n".join(steps), "did_not_work" if run.error else passed)


def identity(run: Activity) -> tuple[str | None, str]:
    """Equal for runs of the same command."""
    return run.folder, commands.read(run.text).main


def _streak(earlier: Sequence[Activity], run: Activity) -> Iterator[int]:
    """Where the same command failed since it last passed, the latest first."""
    for number in reversed(range(len(earlier))):
        other = earlier[number]
        if other.kind != "command" or identity(other) != identity(run):
            continue
        if other.error:
            yield number
        elif other.status == 0 or run.status != 0:  # only a sure pass settles what was unknown
            return


def _steps(failure: Activity, events: Sequence[Activity]) -> list[str]:
    """Each change once, in order. What the failing line itself does is no change."""
    usual = {*commands.read(failure.text).changes}
    steps: dict[str, str] = {}
    for event in events:
        if event.kind == "edit":
            steps[event.text] = _edit_step([e for e in events if _edit_the_same(e, event)])
        elif event.kind == "command" and (not event.status or identity(event) == identity(failure)):
            changes = (step for step in commands.read(event.text).changes if step not in usual)
            steps |= {step: _short(step) for step in changes if not _failed_in(event, failure)}
    shown, more = list(steps.values())[:_MAX_STEPS], len(steps) - _MAX_STEPS
    return shown + [f"and {more} more"] * (more > 0)


def _failed_in(event: Activity, failure: Activity) -> bool:
    return bool(event.error) and identity(event) != identity(failure)


def _failed_steps(failure: Activity, events: Sequence[Activity]) -> list[str]:
    """Commands that failed in their own way, such as installing a package that does not exist."""
    readings = (
        commands.read(event.text)
        for event in events
        if event.status and identity(event) != identity(failure)
        if fingerprint(event.error) != fingerprint(failure.error)
        if not any(identity(e) == identity(event) and e.status == 0 for e in events)
    )
    return list({_short(r.main): None for r in readings if r.main in r.changes})[:_MAX_STEPS]


def _edit_the_same(one: Activity, other: Activity) -> bool:
    return (one.kind, one.text) == (other.kind, other.text)


def _edit_step(edits: list[Activity]) -> str:
    """The hash tells two edits of one file apart."""
    added, removed = sum(e.added or 0 for e in edits), sum(e.removed or 0 for e in edits)
    result = f", to sha256 {edits[-1].hash[:8]}" if edits[-1].hash else ""
    return f"{edit_of(edits[-1].text)}+{added} -{removed}{result})"


def edit_of(path: str) -> str:
    """How the step that edits this file starts."""
    return f"edit {_short(path)} ("


def _short(step: str) -> str:
    return step if len(step) <= _MAX_STEP_CHARACTERS else f"{step[: _MAX_STEP_CHARACTERS - 1]}…"
