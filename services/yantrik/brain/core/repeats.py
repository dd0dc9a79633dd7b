"""A repeating reminder is one urge, with one id, that stands for one of its times after another.

Its `due` is the time that it stands for, or the end of a snooze. `coming` is the time after that.
"""

from dataclasses import replace
from itertools import islice

from yantrik.brain.core.records import MINUTE, Now, Status, Urge

MOST_MISSED = 1000  # counting stops here

# A clock that goes back by less than this was only corrected, and brings no time a second time.
_CORRECTION = 10 * MINUTE


def waiting_for(urge: Urge, due: float) -> Urge:
    """Return the reminder, scheduled for a time on the wall clock."""
    coming = urge.series.first_after(due) if urge.series else None
    return replace(_unseen(urge, due), status=Status.SCHEDULED, coming=coming, missed=0)


def closed(urge: Urge, outcome: Status) -> Urge:
    """Close an urge. A series goes on to its next time, and a second answer skips nothing."""
    if urge.series and urge.status is Status.SCHEDULED:
        return urge
    return replace(urge, status=outcome) if urge.coming is None else waiting_for(urge, urge.coming)


def is_overtaken(urge: Urge, now: Now) -> bool:
    return urge.coming is not None and urge.coming <= now.wall


def caught_up(urge: Urge, now: Now) -> Urge:
    """Open an overtaken reminder for the latest of its times, and count those that it replaces."""
    if not urge.series or urge.coming is None:
        return urge
    passed = sum(1 for _ in islice(urge.series.between(urge.coming, now.wall), MOST_MISSED))
    missed = passed + (urge.missed + 1 if urge.shown_at is None else 0)
    due = urge.series.latest(urge.coming, now.wall)
    return replace(
        waiting_for(urge, due),
        status=Status.OPEN,
        opened_wall=now.wall,
        missed=min(missed, MOST_MISSED),
    )


def rewound(urge: Urge, now: Now) -> Urge | None:
    """Return a series that ran on while the clock was ahead, waiting for its true next time."""
    if not urge.series or (urge.opened_wall or 0) <= now.wall + _CORRECTION:
        return None
    due = urge.series.first_after(now.wall)
    urge = replace(urge, opened_wall=None)
    return urge if due is None else waiting_for(urge, due)


def skipped(urge: Urge, now: Now) -> Urge:
    """Leave out the next time that is still to come. Raise ValueError if there is none."""
    is_waiting = urge.status is Status.SCHEDULED
    time = urge.due if is_waiting else urge.coming
    if not urge.series or time is None:
        raise ValueError("it does not come again")
    series = urge.series.without(time, now.wall)
    urge = replace(urge, series=series, coming=series.first_after(time))
    if not is_waiting:
        return urge
    if urge.coming is None:
        return replace(urge, status=Status.DISMISSED)
    return waiting_for(urge, urge.coming)


def _unseen(urge: Urge, due: float) -> Urge:
    return replace(urge, due=due, by_wall=True, latest=None, shown_at=None, attended=0)
