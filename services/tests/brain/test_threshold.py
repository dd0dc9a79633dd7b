"""Being ignored raises the threshold."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import household, simulation
from tests.support.brain import disk, failed
from yantrik.brain.core import inbox, threshold
from yantrik.brain.core.records import DAY, HOUR, MINUTE, QuietHours, State, Status

SOURCES = ("a", "b", "c")
BY_WELCOME = (Status.ACCEPTED, None, Status.IGNORED, Status.DISMISSED)
WELCOMES = st.integers(0, len(BY_WELCOME) - 1)
ANSWERS = st.tuples(st.floats(0, 20 * DAY), st.sampled_from(SOURCES), WELCOMES, WELCOMES)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(ANSWERS, max_size=40), st.floats(0, 100 * DAY))
def test_more_ignoring_never_lowers_the_threshold(answers, later):
    states, at = [State("", 0), State("", 0)], 0
    for pause, source, *welcomes in answers:
        at += pause
        for which, welcome in enumerate(sorted(welcomes)):
            if outcome := BY_WELCOME[welcome]:
                states[which] = threshold.answered(states[which], source, outcome, at)
        for name in (*SOURCES, "another"):
            kinder, harsher = (threshold.of_source(state, name, at + later) for state in states)
            assert harsher >= kinder - 1e-9


def dismissals_until_silent(life, pause):
    count = 0
    while urges := life.spike():
        life.answer(urges[0], Status.DISMISSED)
        life.at, count = life.at + pause, count + 1
    return count


@pytest.mark.parametrize("pause", [0, 2 * HOUR])
def test_a_source_dismissed_five_times_running_falls_silent_and_no_other(life, pause):
    assert dismissals_until_silent(life, pause) == 5
    assert life.spike("another")


def test_it_recovers_over_days_and_not_minutes(life):
    dismissals_until_silent(life, 0)
    life.tick(after=DAY)
    assert life.spike() == []
    life.tick(after=7 * DAY)
    assert life.spike()


def test_accepting_lowers_it_and_ends_a_run(life):
    def level():
        return threshold.of_source(life.state, "app", life.at)

    for outcome in [*[Status.DISMISSED] * 3, Status.ACCEPTED] * 3:
        before = level()
        life.answer(life.spike()[0], outcome)
        assert (level() < before) == (outcome is Status.ACCEPTED)


def test_only_the_time_that_the_person_is_there_counts_as_ignoring(life):
    life.tick(failed())
    life.wait(DAY, failed())
    assert life.look()
    for _ in range(5):  # a glance every day
        life.wait(DAY, failed())
        life.look()
    assert threshold.overall(life.state, life.at) == threshold.BASE
    for _ in range(12):
        assert life.open
        life.tick(failed())
        life.look()
    assert [urge.status for urge in life.state.urges.values()] == [Status.IGNORED]
    assert threshold.overall(life.state, life.at) > threshold.BASE


@pytest.mark.parametrize(("ticks", "status"), [(1, Status.RESOLVED), (4, Status.IGNORED)])
def test_trouble_that_is_mended_at_once_was_not_ignored(life, ticks, status):
    for _ in range(ticks):
        life.tick(failed())
        life.look()
    life.tick()
    assert [urge.status for urge in life.state.urges.values()] == [status]


def test_a_critical_notice_arrives_from_a_silent_and_muted_source_in_quiet_hours(life):
    for _ in range(10):
        life.state = threshold.answered(life.state, "disk", Status.DISMISSED, life.at)
    life.state = inbox.mute(life.state, ["disk"], inbox.FOR_EVER)
    life.state.quiet_hours = QuietHours(22 * 60, 7 * 60, "UTC")
    assert life.tick(disk(95)) == []
    life.tick(disk(99))
    assert [urge.critical for urge in life.look()] == [True]
    assert life.look() == []


def test_quiet_hours_hold_a_notice_until_morning_in_the_persons_zone(life):
    life.state.quiet_hours = QuietHours(22 * 60, 7 * 60, "+12:00")
    life.tick(failed(), after=10 * HOUR)
    life.wait(9 * HOUR - 5 * MINUTE, failed())
    assert life.look() == []
    life.tick(failed())
    assert life.look()


def test_a_month_of_being_ignored_makes_it_five_times_quieter_and_loses_nothing_urgent():
    month = household.generate(1)
    outcome = simulation.simulate(month, simulation.HABITS[simulation.IGNORES])
    assert outcome.week(1).total() >= 5 * max(outcome.week(4).total(), 1)
    wrong, total = outcome.misdelivered(month)
    assert (wrong, total > 20) == (0, True)
