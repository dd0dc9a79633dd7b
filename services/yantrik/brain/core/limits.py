"""Keeping the state small."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from yantrik.brain.core import repeats, threshold
from yantrik.brain.core.records import (
    DAY,
    MACHINE,
    PERSON,
    Entity,
    Kind,
    Regard,
    State,
    Status,
    Urge,
)

MAX_ENTITIES, MAX_ENTITIES_OF_A_MIND = 1000, 200

_CLOSED_URGES = 300
_UNANSWERED = Regard(), None
_STALE = 7 * DAY
_UNSEEN = 90 * DAY


def trimmed(state: State, at: float) -> State:
    """Return the state without stale urges, long unseen entities and idle sources."""
    unseen = {key for key, entity in state.entities.items() if _is_long_unseen(entity, at)}
    state = without(capped(state), unseen - _needed(state))
    for urge in [urge for urge in state.urges.values() if _is_stale(urge, at)]:
        state.urges[urge.id] = repeats.closed(urge, Status.EXPIRED)
    for key in [key for key, urge in state.urges.items() if not urge.pending][:-_CLOSED_URGES]:
        del state.urges[key]
    in_use = {entity.subject.source for entity in state.entities.values()}
    state.sources = {
        name: source
        for name, source in state.sources.items()
        if name in in_use
        or (source.muted_until or 0) > at
        or threshold.annoyance(source.regard, at) > 0.01
        or at - max(source.news_at, source.regard.at) < _STALE
    }
    return state


def capped(state: State) -> State:
    """Remove the longest unseen entities, and their sources, of each writer that has too many."""
    if len(state.entities) <= MAX_ENTITIES_OF_A_MIND:
        return state
    needed, counts, spare = _needed(state), Counter[str](), set[str]()
    for key, entity in sorted(state.entities.items(), key=lambda pair: -pair[1].seen_at):
        counts[writer := entity.subject.writer] += 1
        most = MAX_ENTITIES if writer in (PERSON, MACHINE) else MAX_ENTITIES_OF_A_MIND
        if counts[writer] > most and key not in needed:
            spare.add(key)
    sources = {state.entities[key].subject.source for key in spare}
    state = without(state, spare)
    for name in sources.difference(e.subject.source for e in state.entities.values()):
        if (source := state.sources.get(name)) and (
            source.regard,
            source.muted_until,
        ) == _UNANSWERED:
            del state.sources[name]
    return state


def without(state: State, entities: Collection[str]) -> State:
    """Remove these entities with their urges, and from the co-occurrences of the others."""
    state = state.copy()
    if entities:
        state.urges = {key: u for key, u in state.urges.items() if u.entity not in entities}
        state.entities = {
            key: _without_company(entity, entities)
            for key, entity in state.entities.items()
            if key not in entities
        }
    return state


def _without_company(entity: Entity, gone: Collection[str]) -> Entity:
    company = {key: count for key, count in entity.company.items() if key not in gone}
    return entity if company == entity.company else replace(entity, company=company)


def _is_stale(urge: Urge, at: float) -> bool:
    if urge.status is not Status.OPEN:
        return False
    if urge.urgent:
        over = urge.is_reminder or urge.passing
        return over and urge.shown_at is not None and at - urge.shown_at > _STALE
    return urge.passing and at - urge.at > _STALE


def _needed(state: State) -> set[str | None]:
    return {urge.entity for urge in state.urges.values() if urge.pending}


def _is_long_unseen(entity: Entity, at: float) -> bool:
    if entity.subject.kind is Kind.FETCHED:  # it goes with its setting
        return False
    # Twice the period keeps a rare but regular event.
    return at - entity.seen_at > _UNSEEN + 2 * (entity.rhythm.period if entity.rhythm else 0)
