"""Repeating reminders: their life in the state, and their actions."""

import json
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from tests.brain.test_memory_link import mind
from tests.support.machine import texts
from yantrik.brain import admission, storage
from yantrik.brain.core import inbox, merge, repeats
from yantrik.brain.core.limits import trimmed
from yantrik.brain.core.records import Now, State, Status
from yantrik.dates import read_when
from yantrik.surface.client import RemoteError

YORK = ZoneInfo("America/New_York")


def at(text):
    wall = datetime.fromisoformat(text if len(text) > 11 else f"2026-{text}").replace(tzinfo=YORK)
    return Now(wall.timestamp(), wall.timestamp())


def having(words, said="03-01 12:00"):
    now = at(said)
    due = read_when(words, datetime.fromtimestamp(now.wall, YORK))
    new = admission.timed(inbox.reminder("Tea", "person", "ordinary", 0, True), due, now)
    return inbox.schedule(State("salt", now.at), new, now)


def only(state):
    [urge] = state.urges.values()
    return urge


def standing(state):
    urge = only(state)
    return urge.status, f"{datetime.fromtimestamp(urge.due, YORK):%m-%d %H:%M%z}", urge.missed


def answered(state):
    return inbox.answer(state, only(state).id, Status.DISMISSED, 0)


@pytest.mark.parametrize(
    ("words", "said", "expected"),
    [
        ("daily at 2:30am", "03-07 12:00", ["03-08 03:30-0400", "03-09 02:30-0400"]),
        ("daily at 1:30am", "10-31 12:00", ["11-01 01:30-0400", "11-02 01:30-0500"]),
        ("every hour", "11-01 00:30", ["11-01 01:30-0400", "11-01 01:30-0500"]),
    ],
)
def test_each_time_comes_once_across_a_clock_change(words, said, expected):
    state = having(words, said)
    for time in expected:
        state = inbox.open_due(state, Now(only(state).due, only(state).due))
        assert standing(state) == ("open", time, 0)
        state = answered(state)


def test_missed_times_are_one_urge_and_a_second_answer_skips_nothing():
    state = inbox.open_due(having("daily at 9"), at("03-12 10:00"))
    assert standing(state) == ("open", "03-12 09:00-0400", 10)
    state = inbox.open_due(inbox.shown(state, state.urges, 0), at("03-13 09:00"))
    assert (standing(state), only(state).shown_at) == (("open", "03-13 09:00-0400", 0), None)
    assert standing(answered(answered(state))) == ("scheduled", "03-14 09:00-0400", 0)


def test_a_snooze_or_an_expiry_does_not_end_the_series():
    state = inbox.open_due(having("Mondays until 10 March"), at("03-02 09:00"))
    state = inbox.snooze(state, only(state).id, at("03-02 11:00").at)
    state = inbox.shown(inbox.open_due(state, at("03-02 11:00")), state.urges, 0)
    assert standing(state) == ("open", "03-02 11:00-0500", 0)
    state = trimmed(state, at("03-03 09:00").at)
    assert standing(state) == ("scheduled", "03-09 09:00-0400", 0)
    assert not only(answered(inbox.open_due(state, at("03-09 09:00")))).pending


@pytest.mark.parametrize("words", ["daily at 9", "daily at 9 for 5 days", "every minute"])
@pytest.mark.parametrize("meanwhile", [answered, lambda state: state])
def test_a_clock_set_far_ahead_and_back_loses_nothing(words, meanwhile):
    before = having(words)
    ahead = inbox.open_due(before, at("2090-01-01 12:00"))
    assert (only(ahead).status, only(ahead).missed > 3) == ("open", True)
    assert inbox.close_premature(meanwhile(ahead), at("03-01 12:00")).urges == before.urges


def test_a_skip_outlasts_the_file_and_a_restore():
    state, now = having("daily at 9"), at("03-01 12:00")
    state = inbox.put(state, [repeats.skipped(only(state), now)], now)
    content = storage.encode(storage.Saved(storage.FORMAT, now, storage.Screening(), state))
    assert json.loads(content)["format"] > 1  # so a release without repeats refuses it
    saved = storage.parse(content, "")
    restored = merge.merged(saved.state, saved.now, replace(state, urges={}), at("03-04 10:00"))
    assert standing(restored) == ("open", "03-04 09:00-0500", 1)
    assert restored.urges.keys() == state.urges.keys()


def test_a_series_is_set_skipped_edited_and_ended_by_command(alone):
    def remind(*words):
        return alone.json("remind", *words, TZ="EST5EDT,M3.2.0,M11.1.0")

    assert remind("4 July at 9am", "wave")["next"][0].endswith("07-04T09:00:00-04:00")
    first = remind(*["every", "Monday", "at", "9", "to", "send", "the", "report"])
    assert (first["text"], first["repeats"]) == ("send the report", "every Monday at 09:00")
    assert (first["rule"], first["due"]) == ("FREQ=WEEKLY;BYDAY=MO", first["next"][0])
    assert remind("--skip", first["id"])["next"][:2] == first["next"][1:]
    edited = remind("--edit", first["id"], "--at", "8am", "file it")
    assert (edited["id"], edited["text"]) == (first["id"], "file it")
    assert edited["due"] == first["next"][1].replace("T09", "T08")
    remind("--cancel", first["id"])
    assert texts(remind()["reminders"]) == ["wave"]


def test_an_import_duplicates_nothing_and_brings_back_nothing_forgotten(linked):
    brain, file = linked.brain, linked.config / "out.ics"
    kept = brain.set_reminder(text="Water the ferns", at="every other Tuesday")
    brain.set_reminder(text="Ring Okonkwo", at="weekdays at 7:30")
    brain.set_reminder(text="Stretch", at="in 5 hours")
    assert linked.json("remind", "--export", file)["reminders"] == 3
    assert linked.json("remind", "--import", file)["unchanged"] == 3
    brain.cancel_reminder(id=kept["id"])
    linked.memory.forget_topic(topic="Okonkwo", confirm=True)
    file.write_text(file.read_text(), encoding="utf-16")
    result = linked.json("remind", "--import", file)
    assert (result["added"], result["unchanged"], sum(result["left_out"].values())) == (1, 1, 1)
    listed = {each["text"]: (each["id"], each["next"]) for each in brain.reminders()["reminders"]}
    assert listed.keys() == {"Water the ferns", "Stretch"}
    assert listed["Water the ferns"] == (kept["id"], kept["next"])


def test_a_mind_has_only_its_own_reminders_and_may_not_nag(linked):
    coder = mind(linked, "coder", "remember", "recall_ordinary")
    persons = linked.brain.set_reminder(text="Water the ferns", at="every 5 minutes")
    own = coder.set_reminder(text="Check the build", at="every hour")
    exported = coder.export_reminders()["calendar"]
    assert ("Check the build" in exported, "ferns" in exported) == (True, False)
    for refused, cause in (
        (lambda: coder.set_reminder(text="Look", at="every 5 minutes"), "once an hour"),
        (lambda: coder.edit_reminder(id=own["id"], at="every 5 minutes"), "once an hour"),
        (lambda: coder.edit_reminder(id=persons["id"], text="Mine"), "No .*reminder"),
        (lambda: coder.skip_reminder(id=persons["id"]), "No .*reminder"),
    ):
        with pytest.raises(RemoteError, match=cause):
            refused()
    stolen = exported.replace(own["id"], persons["id"]).replace("the build", "the tests")
    assert coder.import_reminders(calendar=stolen)["added"] == 1
    assert "Water the ferns" in texts(linked.brain.reminders()["reminders"])
    assert coder.import_reminders(calendar=exported.replace("HOURLY", "MINUTELY"))["left_out"]
