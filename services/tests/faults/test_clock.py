"""One start with the clock in the wrong year."""

import time

import pytest

from tests.support.machine import eventually, texts
from yantrik.host import steadyclock
from yantrik.host.steadyclock import SteadyClock

DAY = 86400
SHIFT = "import time\ntime.time = lambda real=time.time: real() + {}\n"


def restart_at(machine, days):
    (folder := machine.home / f"clock{days}").mkdir(exist_ok=True)
    (folder / "sitecustomize.py").write_text(SHIFT.format(days * DAY))
    machine.env["PYTHONPATH"] = str(folder)
    machine.restart()


def run_command(machine, text, days=0):
    event = {"key": text, "kind": "command", "text": text, "at": time.time() + days * DAY}
    machine.memory.capture(events=[event | {"project": "/nest"}])


def names(machine):
    return [backup["name"] for backup in machine.memory.list_backups()["backups"]]


@pytest.mark.parametrize("days", [365, -365])
def test_backups_activity_and_reminders_are_unharmed(stopped, days):
    stopped.env["YANTRIK_MEMORY__BACKUPS_KEPT"] = "2"
    machine, memory = stopped.launch("memory", "brain"), stopped.memory
    memory.store("The spare key is in the shed")
    run_command(machine, "make nest")
    for text, at in (("Feed the hens", "in 3 days"), ("Ring the vet", "in 2 weeks at 9am")):
        machine.brain.set_reminder(text=text, at=at)
    machine.brain.observe(source="garden", entity="pond", metric="depth", value=3)
    machine.run("brain", "mute", "garden", "in 1 week")

    restart_at(machine, days)
    [wrong] = eventually(lambda: names(machine))
    if days > 0:
        run_command(machine, "make egg", days)
        assert len(machine.brain.urges()["urges"]) == 2

    restart_at(machine, 1.5)
    memory.store("The boiler is serviced in May")
    right = eventually(lambda: names(machine)[0] != wrong and names(machine)[0])
    assert names(machine) == [right, wrong]
    latest = memory.backup(scheduled=True)["name"]
    assert names(machine) == [latest, right]
    assert memory.restore(name="latest")["restored"] == latest
    events = memory.activity()["events"]
    assert "make nest" in texts(events)
    assert max(event["at"] for event in events) < time.strftime(
        "%F", time.gmtime(time.time() + 3 * DAY)
    )
    assert machine.brain.urges()["urges"] == []
    assert "muted" in machine.run("brain", "status").stdout
    assert len(machine.brain.reminders()["reminders"]) == 2


def test_a_jump_is_believed_once_the_service_has_run_with_it_for_days(tmp_path, monkeypatch):
    running = [0]
    monkeypatch.setattr(steadyclock, "since_boot", lambda: running[0])
    last_run, lags = time.time() - 60 * DAY, []
    for _ in range(4):
        clock = SteadyClock(tmp_path / "clock.json", last_run)
        lags.append(round((time.time() - clock.now()) / DAY))
        running[0] += DAY
        clock.save()
    assert lags == [60, 59, 58, 0]
