"""Turning the events between a failure and a rerun into steps. The last event is the rerun."""

import re
from collections.abc import Sequence

from yantrik.memory.model.records import Activity
from yantrik.memory.text import commands
from yantrik.memory.text.fingerprints import fingerprint

MAX_CHARACTERS = 200

_MAX_STEPS = 8
_BOOKKEEPING = re.compile(r"git (?:add|commit|push|stash|tag)\b")
_STASH = re.compile(r"git stash\b(?! (?:show|drop|clear))( pop| apply)?")


def identity(run: Activity) -> tuple[str | None, str]:
    """Return a key that is equal for runs of the same command."""
    return run.folder, commands.job(commands.read(run.text).main)


def repeats(run: Activity, other: Activity) -> bool:
    """Return whether `run` redid all of `other`. `./main` does not redo `gcc main.c && ./main`."""
    ours, theirs = ({*map(commands.job, commands.read(e.text).leading)} for e in (run, other))
    return theirs <= ours


def taken(failure: Activity, events: Sequence[Activity]) -> str:
    """Return the changes made, a line each, except those that the failing line makes itself."""
    usual = {*map(commands.quieted, commands.read(failure.text).changes)}
    steps: dict[str, str] = {}
    for event in events:
        if event.kind == "edit":
            steps[event.text] = _edit_step([e for e in events if _edit_the_same(e, event)])
        elif event.kind == "command":
            changes = _changes(failure, event, last=event is events[-1])
            steps |= {s: short(s) for s in changes if commands.quieted(s) not in usual}
    shown, more = list(steps.values())[:_MAX_STEPS], len(steps) - _MAX_STEPS
    if more > 0:
        shown.append(f"and {more} more")
    return "\n".join(shown)


def failed(failure: Activity, events: Sequence[Activity]) -> list[str]:
    """Return the steps that failed themselves, such as installing a package that does not exist."""
    steps = (
        commands.read(event.text)
        for event in events
        # With no status an error may be a mere warning, unless the trouble is still there.
        if event.error and (event.status or events[-1].error)
        if identity(event) != identity(failure)
        if fingerprint(event.error) != fingerprint(failure.error)
        if not any(identity(e) == identity(event) and e.status == 0 for e in events)
    )
    found = (r.main for r in steps if r.main in r.changes and _is_relevant(failure, r.main))
    return list(dict.fromkeys(map(short, found)))[:_MAX_STEPS]


def is_stashed(failure: Activity, events: Sequence[Activity]) -> bool:
    """Return whether the work was stashed during the rerun, which then proves nothing."""
    lines = (event.text for event in events if event.kind == "command")
    steps = (step for line in lines for step in commands.read(line).changes)
    stashes = [found for found in map(_STASH.match, steps) if found]
    return bool(stashes) and not stashes[-1][1] and not _is_git(failure)


def edit_of(path: str) -> str:
    """Return the start of the step that edits this file."""
    return f"edit {short(path)} ("


def _changes(failure: Activity, event: Activity, *, last: bool) -> list[str]:
    reading = commands.read(event.text)
    if identity(event) != identity(failure):
        steps = [] if event.error or event.status else list(reading.changes)
    else:
        # Starting it in another way, as with sudo, is a step of that run alone.
        ways = {commands.quieted(r.main) for r in (reading, commands.read(failure.text))}
        steps = [step for step in reading.changes if step != reading.main]
        if last and len(ways) > 1:
            steps.append(reading.main)
    return [step for step in steps if _is_relevant(failure, step)]


def _is_relevant(failure: Activity, step: str) -> bool:
    """Return False for git bookkeeping, such as a commit, unless the failure was git's own."""
    return _is_git(failure) or not _BOOKKEEPING.match(step)


def _is_git(failure: Activity) -> bool:
    return identity(failure)[1].startswith("git ")


def _edit_the_same(one: Activity, other: Activity) -> bool:
    return (one.kind, one.text) == (other.kind, other.text)


def _edit_step(edits: list[Activity]) -> str:
    """Describe the edits of one file as one step. The hash tells different results apart."""
    added, removed = sum(e.added or 0 for e in edits), sum(e.removed or 0 for e in edits)
    result = f", to sha256 {edits[-1].hash[:8]}" if edits[-1].hash else ""
    return f"{edit_of(edits[-1].text)}+{added} -{removed}{result})"


def short(step: str) -> str:
    return step if len(step) <= MAX_CHARACTERS else f"{step[: MAX_CHARACTERS - 1]}…"
