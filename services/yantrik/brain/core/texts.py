"""Finding, forgetting and redacting every text in the state that came from outside."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from yantrik.brain.core.limits import without
from yantrik.brain.core.records import (
    MACHINE,
    UNCLASSED,
    Entity,
    Kind,
    SignalType,
    State,
    Subject,
    Urge,
    Wording,
)
from yantrik.policy.rights import CLASSES

# Entities of these kinds are named by our own words, or by ids.
_UNNAMED = (
    *(Kind.CHARGE, Kind.STRAIN, Kind.ONLINE),
    *(Kind.CONFLICT, Kind.QUESTION, Kind.COMMITMENT, Kind.FAILURE),
)


class Words(NamedTuple):
    """Texts that are kept or forgotten together, such as an entity's source, name and metric."""

    parts: tuple[str, ...]
    writer: str


def words_of(about: Subject) -> Words | None:
    if about.writer != MACHINE:
        return Words((about.source, about.name, about.metric), about.writer)
    return None if about.kind in _UNNAMED else Words((about.name,), MACHINE)


def words_of_line(line: str) -> Words:
    return Words((line,), MACHINE)


def all_words(state: State) -> Iterator[Words]:
    for entity in state.entities.values():
        yield from filter(None, [words_of(entity.subject)])
        yield from (words_of_line(line) for lines in entity.findings.values() for line in lines)
    yield from (_of_reminder(urge) for urge in state.urges.values() if urge.is_reminder)
    yield from (Words((name,), source.writer) for name, source in state.sources.items())


def without_words(state: State, gone: Collection[Words]) -> State:
    """Remove the entities, urges, reminders, findings and sources that have these words."""
    state = without(state, {k for k, e in state.entities.items() if words_of(e.subject) in gone})
    state.entities = {key: _without_lines(entity, gone) for key, entity in state.entities.items()}
    state.urges = {
        key: urge
        for key, urge in state.urges.items()
        if not (urge.is_reminder and _of_reminder(urge) in gone)
    }
    in_use = {entity.subject.source for entity in state.entities.values()}
    state.sources = {
        name: source
        for name, source in state.sources.items()
        if name in in_use or Words((name,), source.writer) not in gone
    }
    return state


def quoted(state: State) -> set[str]:
    """Return the ids for which the memory has the words."""
    entities, urges = state.entities.values(), state.urges.values()
    remedies = set(filter(None, [*(e.remedy for e in entities), *(u.remedy for u in urges)]))
    return remedies.union(*(entity.subject.quotes for entity in entities))


def dated(state: State) -> list[str]:
    """Return the ids of commitments, whose notices outlast the correction of a typo."""
    return [e.subject.name for e in state.entities.values() if e.subject.kind is Kind.COMMITMENT]


def without_quoted(state: State, gone: set[str]) -> State:
    """Remove what rested on memories that are no longer there."""
    state = without(state, {k for k, e in state.entities.items() if gone & {*e.subject.quotes}})
    for key, entity in state.entities.items():
        if entity.remedy in gone:
            state.entities[key] = replace(entity, remedy=None)
    state.urges = {
        key: replace(urge, remedy=None) if urge.remedy in gone else urge
        for key, urge in state.urges.items()
        if not (urge.remedy in gone and urge.signal == SignalType.OPPORTUNITY)
    }
    return state


def unclassed(state: State) -> list[Words]:
    subjects = (e.subject for e in state.entities.values() if UNCLASSED in e.subject.sensitivity)
    reminders = (u for u in state.urges.values() if u.is_reminder and UNCLASSED in u.sensitivity)
    return [*map(_of_reminder, reminders), *filter(None, map(words_of, subjects))]


def to_class_again(state: State) -> State:
    """Hide from minds all that the person or a mind wrote, until the memory has classed it."""
    written = (words for words in all_words(state) if words.writer != MACHINE)
    return classed(state, dict.fromkeys(written, UNCLASSED))


def classed(state: State, classes: dict[Words, str]) -> State:
    """Add these classes to the ones that the texts have."""
    state = state.copy()
    for key, entity in state.entities.items():
        if (words := words_of(entity.subject)) and words in classes:
            found = _joined(entity.subject.sensitivity, classes[words])
            state.entities[key] = replace(
                entity, subject=replace(entity.subject, sensitivity=found)
            )
    for key, urge in state.urges.items():
        if urge.entity:
            found = state.entities[urge.entity].subject.sensitivity
        elif (words := _of_reminder(urge)) in classes:
            found = _joined(urge.sensitivity, classes[words])
        else:
            continue
        state.urges[key] = replace(urge, sensitivity=found)
    return state


def _joined(old: str, new: str) -> str:
    names = {*old.split("+")} - {UNCLASSED} | {*new.split("+")}
    return "+".join(name for name in (*CLASSES, UNCLASSED) if name in names) or "ordinary"


def reworded(state: State, change: Callable[[str], str]) -> State:
    state = state.copy()
    for key, entity in state.entities.items():
        findings = {probe: tuple(map(change, lines)) for probe, lines in entity.findings.items()}
        about = renamed(entity.subject, change)
        state.entities[key] = replace(entity, subject=about, findings=findings)
    for key, urge in state.urges.items():
        source = state.entities[urge.entity].subject.source if urge.entity else urge.source
        wording = Wording._make(map(change, urge.wording))
        state.urges[key] = replace(urge, source=source, wording=wording)
    state.sources = {
        name if source.writer == MACHINE else change(name): source
        for name, source in state.sources.items()
    }
    return state


def renamed(about: Subject, change: Callable[[str], str]) -> Subject:
    """Change a subject's words. It keeps its id, by which its next pulse finds it."""
    if about.writer == MACHINE:
        return replace(about, name=change(about.name))
    source, name, metric = map(change, (about.source, about.name, about.metric))
    return replace(about, source=source, name=name, metric=metric)


def _of_reminder(urge: Urge) -> Words:
    return Words((urge.wording.what,), urge.writer)


def _without_lines(entity: Entity, gone: Collection[Words]) -> Entity:
    findings = {
        probe: tuple(line for line in lines if words_of_line(line) not in gone)
        for probe, lines in entity.findings.items()
    }
    return entity if findings == entity.findings else replace(entity, findings=findings)
