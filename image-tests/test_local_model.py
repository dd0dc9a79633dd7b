"""`yantrik setup local`, with the package's engine and the smallest real model."""

import json
import os
import shlex
from pathlib import Path

import pytest

import vm
from machine import Container
from machine.base import PERSON
from steps import PROMPT, user_systemctl

UNIT = "yantrik-llm.service"
MODEL = "/home/yantrik/tiny.gguf"
FOLDER = "/run/user/$(id -u yantrik)/yantrik-llm"
LISTEN = (
    "import socket, time; unix = socket.socket(socket.AF_UNIX); unix.bind('own.sock'); "
    "unix.listen(); tcp = socket.create_server(('127.0.0.1', 18080)); print(flush=True); "
    "time.sleep(600)"
)


@pytest.fixture(scope="module")
def machine(image_root, worker_id):
    logs, binds = (
        vm.BUILD / f"test-results/llm-{worker_id}",
        {"/mnt/tiny": os.environ["TINY_MODEL"]},
    )
    with Container(image_root, logs, binds) as booted:
        booted.wait_for_console(PROMPT)
        booted.succeed(f"install -o {PERSON} -m 600 /mnt/tiny {MODEL}")
        yield booted


def of_unit(machine, name):
    return machine.succeed(user_systemctl(f"show --value --property={name} {UNIT}"), PERSON)


def test_it_loads_on_demand_answers_in_private_and_unloads(machine):
    assert machine.yantrik("setup", "local", MODEL)["local"]
    assert machine.succeed("yos act shell unload_model", PERSON)
    assert of_unit(machine, "ActiveState") == "inactive"

    question = "Hello, I am Quillfeather."
    asked = f"yos act shell ask text={shlex.quote(question)} --json"
    assert json.loads(machine.succeed(asked, PERSON))["text"].strip()
    pid = of_unit(machine, "MainPID")
    assert MODEL in machine.succeed(f"cat /proc/{pid}/maps")
    assert "Seccomp:\t2" in machine.succeed(f"cat /proc/{pid}/status")
    assert f"pid={pid}," in machine.succeed("ss -lpx")
    assert f"pid={pid}," not in machine.succeed("ss -aptu")
    health = f"curl -sSf --unix-socket {FOLDER}/server.sock http://localhost/health"
    machine.succeed(health, PERSON)
    machine.fail(health, "daemon")

    machine.succeed("echo 'idle_minutes = 0.02' >>~/.config/yantrik/yantrik.toml", PERSON)
    machine.succeed("yos act shell list_models", PERSON)
    machine.wait_until(lambda: of_unit(machine, "ActiveState") == "inactive", "the unload")
    machine.succeed(f"test ! -e /proc/{pid}")
    journal = machine.succeed("journalctl --all")
    assert (UNIT in journal, "Quillfeather" in journal) == (True, False)


def test_the_unit_can_read_the_model_and_do_nothing_else(machine):
    """Give the unit a probe in place of the server."""
    machine.succeed("yos act shell unload_model; echo dear diary >diary", PERSON)
    listener = f"python3 -c {shlex.quote(LISTEN)} >ready 2>&1 & echo $!"
    pid = machine.succeed(f"{listener}; until [ -s ready ]; do sleep 0.1; done", PERSON)
    probe = Path(__file__).with_name("guest").joinpath("reach.py").read_text()
    targets = [MODEL, "/home/yantrik/diary", "/home/yantrik/own.sock", "18080", pid]
    command = ["/usr/bin/python3", "-Sc", probe, *targets]
    assert len(machine.succeed(shlex.join(command), PERSON).split()) == 9

    job = json.dumps({"command": command, "readable": ["/usr", MODEL], "environment": {}})
    machine.succeed(f"mkdir {FOLDER}; echo {shlex.quote(job)} >{FOLDER}/job.json", PERSON)
    machine.succeed(user_systemctl(f"start {UNIT}"), PERSON)
    machine.wait_until(lambda: of_unit(machine, "ActiveState") == "inactive", "the probe's end")
    assert machine.succeed(f"cat {FOLDER}/output; rm -r {FOLDER}; kill {pid}") == "model"
