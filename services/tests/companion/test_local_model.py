"""`yantrik setup local`, with llama.cpp's real server and the smallest real model."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.hub import hub, write_gguf
from tests.support.machine import Memory, eventually
from tests.support.model import Endpoint
from tests.support.tiny_model import tiny_model
from yantrik.llm.local import confine

PROBE = Path(__file__).parents[3] / "image-tests/guest/reach.py"
REPOSITORY, FILE = "maker/tiny-GGUF", "tiny-Q8_0.gguf"


@pytest.fixture
def machine(stopped, tmp_path):
    stopped.env |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), "HF_HOME": str(tmp_path / "hf")}
    stopped.env.pop("HF_TOKEN", None)
    stopped.shell, stopped.settings = (
        Memory(stopped.home / "run/shell.sock"),
        stopped.config / "yantrik.toml",
    )
    return stopped.launch("shell")


@pytest.fixture
def served(machine):
    with hub() as server:
        machine.env["HF_ENDPOINT"] = server.url
        yield server


def saved(machine):
    return tomllib.loads(machine.settings.read_text())["llm"]


def engines(machine):
    """Return the ids of this installation's servers."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(machine.home / "run"):
                found.append(int(process.name))
    return found


def test_a_download_resumes_runs_and_is_removed(machine, served, tmp_path):
    served.files = {FILE: tiny_model().read_bytes(), "tiny-F16.gguf": b"larger"}
    served.breaks_at = 1 << 20
    assert "again to resume" in machine.run("setup", "local", REPOSITORY, code=1).stderr
    assert not machine.settings.exists()

    result = machine.json("setup", "local", REPOSITORY)
    assert served.starts == [0, 1 << 20]
    assert (result["local"], result["sees_memories"], result["small"]) == (True, True, True)
    assert "did not call" not in str(result["notices"])
    assert saved(machine).items() >= {"base_url": "local", "timeout_seconds": 600}.items()

    served.shutdown()
    served.server_close()
    assert "earlier download" in machine.run("setup", "local", REPOSITORY).stderr
    assert "Cannot reach the model hub" in machine.run("setup", "local", code=1).stderr

    assert engines(machine)
    assert machine.json("setup", "local", "--remove") == {"freed_bytes": len(served.files[FILE])}
    assert (engines(machine), list(tmp_path.rglob("*.gguf"))) == ([], [])
    assert saved(machine) == {"base_url": "", "model": ""}


def test_it_loads_on_demand_keeps_no_prompt_and_does_not_outlive_its_use(machine):
    llm = {"base_url": "local", "file": str(tiny_model()), "model": "tiny"}
    settings = "\n".join(["[llm]", *(f"{key} = {json.dumps(value)}" for key, value in llm.items())])
    machine.settings.write_text(settings)
    assert machine.shell.endpoint()["local"]
    assert engines(machine) == []

    word = secrets.token_hex(3)
    assert machine.shell.ask(text=f"Hello, I am {word}.")["text"].strip()
    (machine.home / "control").write_text(word)
    assert machine.files_holding(word) == ["control"]

    [first] = engines(machine)
    os.kill(first, signal.SIGKILL)
    eventually(lambda: not engines(machine))
    machine.settings.write_text(f"{settings}\nidle_minutes = 0.001")
    assert machine.shell.list_models()["models"]
    eventually(lambda: not engines(machine))

    machine.settings.write_text(settings)
    machine.shell.list_models()
    assert engines(machine)
    machine.halt("shell", signal.SIGKILL)
    eventually(lambda: not engines(machine))


def test_a_failure_leaves_the_former_settings(machine, served, tmp_path):
    former = '[llm]\nbase_url = "127.0.0.1:1"\n'
    machine.settings.write_text(former)
    unloadable = write_gguf(tmp_path / "hollow.gguf")
    served.files = {"a-Q4_0.gguf": unloadable.read_bytes(), "a-F32.gguf": b""}
    served.listed = {"a-Q4_0.gguf": {"sha256": "0" * 64}, "a-F32.gguf": {"size": 10**14}}
    for model, words in (
        (unloadable, "could not load the model. It said:"),
        (write_gguf(tmp_path / "huge.gguf", layers=10**8), "of RAM, and this has"),
        ("models/absent.gguf", "There is no file"),
        ("maker/other", "does not give maker/other (HTTP 404)"),
        (REPOSITORY, "does not match its hash"),
        (f"{REPOSITORY}:F32", "of RAM, and this has"),
    ):
        assert words in machine.run("setup", "local", model, code=1).stderr
    assert (machine.settings.read_text(), served.starts, engines(machine)) == (former, [0], [])


def test_another_endpoint_undoes_its_settings_and_keeps_the_persons(machine):
    machine.settings.write_text("[llm]\ntimeout_seconds = 900\n")
    machine.run("setup", "local", tiny_model())
    assert saved(machine)["timeout_seconds"] == 900
    assert saved(machine)["context_characters"] < 6000
    assert "setup local [MODEL]" in machine.run("setup", "--model", "other", code=2).stderr
    with Endpoint() as endpoint:
        machine.run("setup", "--url", endpoint.url)
        other = {"timeout_seconds": 900, "base_url": endpoint.url, "model": "scripted"}
        assert (saved(machine), engines(machine)) == (other, [])

        endpoint.script("Hello", "I have no tools.", "It is 10:47.")
        endpoint.script_json('{"tool": "read_clock", "arguments": {}}')
        assert machine.json("setup", "--url", endpoint.url)["tools"]
        assert saved(machine) == other | {"small": True}


def test_the_sandbox_lets_it_read_the_model_and_do_nothing_else(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("home", "run"):
        Path(name).mkdir()
    model, diary = write_gguf(tmp_path / "home/m.gguf"), tmp_path / "home/diary"
    diary.touch()
    with socket.socket(socket.AF_UNIX) as unix, socket.create_server(("127.0.0.1", 0)) as tcp:
        unix.bind("own.sock")
        unix.listen()
        targets = [model, diary, "../own.sock", tcp.getsockname()[1], os.getpid()]
        command = [os.path.realpath(sys.executable), "-Sc", PROBE.read_text(), *map(str, targets)]
        readable = ["/usr", "/lib", "/etc/ld.so.cache", sys.base_prefix, str(model)]
        job = {"command": command, "readable": readable, "environment": {}}
        Path("run", confine.JOB).write_text(json.dumps(job))
        assert len(subprocess.check_output(command, cwd="run").split()) == 9
        Path("run/kept").unlink()
        assert subprocess.check_output([sys.executable, confine.__file__], cwd="run") == b"model\n"


def test_the_real_server_completes_a_tool_call_that_is_held_to_its_schema(start):
    companion = start(model=False)
    companion.machine.run("setup", "local", str(tiny_model()))
    result = companion.shell.chat(text="make a folder called Receipts")
    assert result["model"]
    assert 1 <= len(companion.shell.why()["tools"]) <= 5
    assert result["tools"][0]["name"] == "os_act"
    assert not any("argument" in tool["error"] for tool in result["tools"])
    assert companion.shell.chat(text="Hello there!")["text"]
