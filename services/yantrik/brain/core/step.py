"""The brain as one function of state, pulses and time."""

from collections.abc import Collection, Iterable

from yantrik.brain.core import inbox
from yantrik.brain.core.intake import absorb
from yantrik.brain.core.judgement import judge
from yantrik.brain.core.limits import trimmed
from yantrik.brain.core.records import Now, Pulse, State


def step(
    state: State,
    pulses: Iterable[Pulse],
    now: Now,
    polled: Collection[str] = (),
    *,
    only_critical: bool = False,
) -> State:
    state = inbox.open_due(absorb(state, pulses, now, polled), now)
    return trimmed(judge(state, now.at, only_critical=only_critical), now.at)
