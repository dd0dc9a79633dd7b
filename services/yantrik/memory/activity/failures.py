"""Commands that keep failing in the same way, for the brain."""

from typing import NamedTuple

from yantrik.memory.activity import steps
from yantrik.memory.model.records import DAY, Activity, now
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.text import commands
from yantrik.memory.text.fingerprints import persists

_REPEATS = 3
_GIVEN_UP_SECONDS = 3600


class Streak(NamedTuple):
    first: Activity
    times: int
    last_at: float


def repeated(log: ActivityLog) -> list[Streak]:
    """Return the commands that keep failing, for anyone. A pass or a new error ends a streak."""
    streaks: dict[tuple[str | None, str], Streak] = {}
    for run in log.since(now() - DAY):
        if run.kind != "command" or not commands.read(run.text).main:
            continue
        before = streaks.pop(command := steps.identity(run), None)
        if before and run.error and persists(before.first.error, run.error):
            streaks[command] = Streak(before.first, before.times + 1, run.at)
        elif run.error:
            streaks[command] = Streak(run, 1, run.at)
    lately = now() - _GIVEN_UP_SECONDS
    return [s for s in streaks.values() if s.times >= _REPEATS and s.last_at >= lately]
