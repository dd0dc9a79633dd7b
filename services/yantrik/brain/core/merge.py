"""Adding a backup's state to the present one, which loses nothing."""

from dataclasses import replace

from yantrik.brain.core import inbox
from yantrik.brain.core.limits import capped
from yantrik.brain.core.records import Entity, Now, Regard, Source, State, Urge


def merged(old: State, stopped: Now, state: State, now: Now) -> State:
    """Add the state `old`, saved at `stopped`, with its times moved to this brain's clock.

    Its notices are left behind: one that still holds is raised again.
    """
    shift = (now.at - now.wall) - (stopped.at - stopped.wall)
    state = state.copy()
    for key, entity in old.entities.items():
        state.entities.setdefault(key, _moved_entity(entity, shift, now.at - stopped.at))
    for name, source in old.sources.items():
        own = state.sources.get(name, Source())
        if (own.regard, own.muted_until) == (Regard(), None):
            state.sources[name] = _moved_source(source, shift)
    if state.regard == Regard():
        state.regard = _moved_regard(old.regard, shift)
    state.quiet_hours = state.quiet_hours or old.quiet_hours
    held = {inbox.identity(urge) for urge in state.urges.values() if urge.is_reminder}
    for urge in old.urges.values():
        if urge.is_reminder and urge.pending and inbox.identity(urge) not in held:
            state.urges.setdefault(urge.id, _moved_reminder(urge, shift))
    return inbox.open_due(capped(state), now)


def _moved_reminder(urge: Urge, shift: float) -> Urge:
    due = urge.due if urge.by_wall or urge.due is None else urge.due + shift
    return replace(urge, at=urge.at + shift, due=due, shown_at=None)


def _moved_entity(entity: Entity, shift: float, unwatched: float) -> Entity:
    """A regular event is not late for the time since the backup, when nobody watched for it."""
    return replace(
        entity,
        seen_at=entity.seen_at + shift,
        trail=tuple((at + shift, value) for at, value in entity.trail),
        baseline=replace(entity.baseline, surprise=None),
        rhythm=entity.rhythm and replace(entity.rhythm, due=entity.rhythm.due + unwatched),
        attempts={},
        news=None,
        situation=None,
    )


def _moved_source(source: Source, shift: float) -> Source:
    return replace(
        source,
        regard=_moved_regard(source.regard, shift),
        muted_until=source.muted_until and source.muted_until + shift,
        news_at=source.news_at + shift,
    )


def _moved_regard(regard: Regard, shift: float) -> Regard:
    return regard if regard == Regard() else replace(regard, at=regard.at + shift)
