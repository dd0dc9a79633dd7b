"""`yantrik mcp` as a process."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from mcp import types

from tests.support.agents import INITIALIZE, connected, request
from tests.support.hooks import repository, sh
from tests.support.machine import ALL_GRANTS, BIN, texts, unique

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture(scope="module")
def token(served):
    return served.token("on-stdio", *ALL_GRANTS)


@contextmanager
def started(machine, token, version="2025-06-18"):
    env = machine.env | {"YANTRIK_TOKEN": token}
    with subprocess.Popen([BIN / "yantrik", "mcp"], env=env, bufsize=0, **PIPES) as server:
        try:
            opening = INITIALIZE | {"protocolVersion": version}
            assert "result" in ask(server, request("initialize", **opening))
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
        [memory] = agent.result("list_memories", full=True, **where)["memories"]
        assert (
            agent.result("list_memories", project="/else\0where", namespace="situated")["total"]
            == 0
        )
    assert (memory["project"], memory["at"]) == (str(tmp_path), "2026-03-12T09:00:00+09:00")


@pytest.fixture
def folders(tmp_path):
    """Two repositories, one that has opted out, and a plain folder."""
    for name in ("heron/.git", "heron/src", "the tern/.git", "off/.git", "plain"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "off/.yantrik-off").touch()
    return tmp_path


def project_of_a_new_memory(machine, agent, **args):
    stored = agent.result("remember", text=f"The {unique()} tests use unittest", **args)
    return machine.memory.get_memory(id=stored["id"])["project"]


def test_in_a_repository_calls_are_about_it_unless_they_say_otherwise(served, token, folders):
    where, other = {"namespace": unique()}, "Tern is built with Meson"
    served.memory.store(other, project=str(folders / "the tern"), **where)
    with connected(served, token, "stdio", cwd=folders / "heron/src") as agent:
        for args, project in (
            ({}, "heron"),
            ({"kind": "decision", "project": ""}, "heron"),
            ({"project": "../../the tern"}, "the tern"),
            ({"kind": "preference"}, None),
            ({"project": "none"}, None),
            ({"all_projects": True}, None),
        ):
            found = project_of_a_new_memory(served, agent, **args)
            assert found == (project and str(folders / project)), args
        assert agent.result("recall", query="Meson", **where)["hits"] == []
        assert agent.result("list_memories", **where)["total"] == 0
        for everywhere in ({"project": "None"}, {"all_projects": "true"}):
            hits = agent.result("recall", query="Meson", **where, **everywhere)["hits"]
            assert (texts(hits), hits[0]["project"]) == ([other], str(folders / "the tern"))


def test_a_note_holds_everywhere_on_the_main_line_or_on_its_branch(served, token, tmp_path):
    heron = repository(tmp_path / "heron")
    assert sh("git commit -q --allow-empty -m One && git switch -qc auth", heron).returncode == 0
    with connected(served, token, "stdio", cwd=heron) as agent:
        for text, place in {
            "The user prefers tabs over spaces": (None, None),
            "Sam's daughter is called Maya and starts school in September": (None, None),
            "The user table has a deleted_at column": (str(heron), None),
            "We use JWT tokens with a 15 minute expiry for API auth": (str(heron), "auth"),
        }.items():
            stored = agent.result("remember", text=text, namespace=unique())
            found = served.memory.get_memory(id=stored["id"])
            assert (found["project"], found["branch"]) == place, text


@pytest.mark.parametrize("folder", ["off", "plain"])
def test_elsewhere_there_is_no_default_project(served, token, folders, folder):
    where = {"namespace": unique()}
    served.memory.store("Tern is built with Meson", project=str(folders / "the tern"), **where)
    with connected(served, token, "stdio", cwd=folders / folder) as agent:
        assert project_of_a_new_memory(served, agent) is None
        assert agent.result("list_memories", **where)["total"] == 1


@pytest.mark.filterwarnings("ignore:.*[Rr]oots")
def test_the_clients_roots_choose_the_repository(served, token, folders):
    opened = []

    async def roots(context):
        uris = [(folders / name).as_uri() for name in opened]
        return types.ListRootsResult(roots=[types.Root(uri=uri) for uri in uris])

    with connected(served, token, "stdio", "legacy", folders / "heron", roots) as agent:
        for opened[:], project in (
            (["the tern", "plain"], "the tern"),
            (["the tern", "heron/src"], "heron"),
            ([], "heron"),
            (["off"], None),
            (["the tern", "off"], None),
        ):
            assert project_of_a_new_memory(served, agent) == (project and str(folders / project))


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
