"""Choosing probes, which fetch what the brain lacks to explain or to fix a fault."""

from dataclasses import replace
from typing import NamedTuple

from yantrik.brain.core import drives, signals
from yantrik.brain.core.records import (
    DAY,
    HOUR,
    MACHINE,
    MINUTE,
    Attempts,
    Entity,
    Kind,
    Pulse,
    SignalType,
    State,
)

UNIT, JOURNAL, GROWTH, FIX, ANSWER, FETCH = "unit", "journal", "growth", "fix", "answer", "fetch"
BUDGET = 120  # probes an hour, and a half of that at once

_PAUSE = 5 * MINUTE


class Probe(NamedTuple):
    name: str
    entity: Entity


def choose(state: State, at: float) -> list[Probe]:
    """Return the probes to run now: more as information hunger grows, within the budget."""
    wanted = [
        Probe(name, entity)
        for entity in state.entities.values()
        for name in _wanted_probes(entity, at)
        if entity.attempts.get(name, Attempts()).next_at <= at
    ]
    # What explains a fault goes before what merely might be new.
    wanted.sort(key=lambda probe: probe.name in (ANSWER, FETCH))
    allowed = round(20 * drives.weight(SignalType.UNCERTAINTY, state.drives))
    return wanted[: max(min(allowed, int(BUDGET / 2 - state.probes_spent)), 0)]


def refilled(spent: float, seconds: float) -> float:
    return max(spent - BUDGET * seconds / HOUR, 0)


def take_answer(entity: Entity, probe: str, pulse: Pulse, at: float) -> tuple[Entity, bool]:
    """Return the entity with a probe's answer, and whether that held anything new.

    Each answer with nothing new doubles the wait for the next: 5 minutes, 10, 20, up to a day.
    """
    earlier = entity.findings.get(probe)
    fresh = [line for line in pulse.lines if line not in (earlier or ())]
    yielded = bool(fresh) or pulse.value is not None or pulse.remedy not in (None, entity.remedy)
    misses = 0 if yielded else entity.attempts.get(probe, Attempts()).misses + 1
    pause = entity.subject.every or _PAUSE
    wait = min(pause * 2 ** min(misses, 16), max(pause, DAY))
    entity = replace(
        entity,
        attempts=entity.attempts | {probe: Attempts(at + wait, misses, pulse.failed)},
        remedy=pulse.remedy or entity.remedy,
    )
    if probe == FETCH and not pulse.failed:
        lines = tuple(dict.fromkeys([*fresh, *pulse.lines]))
        is_news = fresh and earlier is not None  # the first answer is only learned
        news = (at, len(fresh)) if is_news else entity.news
        entity = replace(entity, findings={probe: lines}, news=news)
    elif fresh:
        entity = replace(entity, findings=entity.findings | {probe: pulse.lines})
    return (_without_fix(entity) if fresh and probe == JOURNAL else entity), yielded


def outdated_by(entity: Entity, value: float) -> Entity:
    """Clear the probes' answers if this value may have another cause than they found."""
    kind, before = entity.subject.kind, entity.value or 0
    relapses = kind is Kind.FAILED or (kind is Kind.ERRORS and entity.remedy)
    if (relapses and value and not before) or (kind is Kind.FILL and abs(value - before) >= 1):
        return replace(entity, attempts={}, findings={}, remedy=None)
    return entity


def _without_fix(entity: Entity) -> Entity:
    attempts = {probe: tried for probe, tried in entity.attempts.items() if probe != FIX}
    return replace(entity, attempts=attempts, remedy=None)


def _wanted_probes(entity: Entity, at: float) -> tuple[str, ...]:
    about = entity.subject
    if about.writer != MACHINE:  # a name that a caller gave is never run or opened
        return ()
    fix = (FIX,) if JOURNAL in entity.attempts and not entity.remedy else ()
    match about.kind:
        case Kind.FAILED if entity.value:
            return UNIT, JOURNAL, *fix
        case Kind.ERRORS if entity.value:
            return JOURNAL, *fix
        case Kind.FILL if "inode" not in about.metric and signals.detect(entity, at):
            return (GROWTH,)
        case Kind.QUESTION if not entity.remedy:
            return (ANSWER,)
        case Kind.FAILURE if not entity.remedy:
            return (FIX,)
        case Kind.FETCHED:
            return (FETCH,)
    return ()
