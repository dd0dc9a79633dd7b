"""The brain through its socket."""

import json
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.brain import delivered, fill, source, spike
from tests.support.machine import eventually, texts
from yantrik.surface.client import RemoteError

# The real daemon, with a wall clock that is off by what a file says.
SETTABLE_CLOCK = """
import pathlib, sys, time
offset, real = pathlib.Path(sys.argv.pop()), time.time
time.time = lambda: real() + float(offset.read_text())
import yantrik.brain.__main__
"""
YEAR = 365 * 86400


def ahead(**delta):
    return (datetime.now(UTC) + timedelta(**delta)).isoformat()


def doorbell(machine):
    return (machine.home / "run/brain/doorbell").read_text().split()[0]


def test_a_disk_at_91_92_91_and_99_is_two_notices_and_the_back_off_survives_a_kill(alone):
    brain = alone.brain
    [first] = fill(brain, 91)["urges"]
    assert all(first[part] for part in ("text", "why", "todo"))
    assert [fill(brain, n)["urges"] for n in (92, 91)] == [[first]] * 2
    before = brain.brain_status()["threshold"]
    raised = brain.feedback(id=first["id"], outcome="dismissed")["threshold"]
    assert raised > before

    alone.restart(signal.SIGKILL)
    assert brain.brain_status()["threshold"] == pytest.approx(raised, abs=1e-3)
    assert fill(brain, 92)["urges"] == brain.tick()["urges"] == []
    [second] = fill(brain, 99)["urges"]
    assert (second["text"], second["critical"]) == ("/data is 99% full.", True)


def test_after_twenty_ignored_notices_a_reminder_is_delivered_once(alone):
    brain = alone.brain
    for n in range(20):
        brain.feedback(id=spike(brain, f"source{n}")[0]["id"], outcome="ignored")
    assert brain.brain_status()["drives"]["usefulness_pressure"] > 0.5
    brain.set_reminder(text="Call the plumber", at=ahead(seconds=1))
    eventually(lambda: doorbell(alone) == "urgent")  # with no call and no tick
    assert texts(delivered(brain)) == ["Call the plumber"]
    alone.restart(signal.SIGKILL)
    brain.tick()
    assert delivered(brain) == []
    assert texts(brain.urges()["urges"]) == ["Call the plumber"]


def test_a_reminder_that_fell_due_while_it_was_down_arrives_and_a_later_one_waits(alone):
    brain = alone.brain
    for _ in range(2):  # a retry
        brain.set_reminder(text="Later", at="2099-01-01T09:00:00Z")
    brain.set_reminder(text="Meanwhile", at="in 1 second")
    alone.stop(signal.SIGKILL)
    time.sleep(1)
    alone.launch("brain")
    assert texts(delivered(brain)) == ["Meanwhile"]
    assert texts(brain.reminders()["reminders"]) == ["Meanwhile", "Later"]


def test_a_reminder_that_was_taken_and_never_shown_comes_again(alone):
    brain = alone.brain
    brain.set_reminder(text="Call the plumber", at="now")
    assert texts(brain.deliver()["urges"]) == ["Call the plumber"]
    assert delivered(brain) == []  # so that two terminals do not both show it
    assert texts(eventually(lambda: delivered(brain))) == ["Call the plumber"]
    assert doorbell(alone) == "none"


def test_a_silent_source_stays_so_after_a_restart_until_it_is_unmuted(alone):
    brain = alone.brain
    for count in range(1, 6):
        [urge] = spike(brain)
        answers = [brain.feedback(id=urge["id"][:4], outcome="Dismissed") for _ in range(2)]
        assert [answer["silent"] for answer in answers] == [count == 5] * 2
    alone.restart()
    assert spike(brain) == []
    assert source(brain, "app")["silent"]
    brain.unmute(source="app")
    assert spike(brain)


def test_muting_and_snoozing_hold_notices_back(alone):
    brain = alone.brain
    [urge] = spike(brain)
    brain.snooze(until="2h")
    assert (doorbell(alone), delivered(brain)) == ("none", [])
    brain.snooze(until="off")
    assert (doorbell(alone), delivered(brain)) == ("new", [urge])
    assert doorbell(alone) == "waiting"

    brain.snooze(id=urge["id"], until="in 2 seconds")
    assert brain.urges()["urges"] == []
    assert eventually(lambda: delivered(brain))[0]["id"] == urge["id"]

    brain.mute(source="APP")
    assert brain.urges()["urges"] == spike(brain) == []
    assert spike(brain, "other")


def test_a_history_that_is_fed_in_late_teaches_a_rhythm(alone):
    for hours in range(12, 3, -1):
        args = {"source": "backups", "entity": "nas", "metric": "run", "at": ahead(hours=-hours)}
        assert alone.brain.observe(value=1, **args)["urges"] == []
    [urge] = alone.brain.tick()["urges"]
    assert urge["why"] == "It comes about every 60 minutes, and last came 4 hours ago."


def test_setting_the_clock_neither_repeats_nor_loses_anything(stopped):
    def set_clock(seconds):
        (draft := stopped.home / "draft").write_text(str(seconds))
        draft.replace(stopped.home / "offset")

    set_clock(0)
    command = [sys.executable, "-c", SETTABLE_CLOCK, stopped.home / "offset"]
    stopped.daemons["brain"] = subprocess.Popen(command, env=stopped.env)
    brain = stopped.wait_for("brain").brain
    raised = brain.feedback(id=spike(brain)[0]["id"], outcome="dismissed")["threshold"]
    for hours in range(8):
        brain.observe(source="cron", entity="nas", metric="run", value=1, at=ahead(hours=-hours))
    brain.set_reminder(text="By the calendar", at=ahead(days=2))
    brain.set_reminder(text="By the egg timer", at="in 20 minutes")

    for offset, due in ((-YEAR, []), (YEAR, ["By the calendar"]), (0, []), (YEAR, [])):
        set_clock(offset)
        brain.tick()
        assert texts(delivered(brain)) == due
        assert brain.brain_status()["threshold"] == pytest.approx(raised, abs=1e-3)

    stopped.restart()  # and with that, a year back again
    assert spike(brain)
    assert "By the egg timer" in texts(brain.reminders()["reminders"])


@pytest.mark.parametrize(
    ("action", "args", "says"),
    [
        ("observe", {"value": "7"}, "'value'"),
        ("observe", {"value": 1e300}, "'value'"),
        ("observe", {"entity": " \x1b[2J"}, "'entity' is empty"),
        ("observe", {"entity": "x" * 257}, "256"),
        ("observe", {"at": "2099-01-01"}, "in the future"),
        ("observe", {"at": "whenever"}, "Cannot read"),
        ("observe", {"source": "disk", "metric": "percent", "value": 250}, "0 to 100"),
        ("set_reminder", {"text": "x", "at": "whenever"}, "'at'"),
        ("set_reminder", {"text": " ", "at": "tomorrow"}, "empty"),
        ("set_reminder", {"text": "x" * 1001, "at": "tomorrow"}, "1000"),
        ("feedback", {"id": "abcd", "outcome": "accepted"}, "No notice"),
        ("feedback", {"id": "abcd", "outcome": "liked"}, "'accepted'"),
        ("snooze", {"until": "2020-01-01"}, "has passed"),
        ("mute", {"source": "dsik"}, "Did you mean 'disk'"),
        ("quiet_hours", {"hours": "9-5"}, "9am-5pm"),
        ("quiet_hours", {"hours": "25:00-07:00"}, "22:00-07:00"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(alone, action, args, says):
    usual = {"source": "s", "entity": "e", "metric": "m", "value": 1} if action == "observe" else {}
    with pytest.raises(RemoteError, match=says):
        getattr(alone.brain, action)(**usual | args)


def test_a_damaged_file_is_set_aside_and_a_newer_one_is_refused_untouched(alone):
    file = alone.home / "state/brain/state.json"
    alone.brain.set_reminder(text="Call the plumber", at="tomorrow")
    alone.stop()
    whole = file.read_text()
    file.write_text(
        newer := json.dumps(json.loads(whole) | {"format": json.loads(whole)["format"] + 1})
    )
    assert "newer Yantrik" in alone.run(program="yantrik-brain", code=1).stderr
    assert file.read_text() == newer

    file.write_text(whole[:-9])
    alone.launch("brain")
    assert "damaged" in alone.run("status", code=3).stdout
    assert [path.read_text() for path in file.parent.glob("set-aside/*")] == [whole[:-9]]


def test_a_save_that_a_kill_cut_short_leaves_the_state_whole(alone):
    file = alone.home / "state/brain/state.json"
    alone.brain.set_reminder(text="Call the plumber", at="tomorrow")
    alone.stop(signal.SIGKILL)
    for leftover in file.parent.glob("state.[nr]*"):
        leftover.unlink()
    file.with_suffix(".retired").hardlink_to(file)
    file.with_suffix(".new").write_text("{")
    assert texts(alone.launch("brain").brain.reminders()["reminders"]) == ["Call the plumber"]


def test_status_shows_a_source_that_is_off_or_failing(alone):
    for _ in range(2):  # the first try may only find it starting
        alone.brain.tick()
    assert source(alone.brain, "disk")["state"] == "off"
    assert source(alone.brain, "memory")["state"] == "failing"
    assert "The memory service is not running" in alone.run("brain", "status").stdout
