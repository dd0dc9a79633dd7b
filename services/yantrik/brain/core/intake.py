"""Taking pulses in."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from yantrik.brain.core import baselines, curiosity, drives
from yantrik.brain.core.limits import without
from yantrik.brain.core.records import (
    MACHINE,
    MINUTE,
    Entity,
    Kind,
    Now,
    Pulse,
    Source,
    State,
    Subject,
)

_ASLEEP_AFTER = 15 * MINUTE  # three of the slowest ticks
_GONE_WHEN_ABSENT = (Kind.CONFLICT, Kind.QUESTION, Kind.FAILURE, Kind.FETCHED)


def absorb(state: State, pulses: Iterable[Pulse], now: Now, polled: Collection[str] = ()) -> State:
    """Take pulses in. `polled` sources have reported everything, so what they left out is over."""
    passed = max(now.at - state.at, 0)
    state = resume(state, now) if passed > _ASLEEP_AFTER else state.copy()
    state.at = max(state.at, now.at)
    state.probes_spent = curiosity.refilled(state.probes_spent, passed)
    heard = set()
    for pulse in pulses:
        _take(state, pulse, now.at)
        heard.add(pulse.subject.id)
    absent = [
        entity
        for entity in state.entities.values()
        if entity.subject.source in polled
        if entity.subject.writer == MACHINE and entity.subject.id not in heard
    ]
    state.entities |= {entity.subject.id: _unreported(entity, now.at) for entity in absent}
    gone = {entity.subject.id for entity in absent if entity.subject.kind in _GONE_WHEN_ABSENT}
    return without(state, gone) if gone else state


def resume(state: State, now: Now) -> State:
    """Postpone expected events by the time not watched, so that sleep makes none of them late."""
    state = state.copy()
    for key, entity in state.entities.items():
        rhythm = entity.rhythm
        if rhythm and state.at <= rhythm.due + rhythm.slack:
            due = rhythm.due + max(now.at - state.at, 0)
            state.entities[key] = replace(entity, rhythm=replace(rhythm, due=due))
    state.at = max(state.at, now.at)
    return state


def _take(state: State, pulse: Pulse, now: float) -> None:
    about, at = pulse.subject, now if pulse.at is None else min(pulse.at, now)
    known = state.entities.get(about.id)
    if known is None and pulse.probe:  # forgotten while the probe ran
        return
    entity, is_news = known or Entity(about, at), known is None
    if entity.subject != about:  # a probe's setting has changed, or a disk may be named again
        entity = replace(entity, subject=about, attempts={})
    if pulse.probe:
        state.probes_spent += 1
        entity, is_news = curiosity.take_answer(entity, pulse.probe, pulse, now)
    if pulse.value is not None:
        is_news = is_news or _is_news(entity, pulse.value)
        entity = baselines.learn(curiosity.outdated_by(entity, pulse.value), pulse.value, at)
    state.entities[about.id] = entity
    if is_news:
        _note_news(state, about, now)


def _is_news(entity: Entity, value: float) -> bool:
    """A gauge that is read again and has hardly moved is no new data."""
    about = entity.subject
    if about.writer != MACHINE or about.kind is Kind.EVENT or entity.value is None:
        return True
    return about.kind is not Kind.COMMITMENT and abs(value - entity.value) >= 1


def _note_news(state: State, about: Subject, at: float) -> None:
    source = state.sources.get(about.source, Source(about.writer))
    state.sources[about.source] = replace(source, news=drives.news_of(source, at) + 1, news_at=at)


def _unreported(entity: Entity, at: float) -> Entity:
    if entity.subject.kind is Kind.ERRORS:  # silence is a sample too, though no sighting
        return replace(baselines.learn(entity, 0, at), seen_at=entity.seen_at)
    return entity if entity.value is None else replace(entity, value=None)
