"""yantrik brain, yantrik remind, and the shell's hook."""

import os
import subprocess
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.support.brain import fill, spike
from tests.support.machine import BIN, texts

AUCKLAND = "Pacific/Auckland"


@pytest.mark.parametrize(
    "words",
    [
        ["me", "to", "send", "the", "report", "Friday", "9am"],
        ["Friday 9am", "send the report"],
        ["send the report", "Friday 9am"],
        ["send the report on Friday", "at 9am"],
        ["send the report", "--at", "FRIDAY 9:00"],
    ],
)
def test_friday_9am_is_read_in_the_persons_zone(alone, words):
    reminder = alone.json("remind", *words, TZ=AUCKLAND)
    due = datetime.fromisoformat(reminder["due"]).astimezone(ZoneInfo(AUCKLAND))
    assert (reminder["text"], f"{due:%a %H:%M}") == ("send the report", "Fri 09:00")
    assert timedelta() < due - datetime.now(due.tzinfo) <= timedelta(days=7, hours=1)


def test_a_reminder_is_set_listed_and_cancelled(alone):
    assert "No reminder is set" in alone.run("remind").stdout
    reminder = alone.json("remind", "stretch \x1b[2Jin 20 minutes")
    due, set_at = (datetime.fromisoformat(reminder[key]) for key in ("due", "at"))
    assert (due - set_at).total_seconds() == pytest.approx(1200, abs=5)
    assert alone.run("remind").stdout.splitlines()[1].endswith("person  stretch")
    alone.run("remind", "--cancel", reminder["id"][:6])
    assert alone.json("remind")["reminders"] == []
    assert "Say when" in alone.run("remind", "stretch", code=2).stderr
    assert '"after work"' in alone.run("remind", "stretch after work", code=2).stderr
    assert alone.json("remind")["reminders"] == []


def test_the_inbox_is_read_explained_and_answered(alone):
    assert "Nothing is open" in alone.run("brain", "accept", code=4).stderr
    [urge] = spike(alone.brain, entity="queue")
    assert alone.json("brain")["urges"] == [urge]
    shown = alone.run("brain", TERM="xterm").stdout
    assert "queue: depth is 500." in shown
    assert "usefulness_pressure  0.00  ▁" in shown
    # Into a pipe, the inbox has shown the person nothing.
    assert ["queue" in alone.run("brain", "prompt").stdout for _ in range(2)] == [True, False]
    why = alone.run("brain", "why").stdout
    assert all(part in why for part in ("prediction error", "Threshold", "usually 50"))

    fill(alone.brain, 91)
    assert "2 are open" in alone.run("brain", "dismiss", code=2).stderr
    assert "comes back at" in alone.run("brain", "snooze", urge["id"][:6], "tomorrow").stdout
    assert alone.json("brain", "accept")["threshold"] < 0.35
    assert texts(alone.json("brain", "inbox")["urges"]) == []
    assert "snoozed" in alone.run("brain", "inbox", "--all").stdout


def test_clearing_the_inbox_counts_as_one_dismissal_of_each_source(alone):
    for _ in range(5):
        spike(alone.brain)
    alone.run("brain", "dismiss", "--all")
    assert alone.brain.urges()["urges"] == []
    for _ in range(4):
        alone.run("brain", "dismiss", spike(alone.brain)[0]["id"])
    assert "Silent: app" in alone.run("brain").stdout


def test_quiet_hours_mutes_and_observations_show_in_the_listings(alone):
    assert "off" in alone.run("brain", "quiet").stdout
    alone.run("brain", "quiet", "10pm to 7:30am", TZ=AUCKLAND)
    alone.run("brain", "observe", "freezer", "shelf", "celsius", "-18")
    alone.run("brain", "mute", "freezer", "2h")
    status = alone.run("brain", "status").stdout
    assert f"22:00 to 07:30 ({AUCKLAND})" in status
    assert "muted until" in status
    assert "-18" in alone.run("brain", "entities").stdout


def test_the_hook_shows_a_notice_once_keeps_the_exit_status_and_spares_an_agent(alone):
    def prompts(**env):
        script = 'eval "$(yantrik brain hook)"; for _ in 1 2; do (exit 7); $PROMPT_COMMAND; done'
        env = alone.env | {"PATH": f"{BIN}:{os.environ['PATH']}"} | env
        done = subprocess.run(["bash", "-c", script], env=env, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (7, "")
        return done.stdout

    assert prompts() == ""
    fill(alone.brain, 91)
    assert prompts(YANTRIK_TOKEN="x") == ""
    assert prompts().count("/data is 91% full.") == 1
