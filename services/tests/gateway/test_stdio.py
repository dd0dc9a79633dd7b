"""`yantrik mcp` as a process."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.agents import INITIALIZE, connected, request
from tests.support.machine import ALL_GRANTS, BIN

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture(scope="module")
def token(served):
    return served.token("on-stdio", *ALL_GRANTS)


@contextmanager
def started(machine, token):
    env = machine.env | {"YANTRIK_TOKEN": token}
    with subprocess.Popen([BIN / "yantrik", "mcp"], env=env, bufsize=0, **PIPES) as server:
        try:
            assert "result" in ask(server, request("initialize", **INITIALIZE))
            tell(server, {"jsonrpc": "2.0", "method": "notifications/initialized"})
            yield server
        finally:
            server.kill()


def tell(server, message):
    server.stdin.write(json.dumps(message).encode() + b"\n")


def ask(server, message):
    tell(server, message)
    return json.loads(server.stdout.readline())


@pytest.mark.parametrize("env", [{}, {"YANTRIK_TOKEN": ""}, {"YANTRIK_TOKEN": " \n"}])
def test_without_a_token_it_does_not_become_the_person(served, env):
    done = served.run("mcp", code=5, stdin=json.dumps(request("tools/list")), **env)
    assert "yantrik mind add" in done.stderr
    assert done.stdout == ""


def test_a_wrong_token_gets_nothing(served):
    with connected(served, "not-a-token", "stdio") as agent:
        assert agent.error("list_memories").startswith("GRANT:")


def test_it_loads_no_model_and_no_database(served, token):
    with started(served, token) as server:
        reply = ask(server, request("tools/call", name="recall", arguments={"query": "key"}))
        assert "hits" in reply["result"]["structuredContent"]
        loaded = Path(f"/proc/{server.pid}/maps").read_text()
    by_memory = Path(f"/proc/{served.daemons['memory'].pid}/maps").read_text()
    for library in ("numpy", "duckdb", "onnxruntime", "tokenizers"):
        assert library in by_memory
        assert library not in loaded


def test_calls_are_read_in_the_agents_folder_and_time_zone(served, token, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "src").mkdir()
    with connected(served, token, "stdio", cwd=tmp_path / "src", TZ="Asia/Tokyo") as agent:
        where = {"project": ".", "namespace": "situated"}
        agent.result("remember", text="Heron builds with Meson", at="2026-03-12T09:00", **where)
        [memory] = agent.result("list_memories", **where)["memories"]
        assert (
            agent.result("list_memories", project="/else\0where", namespace="situated")["total"]
            == 0
        )
    assert (memory["project"], memory["at"]) == (str(tmp_path), "2026-03-12T09:00:00+09:00")


def test_a_line_that_is_not_mcp_does_not_end_it(served, token):
    with started(served, token) as server:
        server.stdin.write(b"\xff{not json\n")
        tell(server, request("ping") | {"id": 9})
        replies = map(json.loads, server.stdout)
        assert next(reply for reply in replies if reply.get("id") == 9)["result"] == {}


def test_it_exits_when_its_client_is_killed_even_in_the_middle_of_a_call(served, token):
    memory = served.daemons["memory"]
    with started(served, token) as server:
        memory.send_signal(signal.SIGSTOP)
        try:
            tell(server, request("tools/call", name="recall", arguments={"query": "key"}))
            assert ask(server, request("ping") | {"id": 2})["id"] == 2
            # The pipes pass to a client that can be killed.
            waits = [sys.executable, "-c", "import signal; signal.pause()"]
            with subprocess.Popen(waits, stdin=server.stdout, stdout=server.stdin) as client:
                server.stdin.close()
                server.stdout.close()
                alive = server.poll() is None
                client.kill()
            assert alive
            assert server.wait(30) == 0
        finally:
            memory.send_signal(signal.SIGCONT)
        assert b"Traceback" not in server.stderr.read()


def test_ctrl_c_ends_it_at_once(served, token):
    with started(served, token) as server:
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == -signal.SIGINT
        assert server.stderr.read() == b""
