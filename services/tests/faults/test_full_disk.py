"""Taking a mind's token or grants away works when nothing can be written."""

import resource

from tests.support.apps import refusal
from tests.support.machine import Memory


def test_removing_rotating_and_narrowing_hold_and_outlast_a_restart(stopped):
    machine, socket = stopped.launch("grants"), stopped.home / "run/grants.sock"
    names = ("gone", "turned", "narrowed")
    gone, turned, narrowed = (Memory(socket, machine.token(name, "remember")) for name in names)
    assert gone.whoami()["grants"] == ["remember"]
    resource.prlimit(machine.daemons["grants"].pid, resource.RLIMIT_FSIZE, (0, 0))
    machine.run("mind", "remove", "gone")
    machine.run("mind", "rotate", "turned")
    machine.set_grants("narrowed")
    assert "Cannot write" in machine.run("status", code=3).stdout
    machine.restart()
    for mind in (gone, turned):
        assert "no known mind" in str(refusal(mind.whoami))
    assert narrowed.whoami()["grants"] == []
