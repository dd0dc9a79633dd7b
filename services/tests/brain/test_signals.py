"""What the core notices, and what it leaves alone."""

import copy
import random
from dataclasses import replace
from itertools import pairwise

import pytest

from tests.support.brain import USUAL, disk, failed, observed, pulse
from yantrik.brain.core import curiosity, drives, inbox, limits
from yantrik.brain.core.records import (
    DAY,
    HOUR,
    MINUTE,
    Drives,
    Kind,
    Now,
    Pulse,
    SignalType,
    Status,
)
from yantrik.brain.core.step import step


def test_a_step_changes_no_argument_and_gives_the_same_result_again(life):
    life.tick(failed(), disk(91), *map(observed, USUAL))
    before, pulses = copy.deepcopy(life.state), [disk(99), observed(500)]
    first, second = (step(life.state, pulses, life.now, ["units"]) for _ in range(2))
    assert life.state == before
    assert first == second != before


@pytest.mark.parametrize(("samples", "noticed"), [(9, False), (10, True)])
@pytest.mark.parametrize("value", [500, -500])
def test_a_value_is_off_its_baseline_only_after_ten_samples(life, samples, noticed, value):
    urges = life.tick(*map(observed, (*USUAL[:samples], value)))
    assert [urge.signal for urge in urges] == ["prediction_error"] * noticed


def test_ordinary_noise_is_not_noticed(life):
    dice = random.Random(7)
    assert [u for _ in range(2000) for u in life.tick(observed(dice.gauss(50, 5)))] == []
    assert life.tick(observed(100))


def test_a_value_that_stays_is_one_notice_and_then_the_new_normal(life):
    life.tick(*map(observed, USUAL))
    assert len(life.wait(3 * HOUR, observed(500))) == 1
    assert "around 500" in life.tick(observed(50))[0].wording.why


def test_a_spike_that_is_over_by_the_tick_is_still_noticed(life):
    assert "500" in life.tick(*map(observed, (*USUAL, 500, 50)))[0].wording.what


def hourly(life, times):
    for _ in range(times):
        assert life.tick(observed(1)) + life.wait(55 * MINUTE) == []


def test_a_regular_event_that_does_not_come_is_one_notice_until_it_does(life):
    hourly(life, 7)
    assert life.wait(15 * MINUTE) == []
    [urge] = life.wait(DAY)
    assert (urge.signal, urge.wording.what) == ("prediction_error", "queue: percent did not come.")
    life.tick(observed(1))
    assert life.open == []


def test_an_irregular_event_is_never_missed(life):
    for minutes in (10, 200, 35, 500, 5, 90, 300, 20):
        life.tick(observed(1))
        life.wait(minutes * MINUTE)
    assert life.wait(3 * DAY) == []


def test_an_event_is_not_missed_for_the_time_that_the_machine_was_off(life):
    hourly(life, 7)
    assert life.tick(after=DAY) == []
    assert life.wait(HOUR)


def test_a_disk_is_one_notice_until_it_gets_materially_worse(life):
    assert [len(life.tick(disk(n))) for n in (89, 91, 92, 91, 89, 91)] == [0, 1, 0, 0, 0, 0]
    life.wait(2 * HOUR, disk(91))
    [urge] = life.tick(disk(99))
    assert urge.critical
    assert life.wait(DAY, disk(100)) == []
    assert life.open == [urge]


def test_a_disk_that_was_cleared_and_fills_again_is_critical_again(life):
    for low in (50, 91, 95):
        assert life.tick(disk(99))[0].critical
        life.tick(disk(low))
    assert life.tick(disk(99))[0].critical


def test_steady_growth_is_projected_and_one_download_is_not(life):
    assert [u for n in (60, 60, 60, 70, 70, 70) for u in life.tick(disk(n))] == []
    [urge, *_] = [u for n in range(71, 80) for u in life.tick(disk(n))]
    assert urge.signal == "tension"
    assert "At this rate it is full in about" in urge.wording.why


def test_a_disk_whose_use_comes_and_goes_is_not_projected_to_fill(life):
    dice = random.Random(7)
    assert [u for _ in range(3000) for u in life.tick(disk(83 + dice.random()))] == []


def test_a_unit_that_keeps_failing_is_one_notice_and_a_later_failure_another(life):
    errors = pulse("journal", "heron.service", Kind.ERRORS, 500)
    assert [len(life.tick(*now)) for now in ([failed(), errors], [], [failed()])] == [1, 0, 0]
    life.wait(HOUR)
    assert life.open == []
    assert life.tick(failed())


def test_a_fault_that_flickers_before_it_is_seen_keeps_its_notice(life):
    [urge] = life.tick(failed())
    assert life.tick() + life.wait(DAY, failed()) == []
    assert life.look() == [urge]


def test_the_errors_of_a_failed_unit_are_not_told_after_its_repair(life):
    def errors(rate):
        return pulse("journal", "heron.service", Kind.ERRORS, rate)

    life.wait(2 * HOUR, errors(0))
    assert len(life.tick(failed(), errors(20)) + life.wait(2 * HOUR)) == 1
    assert life.tick(errors(20))


def test_a_fix_is_not_offered_again_for_another_error(life):
    errors = pulse("journal", "heron.service", Kind.ERRORS, 1)
    found = Pulse(errors.subject, probe=curiosity.FIX, remedy="0123456789abcdef")
    assert life.tick(errors, found)[0].signal == "opportunity"
    assert life.wait(2 * DAY) + life.tick(errors) == []


def test_a_critical_notice_that_passed_unseen_still_arrives(life):
    life.tick(pulse("battery", "battery", Kind.CHARGE, 3))
    life.wait(HOUR)
    [urge] = life.look()
    assert (urge.critical, urge.wording.why) == (True, "That has since passed.")


def test_going_offline_is_noticed_and_coming_online_is_not(life):
    def network(value):
        return pulse("network", "network", Kind.ONLINE, value)

    assert life.wait(HOUR, network(0)) + life.wait(3 * HOUR, network(1)) == []
    assert life.tick(network(0))[0].wording.what == "The network is down."
    life.tick(network(1))
    assert life.open == []


def test_many_faults_at_once_open_only_a_few_notices(life):
    life.tick(*(failed(f"unit{n}.service") for n in range(40)))
    assert len(life.open) == 5


def test_a_mind_cannot_crowd_out_the_machine(life):
    for n in range(60):
        life.tick(pulse(f"m/{n}", "disk", Kind.FILL, 99, "m"), after=1)
    assert len(life.open) == 25
    assert life.tick(failed())


def test_an_entity_learns_what_occurs_with_it(life):
    alone = failed("cups.service")
    for _ in range(3):
        life.tick(failed(), disk(99))
        life.wait(2 * DAY, disk(50))
        life.tick(alone)
        life.wait(HOUR)
    assert life.state.entities[failed().subject.id].company == {disk(0).subject.id: 3}


def test_a_fix_that_is_learned_later_is_an_opportunity(life):
    assert life.tick(failed())[0].signal == "tension"
    found = Pulse(failed().subject, probe=curiosity.FIX, remedy="0123456789abcdef")
    [urge] = life.tick(failed(), found)
    assert (urge.signal, urge.remedy, life.open) == ("opportunity", found.remedy, [urge])


def probed(life, seconds, answer, *pulses):
    """The times of the probes."""
    times = []
    for _ in range(int(seconds // MINUTE)):
        life.tick(*pulses, after=MINUTE)
        while probes := curiosity.choose(life.state, life.at):
            times += [life.at] * len(probes)
            answers = [Pulse(p.entity.subject, probe=p.name, lines=answer()) for p in probes]
            life.state = step(life.state, answers, life.now)
    return times


def test_uncertainty_probes_and_raises_no_urge_and_a_fruitless_probe_backs_off(life):
    times = probed(life, 3 * HOUR, tuple, pulse("questions", "q", Kind.QUESTION, 1))
    assert [(t - times[0]) / MINUTE for t in times] == [0, 10, 30, 70, 150]
    assert life.state.urges == {}


def test_probes_keep_to_their_budget(life):
    lines = iter(range(10**6))
    faults = [failed(f"unit{n}.service") for n in range(100)]
    times = probed(life, HOUR, lambda: (str(next(lines)),), *faults)
    assert curiosity.BUDGET <= len(times) <= 1.5 * curiosity.BUDGET


def test_a_name_that_a_caller_gave_is_never_probed(life):
    life.tick(pulse("disk", "/etc", Kind.FILL, 99, "claude"))
    assert curiosity.choose(life.state, life.at) == []
    assert not life.open[0].critical
    life.tick(disk(99))
    assert [probe.name for probe in curiosity.choose(life.state, life.at)] == ["growth"]


def test_each_drive_moves_between_satiation_and_hunger(life):
    life.tick(*(observed(1, source=name) for name in "abcd"))
    fed = life.state.drives
    assert fed == pytest.approx(Drives(0, 0, 0, 0))
    life.wait(3 * HOUR)
    assert life.state.drives.information_hunger > 0.9
    life.tick(*map(observed, range(100)), *(failed(f"{n}.service") for n in range(5)))
    for urge in life.open:
        life.answer(urge, Status.DISMISSED)
    life.tick(*(failed(f"{n}.service") for n in range(5)))
    hungry = life.state.drives
    assert min(hungry.novelty_hunger, hungry.tension_pressure) > 0.5
    assert hungry.usefulness_pressure > 0.1
    assert drives.interval(hungry) < drives.interval(fed) / 2


def test_the_drives_keep_the_types_in_order_and_the_interval_in_range():
    corners = [Drives(*(n >> bit & 1 for bit in range(4))) for n in range(16)]
    weights = [[drives.weight(kind, corner) for corner in corners] for kind in SignalType]
    assert all(min(a) > max(b) for a, b in pairwise(weights))
    assert all(min(some) < max(some) for some in weights)
    intervals = list(map(drives.interval, corners))
    assert (min(intervals), max(intervals)) == pytest.approx((30, 300))


def test_a_mind_with_too_many_entities_loses_its_oldest_and_nobody_elses(life):
    life.tick(observed(1))
    for n in range(limits.MAX_ENTITIES_OF_A_MIND + 5):
        life.tick(pulse(f"m/{n}", str(n), Kind.OBSERVED, 1, "m"), after=1)
    names = {entity.subject.name for entity in life.state.entities.values()}
    assert len(names) == len(life.state.sources) == limits.MAX_ENTITIES_OF_A_MIND + 1
    assert {"queue", "5"} <= names


def test_a_timer_is_not_late_for_a_clock_that_was_behind_at_the_start(life):
    timer = inbox.reminder("Bread", "person", "ordinary", 6 * HOUR, by_wall=False)
    state = inbox.restarted(inbox.schedule(life.state, timer, Now(0, 1e9)), Now(0, 1e9))
    assert inbox.open_due(state, Now(60, 60)) is state
    assert inbox.unseen(inbox.open_due(state, Now(90, 1e9 + 8 * HOUR)), life.now)


def test_samples_may_come_out_of_order(life):
    life.at = DAY
    life.tick(*(replace(observed(1), at=DAY - hours * HOUR) for hours in (3, 9, 5, 8, 4, 6, 7)))
    assert [urge.wording.what for urge in life.open] == ["queue: percent did not come."]
