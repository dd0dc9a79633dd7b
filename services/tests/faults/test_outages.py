"""Each service stopped, and each frozen, in turn."""

import signal
from contextlib import contextmanager

import pytest

from tests.faults.effort import times
from tests.support.apps import refusal
from tests.support.machine import eventually, texts
from yantrik.cli.connection import SERVICES


@contextmanager
def stopped_dead(machine, name):
    machine.halt(name, signal.SIGKILL)
    yield
    machine.launch(name)


@contextmanager
def frozen(machine, name):
    machine.daemons[name].send_signal(signal.SIGSTOP)
    yield
    machine.daemons[name].send_signal(signal.SIGCONT)


@pytest.mark.parametrize("outage", times([stopped_dead], [stopped_dead, frozen]))
def test_status_names_it_the_rest_goes_on_and_all_is_there_afterwards(stopped, outage):
    stopped.env["YANTRIK_SURFACE__STALL_SECONDS"] = "2"
    machine, said = stopped.launch(*SERVICES), []
    mind = machine.mind("coder", "recall_ordinary")
    for name in SERVICES:
        with outage(machine, name):
            services = machine.json("status", code=3)["services"]
            assert [one["name"] for one in services if not one["ok"]] == [name], services
            if name != "memory":
                machine.memory.store(text := f"The crate for {name} went to the harbour depot")
                said.append(text)
                assert text in machine.memory.found(text)
                assert "harbour" in machine.run("list").stdout
            if name == "grants":
                assert "GRANT" in str(refusal(mind.list_memories))
            elif name != "memory":
                assert texts(mind.list_memories()["memories"]) == said[::-1]
        eventually(lambda: machine.run("status", code=None).returncode == 0)
    assert texts(mind.list_memories()["memories"]) == said[::-1]


def test_a_model_that_goes_missing_is_named_and_costs_no_memory(stopped, mirrored):
    stopped.env["YANTRIK_MEMORY__EMBEDDER"] = mirrored
    stopped.start().memory.store("The cat is called Miso")
    stopped.stop()
    (models := stopped.home / "state/models").rename(away := stopped.home / "away")
    assert "yantrik models add" in stopped.run("up", "--detach", code=None).stderr
    checks = {check["name"]: check for check in stopped.json("doctor", code=1)["checks"]}
    assert (checks["embedder"]["ok"], checks["memory"]["ok"]) == (False, False)
    away.rename(models)
    assert stopped.start().memory.found("cat") == ["The cat is called Miso"]
