import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.machine import BIN, eventually
from yantrik.cli.connection import SERVICES

ROOT = Path(__file__).parents[3]
KEY = "The spare key is under the blue flowerpot"


@pytest.fixture
def own(stopped):
    yield stopped
    stopped.run("down")


def up(machine):
    return machine.json("up", "--detach")["services"][0]


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_up_starts_once_and_restarts_a_dead_or_frozen_service(own, fault):
    first = up(own)
    own.run("remember", KEY)
    assert up(own) == first | {"started": False}
    os.kill(first["pid"], fault)
    assert up(own)["pid"] != first["pid"]
    assert own.memory.found("key") == [KEY]
    assert own.json("down") == {"stopped": list(reversed(SERVICES))}
    assert own.json("down") == {"stopped": []}


def test_up_in_the_foreground_stops_its_services_on_ctrl_c(own):
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([BIN / "yantrik", "up"], env=own.env, **pipes) as process:
        assert b"Ctrl-C" in process.stderr.readline()
        own.run("status")
        process.send_signal(signal.SIGINT)
        eventually(lambda: process.poll() == 0)
    own.run("status", code=3)


def test_up_says_why_a_service_did_not_start(own):
    own.state.mkdir(parents=True)
    (own.state / "tombstones.log").write_text('{"format": 99}\n')
    said = own.run("up", "--detach", code=1).stderr
    assert "did not start" in said
    assert "tombstones.log was written by a newer" in said
    assert "tombstones.log was written by a newer" in own.run("doctor", code=1).stdout
    assert own.json("down") == {"stopped": []}


def test_the_wheel_works_outside_the_checkout_with_no_torch_and_no_model(tmp_path):
    def run(*command, **options):
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    uv, venv = [BIN / "uv", "--system-certs"], tmp_path / "venv"
    run(*uv, "build", "--wheel", "--no-build-isolation", "-p", sys.executable, "-o", ".", ROOT)
    run(*uv, "venv", "-p", sys.executable, venv)
    # Without the lock file, as pip would: that shows a dependency's bounds to be too loose.
    run(*uv, "pip", "install", "-p", venv, next(tmp_path.glob("*.whl")))
    assert list(venv.glob("lib/*/site-packages/onnxruntime"))
    assert not list(venv.glob("lib/*/site-packages/torch"))

    env = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "YANTRIK_"))}
    env |= {"HOME": str(tmp_path), "YANTRIK_HOME": str(tmp_path / "home")}
    yantrik = venv / "bin/yantrik"
    try:
        run(yantrik, "up", "--detach", env=env)
        run(yantrik, "remember", KEY, env=env)
        answer = run(yantrik, "ask", "where did I hide the extra key?", env=env)
    finally:
        run(yantrik, "down", env=env)
    assert answer.startswith(f"◆ {KEY}")
    assert list(tmp_path.glob(".cache/yantrik/models/*/model.onnx"))
