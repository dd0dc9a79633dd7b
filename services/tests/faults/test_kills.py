"""SIGKILL at random moments, under eight writers, with purges and embedding again going on."""

import random
import signal
import subprocess
import sys
import time

from tests.faults.crowd import Crowd
from tests.faults.effort import SEED, times
from tests.support.machine import eventually
from yantrik.host.settings import DEFAULT_EMBEDDER

KILLS = times(4, 200)
CHECK_EVERY = times(4, 10)


def spawn(machine, module):
    with machine.log.open("ab") as log:
        command = [sys.executable, "-m", f"yantrik.{module}"]
        return subprocess.Popen(command, env=machine.env, stdout=log, stderr=log)


def kill_once(machine, crowd, chance, purger):
    """The memory service always dies: as it works, or now and then as it starts."""
    began = crowd.calls.total()
    machine.daemons["memory"] = spawn(machine, "memory")
    if chance.random() < 0.9:
        machine.wait_for("memory")
        eventually(lambda: crowd.calls.total() > began)
    if purger.poll() is not None and chance.random() < 0.5:
        purger = spawn(machine, "vault.purge")
    time.sleep(chance.uniform(0, 1.5))
    if chance.random() < 0.2:
        purger.kill()
    machine.halt("memory", signal.SIGKILL)
    if chance.random() < 0.1:
        machine.halt("grants", signal.SIGKILL)
        machine.launch("grants")
    return purger


def test_nothing_acknowledged_is_lost_and_nothing_forgotten_returns(
    stopped, mirrored, record_property
):
    machine, chance = stopped.start(minds=True), random.Random(SEED)
    crowd, purger, embedders = (
        Crowd(machine),
        spawn(machine, "vault.purge"),
        [mirrored, DEFAULT_EMBEDDER],
    )
    for _ in range(KILLS // CHECK_EVERY):
        machine.halt("memory")
        with crowd.writing():
            for number in range(CHECK_EVERY):
                if number % 3 == 1:
                    machine.env["YANTRIK_MEMORY__EMBEDDER"] = embedders[0]
                    embedders.reverse()
                purger = kill_once(machine, crowd, chance, purger)
        machine.launch("memory")
        crowd.check()
        assert machine.memory.damage() == {"loss": None, "repairs": [], "set_aside": []}
        machine.memory.backup()

    purger.wait(120)
    assert machine.json("purge")["ok"]
    crowd.check_bytes()
    assert crowd.calls["forget"] > 0
    assert "embedding again" in machine.log.read_text()
    assert "A request failed" not in machine.log.read_text()
    record_property("acknowledged", dict(crowd.calls))
    record_property("purges", len(machine.json("purge", "--receipts")["receipts"]))
