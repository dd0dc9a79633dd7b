"""Between the urges and the person: reminders, delivery, answers, and what holds notices back."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime

from yantrik.brain.core import repeats, threshold
from yantrik.brain.core.records import (
    DAY,
    HOUR,
    MINUTE,
    Now,
    Regard,
    Source,
    State,
    Status,
    Urge,
    Wording,
)
from yantrik.host.zones import find_zone

IGNORED_AFTER = HOUR  # of the person's presence
AWAY_AFTER = 10 * MINUTE
FOR_EVER = 1e18


def reminder(text: str, writer: str, sensitivity: str, due: float, by_wall: bool) -> Urge:
    """Make a reminder for `schedule`, which gives it its id and time."""
    return Urge(
        id="",
        at=0,
        signal="reminder",
        source="reminders",
        wording=Wording(text, "", ""),
        writer=writer,
        sensitivity=sensitivity,
        status=Status.SCHEDULED,
        due=due,
        by_wall=by_wall,
    )


def schedule(state: State, new: Urge, now: Now) -> State:
    """Add a reminder as the last of the urges."""
    state = state.copy()
    new = replace(new, id=state.new_id(), at=now.at)
    state.urges[new.id] = new
    return open_due(state, now)


def put(state: State, reminders: list[Urge], now: Now) -> State:
    """Add or replace reminders that have their ids."""
    return open_due(_with(state, reminders), now)


def identity(reminder: Urge) -> tuple[object, ...]:
    """Return what two reminders share if one is a copy of the other."""
    series = reminder.series
    times = (series.rule, series.zone, series.lead) if series else None
    return reminder.wording.what, reminder.writer, reminder.due, times


def cancel(state: State, urge_id: str) -> State:
    state = state.copy()
    del state.urges[urge_id]
    return state


def open_due(state: State, now: Now) -> State:
    """Open the urges that have fallen due. If there are none, return the same state object."""
    due = [
        replace(urge, status=Status.OPEN, opened_wall=now.wall)
        for urge in state.urges.values()
        if urge.due is not None and urge.status in (Status.SCHEDULED, Status.SNOOZED)
        if urge.due <= (now.wall if urge.by_wall else now.at)
        or (urge.latest is not None and urge.latest <= now.wall)
    ]
    due += [repeats.caught_up(u, now) for u in state.urges.values() if repeats.is_overtaken(u, now)]
    return _with(state, due) if due else state


def close_premature(state: State, now: Now) -> State:
    """Schedule again the reminders that a clock opened while it was days ahead."""
    early = [
        replace(urge, status=Status.SCHEDULED, due=due, by_wall=True, latest=None, shown_at=None)
        for urge in state.urges.values()
        if urge.is_reminder and urge.status is Status.OPEN and urge.opened_wall is not None
        if not urge.series and (due := urge.due if urge.by_wall else urge.latest) is not None
        if now.wall < due < urge.opened_wall - DAY
    ]
    early += filter(None, (repeats.rewound(urge, now) for urge in state.urges.values()))
    return _with(state, early) if early else state


def restarted(state: State, stopped: Now) -> State:
    """Give each waiting urge a deadline on the wall clock too.

    A wall clock that is behind at the start hides the time switched off, until it is set right.
    """
    waiting = [
        replace(urge, latest=urge.due + stopped.wall - stopped.at)
        for urge in state.urges.values()
        if urge.status in (Status.SCHEDULED, Status.SNOOZED) and urge.due is not None
        if urge.latest is None and not urge.by_wall
    ]
    return _with(state, waiting)


def is_hushed(state: State, now: Now) -> bool:
    if (state.snoozed_until or 0) > now.at:
        return True
    if (quiet := state.quiet_hours) is None:
        return False
    clock = datetime.fromtimestamp(now.wall, find_zone(quiet.zone))
    day = 24 * 60
    return (clock.hour * 60 + clock.minute - quiet.start) % day < (quiet.end - quiet.start) % day


def is_muted(state: State, name: str, at: float) -> bool:
    return _among(name, [key for key, s in state.sources.items() if (s.muted_until or 0) > at])


def unseen(state: State, now: Now, again: bool = False) -> list[Urge]:
    """Return the urges to show the person now; with `again`, also those already shown."""
    waiting = (urge for urge in state.urges.values() if urge.status is Status.OPEN)
    new = [urge for urge in waiting if again or urge.shown_at is None]
    return [urge for urge in new if urge.urgent] if new and is_hushed(state, now) else new


def unanswered(state: State) -> list[Urge]:
    """Return the notices that were shown, and will count as ignored unless answered."""
    return [
        urge
        for urge in state.urges.values()
        if urge.status is Status.OPEN and urge.shown_at is not None and not urge.urgent
    ]


def shown(state: State, ids: Iterable[str], at: float) -> State:
    urges = (state.urges[key] for key in ids if key in state.urges)
    new = [urge for urge in urges if urge.shown_at is None and urge.status is Status.OPEN]
    return _with(state, [replace(urge, shown_at=at) for urge in new])


def attend(state: State, now: Now) -> State:
    """Note that the person is there. The time since the last sign counts only if it was short."""
    last, state = state.person_at, replace(state, person_at=now.at)
    if last is None or now.at - last > AWAY_AFTER or is_hushed(state, now):
        return state
    for urge in unanswered(state):
        attended = urge.attended + now.at - max(last, urge.shown_at or last)
        state = _with(state, [replace(urge, attended=attended)])
        if attended >= IGNORED_AFTER:
            state = answer(state, urge.id, Status.IGNORED, now.at)
    return state


def answer(state: State, urge_id: str, outcome: Status, at: float, counts: bool = True) -> State:
    """Close an urge. An answer to a reminder moves no threshold: the person asked for it."""
    urge = state.urges[urge_id]
    state = _with(state, [repeats.closed(urge, outcome)])
    if urge.is_reminder or not counts:
        return state
    return threshold.answered(state, urge.source, outcome, at)


def snooze(state: State, urge_id: str, until: float) -> State:
    urge = replace(state.urges[urge_id], status=Status.SNOOZED, shown_at=None, attended=0)
    return _with(state, [replace(urge, due=until, by_wall=False, latest=None)])


def mute(state: State, names: Collection[str], until: float) -> State:
    """Mute these sources. Their waiting notices expire, and move no threshold."""
    silenced = [
        replace(urge, status=Status.EXPIRED)
        for urge in state.urges.values()
        if _among(urge.source, names) and urge.pending and not urge.urgent
    ]
    state = _with(state, silenced)
    for name in names:
        state.sources[name] = replace(state.sources.get(name, Source()), muted_until=until)
    return state


def unmute(state: State, names: Collection[str]) -> State:
    """Unmute these sources and reset their thresholds, so that a silent one is heard again."""
    state = state.copy()
    for key, source in state.sources.items():
        if _among(key, names):
            state.sources[key] = replace(source, muted_until=None, regard=Regard())
    return state


def _among(source: str, names: Collection[str]) -> bool:
    """A mind's name stands for all of its sources."""
    return source in names or source.partition("/")[0] in names


def _with(state: State, urges: list[Urge]) -> State:
    state = state.copy()
    state.urges |= {urge.id: urge for urge in urges}
    return state
