"""From signals to urges. One situation is one notice until it gets materially worse.

A disk at 91% raises a notice, and 92% raises none. At 96% the room left has more than halved, which
is a level worse, so a new notice replaces the first.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from yantrik.brain.core import drives, inbox, signals, threshold
from yantrik.brain.core.records import (
    MACHINE,
    MINUTE,
    PERSON,
    Drives,
    Entity,
    Kind,
    Sample,
    SignalType,
    Situation,
    State,
    Status,
    Told,
    Urge,
)
from yantrik.brain.core.signals import Signal

MAX_OPEN_OF_A_WRITER, MAX_OPEN_OF_A_SOURCE = 25, 5

# How many levels a situation must improve before it is told again for worsening, or as critical.
_BETTER, _PAST_THE_CRISIS = 1.5, 0.7
_TOGETHER = 10 * MINUTE
_NOT_ACTED_ON = 10 * MINUTE  # of the person's presence, before it ended unanswered
_COMPANY = 5
_SAMPLE_EVERY, _SAMPLES = 15 * MINUTE, 7 * 24 * 4


def judge(state: State, at: float, *, only_critical: bool = False) -> State:
    """Update the drives, and raise the notices that any entity calls for."""
    state = state.copy()
    found = _all_signals(state, at)
    state.drives = drives.measure(state, _unresolved(found), at)
    _raise_notices(state, found, at, only_critical=only_critical)
    if not state.history or at - state.history[-1].at >= _SAMPLE_EVERY:
        rounded = Drives(*(round(drive, 2) for drive in state.drives))
        sample = Sample(round(at), round(threshold.overall(state, at), 3), rounded)
        state.history = (*state.history, sample)[-_SAMPLES:]
    return state


def judge_values(state: State, keys: Collection[str], at: float) -> State:
    """Raise notices for values that have just come. Only a tick can find a value missing."""
    state = state.copy()
    found = {
        key: [s for s in signals.detect(state.entities[key], at) if s.name != "missed"]
        for key in keys
        if key in state.entities
    }
    _raise_notices(state, found, at, only_critical=False)
    return state


def drives_now(state: State, at: float) -> Drives:
    """Return the drives as the next tick would find them."""
    return drives.measure(state, _unresolved(_all_signals(state, at)), at)


def _all_signals(state: State, at: float) -> dict[str, list[Signal]]:
    return {key: signals.detect(entity, at) for key, entity in state.entities.items()}


def _unresolved(found: dict[str, list[Signal]]) -> int:
    """A commitment is left out: it can be months away, and no quicker tick would settle it."""
    return sum(
        any(s.type is SignalType.TENSION and s.name != "commitment" for s in some)
        for some in found.values()
    )


def _raise_notices(
    state: State, found: dict[str, list[Signal]], at: float, *, only_critical: bool
) -> None:
    failed = {
        e.subject.name for e in state.entities.values() if e.subject.kind is Kind.FAILED and e.value
    }
    untold = []
    for key, present in found.items():
        entity = state.entities[key]
        if not (present or entity.situation):
            continue
        entity = _update_situation(state, entity, present, at)
        # A failed unit's errors and missed runs are a part of its failure.
        if entity.subject.kind in (Kind.ERRORS, Kind.EVENT) and entity.subject.name in failed:
            _note_told(state, entity, present, at)
        else:
            untold += [(key, signal) for signal in present if _is_untold(entity, signal)]
    untold.sort(key=lambda pair: (pair[1].critical, _score(state, pair[1])), reverse=True)
    for key, signal in untold:
        entity = state.entities[key]
        if not _is_untold(entity, signal):  # a stronger signal has just told it
            continue
        if _is_critical(entity, signal) or (not only_critical and _passes(state, key, signal, at)):
            _raise(state, entity, signal, found[key], at)


def _update_situation(state: State, entity: Entity, present: list[Signal], at: float) -> Entity:
    """Open, keep or end the entity's situation."""
    key, situation = entity.subject.id, entity.situation
    if situation and situation.ends_at is not None and situation.ends_at <= at:
        situation = None
    if present:
        if situation is None:
            entity = _count_cooccurrences(state, entity, at)
        elif situation.ends_at is not None:
            _reopen(state, key)
        linger = max(signal.linger for signal in present)
        situation = _with_improvements(situation or Situation(at), present, linger)
    elif situation and situation.ends_at is None:
        _close(state, key, Status.RESOLVED, at)
        # It may return quietly, but not as critical.
        told = {name: replace(said, critical=False) for name, said in situation.told.items()}
        situation = replace(situation, ends_at=at + situation.linger, told=told)
    state.entities[key] = entity = replace(entity, situation=situation)
    return entity


def _with_improvements(situation: Situation, present: list[Signal], linger: float) -> Situation:
    """Lower what was told once a situation is much better, so that a relapse is news."""
    told = dict(situation.told)
    for signal in present:
        if (said := told.get(signal.name)) and not signal.critical:
            if signal.level <= said.level - _BETTER:
                told[signal.name] = Told(signal.level, False, 1)
            elif signal.level <= said.level - _PAST_THE_CRISIS:
                told[signal.name] = replace(said, critical=False)
    return Situation(situation.opened_at, None, max(linger, situation.linger), told)


def _count_cooccurrences(state: State, entity: Entity, at: float) -> Entity:
    """Count, in both entities, each other one that began or happened just before."""
    key, met = entity.subject.id, []
    for other_key, other in state.entities.items():
        event = other.seen_at if other.subject.kind is Kind.EVENT else None
        began = other.situation.opened_at if other.situation else event
        if other_key != key and began is not None and at - began <= _TOGETHER:
            met.append(other_key)
    for other_key in met[:_COMPANY]:
        state.entities[other_key] = _with_company(state.entities[other_key], [key])
    return _with_company(entity, met[:_COMPANY])


def _with_company(entity: Entity, met: list[str]) -> Entity:
    counts = Counter(met) + Counter(entity.company)  # on a tie, the new ones stay
    return replace(entity, company=dict(counts.most_common(2 * _COMPANY)))


def _is_critical(entity: Entity, signal: Signal) -> bool:
    """A mind's signal is never critical, since nothing holds a critical notice back."""
    return signal.critical and entity.subject.writer in (MACHINE, PERSON)


def _is_untold(entity: Entity, signal: Signal) -> bool:
    told = entity.situation.told if entity.situation else {}
    if (said := told.get(signal.name)) is None:
        # That known trouble is also unusual is no news.
        return not (signal.name == "surprise" and told)
    if signal.critical and not said.critical:
        return True
    # Each further notice about one situation takes twice the change.
    return not said.critical and signal.level >= said.level + 2 ** min(said.times - 1, 16)


def _score(state: State, signal: Signal) -> float:
    return signal.strength * drives.weight(signal.type, state.drives)


def _passes(state: State, key: str, signal: Signal, at: float) -> bool:
    source, writer = state.entities[key].subject.source, state.entities[key].subject.writer
    if _score(state, signal) <= threshold.of_source(state, source, at):
        return False
    waiting = [
        urge.source
        for urge in state.urges.values()
        if urge.status is Status.OPEN and not urge.urgent and urge.entity != key
        if urge.writer == writer  # so that no mind can crowd out the machine
    ]
    has_room = len(waiting) < MAX_OPEN_OF_A_WRITER and waiting.count(source) < MAX_OPEN_OF_A_SOURCE
    return has_room and not inbox.is_muted(state, source, at)


def _raise(state: State, entity: Entity, signal: Signal, present: list[Signal], at: float) -> None:
    about = entity.subject
    _close(state, about.id, Status.REPLACED, at)
    urge = Urge(
        id=state.new_id(),
        signal=signal.type,
        source=about.source,
        wording=signal.wording,
        at=at,
        writer=about.writer,
        sensitivity=about.sensitivity,
        critical=_is_critical(entity, signal),
        entity=about.id,
        passing=all(other.passing for other in present),
        quotes=about.quotes,
        remedy=entity.remedy,
        strength=signal.strength,
        weight=drives.weight(signal.type, state.drives),
        threshold=threshold.of_source(state, about.source, at),
    )
    state.urges[urge.id] = urge
    _note_told(state, entity, present, at)


def _note_told(state: State, entity: Entity, present: list[Signal], at: float) -> None:
    if present:
        situation = entity.situation or Situation(at)
        times = 1 + max((said.times for said in situation.told.values()), default=0)
        told = situation.told | {s.name: Told(s.level, s.critical, times) for s in present}
        state.entities[entity.subject.id] = replace(entity, situation=replace(situation, told=told))


def _reopen(state: State, key: str) -> None:
    """Reopen the notice of trouble that only paused. It may not even have been shown yet."""
    last = next((urge for urge in reversed(state.urges.values()) if urge.entity == key), None)
    if last and last.status is Status.RESOLVED and not last.critical:
        state.urges[last.id] = replace(last, status=Status.OPEN)


def _close(state: State, key: str, status: Status, at: float) -> None:
    for urge in [urge for urge in state.urges.values() if urge.entity == key and urge.pending]:
        if urge.critical and urge.shown_at is None:  # it must still arrive
            over = status is Status.RESOLVED and not urge.passing
            wording = urge.wording._replace(why="That has since passed.", todo="")
            state.urges[urge.id] = replace(urge, wording=wording, passing=True) if over else urge
        elif status is Status.REPLACED or not urge.passing:
            # Counts as ignored, or a source whose trouble passes by itself would never quieten.
            ignored = urge.attended >= _NOT_ACTED_ON
            state.urges[urge.id] = replace(urge, status=Status.IGNORED if ignored else status)
            if ignored:
                after = threshold.answered(state, urge.source, Status.IGNORED, at)
                state.regard, state.sources = after.regard, after.sources
