import json
import os
import socket
from contextlib import ExitStack

import pytest

from tests.support.machine import Machine, Memory, eventually
from yantrik import __version__
from yantrik.surface.client import Client, RemoteError
from yantrik.surface.server import MAX_CONNECTIONS_PER_UID

PING = b'{"jsonrpc": "2.0", "id": 7, "method": "rpc.ping"}\n'


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    # Deeper than a socket address may be long.
    machine = Machine(tmp_path_factory.mktemp("wire") / ("deep" * 30))
    machine.env["YANTRIK_SURFACE__STALL_SECONDS"] = "2"
    yield machine.start()
    machine.stop()


def act(**params):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": "app.act", "params": params}).encode()


def test_ping_names_the_service_its_version_and_its_pid(served):
    with Client(served.socket) as client:
        assert client.call("rpc.ping") == {
            "service": "memory",
            "version": __version__,
            "pid": served.daemon.pid,
        }


def test_describe_declares_every_action_with_a_grade_and_a_schema(served):
    with Client(served.socket) as client:
        found = client.call("app.describe")
    actions = {action["name"]: action for action in found["actions"]}
    assert (found["protocol"], found["app"]) == (1, "memory")
    assert actions["remember"]["parameters"]["required"] == ["text"]
    assert actions["recall"]["permission"] == "safe"
    assert all(action["description"] for action in actions.values())


def test_describe_adds_a_result_schema_only_on_request(served):
    with Client(served.socket) as client:
        usual = client.call("app.describe")["actions"]
        asked = client.call("app.describe", results=["recall"])["actions"]
    assert not [action for action in usual if "result" in action]
    [recall] = [action for action in asked if "result" in action]
    assert (recall["name"], recall["result"]["type"]) == ("recall", "object")


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        (b"{not json", -32700, "not valid JSON"),
        (b"\xff\xfe\x00", -32700, "UTF-8"),
        (b"[" * 200_000, -32700, "nested too deeply"),
        (b'{"id": 1, "id": 2}', -32700, "repeats a key"),
        (b'{"id": NaN}', -32700, "not a number"),
        (b"[1, 2]", -32600, "not a batch"),
        (b'{"id": {}}', -32600, '"id" must be'),
        (b'{"id": 1, "method": "rpc.ping"}', -32600, '"jsonrpc": "2.0"'),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "rpc.pong"}', -32601, "'rpc.ping'"),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "app.act", "params": 3}', -32602, "an object"),
        (act(action="remembr"), -32602, "Did you mean 'remember'"),
        (act(action="remember", args={}), -32602, "'text' is missing"),
        (act(action="remember", args={"text": 5}), -32602, "valid string"),
        (act(action="remember", args={"text": "a", "writer": "x"}), -32602, "Unknown argument"),
        (act(action="recall", args={"query": "a", "top_k": 0}), -32602, "'top_k'"),
        (act(action="recall", args={"query": "a", "since": "soonish"}), -32602, "'since'"),
        (act(action="recall", args={"query": "a", "zone": "Mars/Base"}), -32602, "time zone"),
        (act(action="memory_stats", agent_token="made-up"), -32602, "GRANT:"),
        (act(action="memory_stats", agent_token=""), -32602, "GRANT:"),
        (b"x" * ((1 << 20) + 1), -32600, "larger than 1 MiB"),
        (b"x" * (5 << 20), -32600, "larger than 1 MiB"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_request_is_refused_clearly_and_the_connection_goes_on(served, line, code, words):
    with served.connect() as connection, connection.makefile("rb") as replies:
        connection.sendall(line + b"\n" + PING)
        error = json.loads(replies.readline())["error"]
        assert error["code"] == code
        assert words in error["message"]
        assert json.loads(replies.readline())["id"] == 7


def test_a_notification_gets_no_reply_and_crlf_is_accepted(served):
    with served.connect() as connection, connection.makefile("rb") as replies:
        connection.sendall(b'{"jsonrpc": "2.0", "method": "rpc.ping"}\r\n\r\n' + PING.strip())
        connection.shutdown(socket.SHUT_WR)
        assert [json.loads(line)["id"] for line in replies] == [7]


def test_a_stalled_client_is_told_so_while_others_are_served(served):
    with served.connect() as stalled, stalled.makefile("rb") as replies:
        stalled.sendall(b'{"jsonrpc": "2.0", ')
        assert "active" in served.memory.memory_stats()
        assert "No newline came within 2 s" in json.loads(replies.readline())["error"]["message"]
        assert replies.readline() == b""


def test_a_client_that_never_reads_holds_up_nobody(served):
    with served.connect() as deaf:
        deaf.sendall(PING.replace(b"rpc.ping", b"app.describe") * 100)
        assert "active" in served.memory.memory_stats()


def test_leaked_connections_do_not_lock_their_owner_out(served):
    with ExitStack() as stack:
        leaked = [stack.enter_context(served.connect()) for _ in range(MAX_CONNECTIONS_PER_UID + 9)]
        assert "active" in served.memory.memory_stats()
        assert leaked[0].recv(1) == b""


def test_an_action_on_a_state_that_has_changed_is_refused_as_stale(served):
    with Client(served.socket) as client:
        call = {"action": "remember", "expect_revision": client.call("app.describe")["revision"]}
        first = client.call("app.act", args={"text": "The kiln cools overnight"}, **call)
        assert (first["accepted"], first["settled"]) == (True, True)
        with pytest.raises(RemoteError, match=r"^STALE:"):
            client.call("app.act", args={"text": "The glaze needs stirring"}, **call)
    assert served.memory.found("glaze") == ["The kiln cools overnight"]


def test_the_daemon_tells_systemd_that_it_is_ready_and_alive(stopped):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(name := f"\0yantrik-test-{os.getpid()}")
        systemd.settimeout(60)
        stopped.env["NOTIFY_SOCKET"] = "@" + name[1:]
        stopped.start()
        assert systemd.recv(999) == b"READY=1\nSTATUS=0 memories"
        Memory(stopped.socket).store("The kiln cools overnight")
        eventually(lambda: systemd.recv(999) == b"WATCHDOG=1\nSTATUS=1 memory")
