"""The brain's own core through a simulated month, with a person of some habit at the desk."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from benchmarks import household
from benchmarks.household import DAYS, Month
from yantrik.brain.core import drives, inbox, threshold
from yantrik.brain.core.records import DAY, MINUTE, PERSON, Now, Regard, State, Status, Urge
from yantrik.brain.core.step import step

CARED_FOR = "units"
IGNORES, ACCEPTS, CARES = "ignores everything", "accepts everything", "cares about one source"

Habit = Callable[[Urge], Status | None]
"""The answer to a notice, or None to leave it lying."""

HABITS: dict[str, Habit] = {
    IGNORES: lambda urge: None,
    ACCEPTS: lambda urge: Status.ACCEPTED,
    CARES: lambda urge: Status.ACCEPTED if urge.source == CARED_FOR else None,
}

_PROMPTS_EVERY = 4 * MINUTE
_WARM_UP = 2 * DAY


@dataclass
class Outcome:
    shown: list[tuple[float, Urge]] = field(default_factory=list)
    thresholds: list[tuple[float, float]] = field(default_factory=list)

    def notices(self, first_day: int, days: int) -> Counter[str]:
        """The ordinary ones that were shown, by source."""
        return Counter(
            urge.source
            for at, urge in self.shown
            if not urge.urgent and first_day <= at // DAY < first_day + days
        )

    def week(self, number: int) -> Counter[str]:
        return self.notices(7 * (number - 1), 7)

    def misdelivered(self, month: Month) -> tuple[int, int]:
        """The crises and reminders that were not shown exactly once, and how many there were."""
        critical = [urge for _, urge in self.shown if urge.critical]
        reminded = [urge.due for _, urge in self.shown if urge.is_reminder]
        last = (DAYS - 1) * DAY  # so that each has had a morning in which to arrive
        times = [
            sum(u.entity == c.pulse.subject.id and c.start <= u.at < c.end for u in critical)
            for c in month.crises
            if c.end < last
        ] + [reminded.count(due) for _, due in month.reminders if due < last]
        return sum(count != 1 for count in times), len(times)


def simulate(month: Month, habit: Habit, *, fixed: bool = False) -> Outcome:
    """With `fixed`, the same brain forgets every answer, and so its threshold never moves."""
    state, outcome = State("salt", -_WARM_UP), Outcome()
    to_set, at, prompt_at = sorted(month.reminders, reverse=True), state.at, 0.0
    while at < DAYS * DAY:
        now = Now(at, at)
        while to_set and to_set[-1][0] <= at:
            new = inbox.reminder("Call", PERSON, "ordinary", to_set.pop()[1], by_wall=True)
            state = inbox.schedule(state, new, now)
        pulses = [*month.readings(at), *month.builds_between(state.at, at)]
        state = step(state, pulses, now, household.POLLED)
        if at >= prompt_at and household.is_at_the_desk(at):
            state, prompt_at = _sit_down(state, now, habit, outcome), at + _PROMPTS_EVERY
        state = _with_no_regard(state) if fixed else state
        outcome.thresholds += [(at, threshold.overall(state, at))] * (at >= 0)
        at += drives.interval(state.drives)
        at = at if household.is_on(at) else household.next_boot(at)
    return outcome


def _sit_down(state: State, now: Now, habit: Habit, outcome: Outcome) -> State:
    urges = inbox.unseen(state, now)
    outcome.shown += [(now.at, urge) for urge in urges]
    state = inbox.attend(inbox.shown(state, [urge.id for urge in urges], now.at), now)
    for urge in urges:
        if answer := habit(urge):
            state = inbox.answer(state, urge.id, answer, now.at)
    return state


def _with_no_regard(state: State) -> State:
    return replace(inbox.unmute(state, list(state.sources)), regard=Regard())
