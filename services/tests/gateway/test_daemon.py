"""The daemon's life: its ports, systemd, its log and what abandoned clients leave behind."""

import json
import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pytest
from mcp.shared.exceptions import MCPError

from tests.support.agents import ACCEPT, INITIALIZE, connected, mcp_url, post, request
from tests.support.machine import ALL_GRANTS, BIN, eventually
from yantrik.surface.client import Client
from yantrik.surface.wire import address

# As systemd does it: descriptors from 3 up, and the pid that they are meant for.
ACTIVATE = """
import fcntl, os, sys
passed = [fcntl.fcntl(int(fd), fcntl.F_DUPFD_CLOEXEC, 100) for fd in sys.argv[2:]]
for place, fd in enumerate(passed):
    os.dup2(fd, 3 + place)
os.environ.update(LISTEN_PID=str(os.getpid()), LISTEN_FDS=str(len(passed)))
os.execv(sys.argv[1], sys.argv[1:2])
"""


def state(machine):
    with Client(machine.home / "run/gateway.sock") as client:
        return client.call("app.describe")["state"]


def resident_kib(pid):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def descriptors(pid):
    return len(list(Path(f"/proc/{pid}/fd").iterdir()))


def children(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [child for listed in lists for child in listed.read_text().split()]


@contextmanager
def activated(machine, *listeners):
    """Yields the daemon, and the socket on which it notifies systemd."""
    (machine.home / "run").mkdir(exist_ok=True)
    channel = f"yantrik-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notices, ExitStack() as stack:
        notices.bind(f"\0{channel}")
        notices.settimeout(60)
        own = stack.enter_context(socket.socket(socket.AF_UNIX))
        with address(machine.home / "run/gateway.sock") as name:
            own.bind(name)
        own.listen()
        passed = [listener.fileno() for listener in (own, *listeners)]
        command = [sys.executable, "-c", ACTIVATE, BIN / "yantrik-gateway", *map(str, passed)]
        env = machine.env | {"NOTIFY_SOCKET": f"@{channel}"}
        daemon = stack.enter_context(subprocess.Popen(command, env=env, pass_fds=passed))
        stack.callback(daemon.kill)
        yield daemon, notices


def test_it_listens_on_loopback_only(served):
    rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    for port in (served.mcp_port, served.http_port):
        bound = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{port:04X}")]
        assert bound == [f"0100007F:{port:04X}"]
    assert state(served)["urls"]["mcp"] == mcp_url(served)


def test_a_second_daemon_leaves_the_first_alone(served):
    assert "already running" in served.run(program="yantrik-gateway", code=1).stderr
    assert state(served)["health"]["warning"] == ""


def test_a_taken_port_is_a_warning_and_all_else_works(stopped):
    with socket.create_server(("127.0.0.1", stopped.http_port)):
        try:
            stopped.run("up", "--detach")
            health = state(stopped)["health"]
            assert health["ok"]
            assert f"port {stopped.http_port} is taken" in health["warning"]
            assert "gateway.http_port" in stopped.run("status").stdout
            assert post(mcp_url(stopped), stopped.token("claude")).status_code == 200
        finally:
            stopped.run("down")


def test_it_serves_the_sockets_that_systemd_passes_and_reports_to_it(shared):
    with (
        socket.create_server(("127.0.0.1", 0)) as mcp,
        socket.create_server(("127.0.0.1", 0)) as http,
        activated(shared, mcp, http) as (daemon, notices),
    ):
        for_mcp, for_http = (f"http://127.0.0.1:{s.getsockname()[1]}" for s in (mcp, http))
        status = f"STATUS=MCP at {for_mcp}/mcp, HTTP at {for_http}/v1"
        assert notices.recv(999).decode() == f"READY=1\n{status}"
        assert notices.recv(999).decode() == f"WATCHDOG=1\n{status}"
        notices.close()  # or its queue would fill
        token = shared.token("claude", "recall_ordinary")
        assert post(f"{for_mcp}/mcp", token).json()["result"] == {}
        assert post(f"{for_http}/v1/recall", token, json={"query": "key"}).json()["total"] == 0
        daemon.terminate()
        assert daemon.wait(60) == 0


def test_a_passed_socket_that_is_not_on_loopback_stops_it(stopped):
    # Unbound, so its address is the wildcard, and nothing is opened to the network.
    with socket.socket() as everywhere, activated(stopped, everywhere) as (daemon, notices):
        assert "only on loopback" in notices.recv(999).decode()
        assert daemon.wait(60) == 78


def test_starting_does_not_wait_for_the_mcp_sdk():
    check = "import sys, yantrik.gateway.{}; sys.exit('mcp' in sys.modules)"
    for module, loads in (("daemon", 0), ("mcp.server", 1)):
        done = subprocess.run([sys.executable, "-c", check.format(module)], capture_output=True)
        assert (done.returncode, done.stderr) == (loads, b"")


def test_no_token_or_text_reaches_a_file_but_the_store(shared):
    shared.launch("gateway")
    token, text = shared.token("claude", *ALL_GRANTS), "The zebrawood chest holds the deeds"
    with connected(shared, token) as agent:
        agent.result("remember", text=text)
        with pytest.raises(MCPError, match="Unknown tool"):
            agent.error(text, text=text)
    url = mcp_url(shared)
    post(f"{url}?token={token}", token, content=f'{{"jsonrpc": "2.0", "method": "{text}'.encode())
    post(url, token, {"Content-Type": text})
    post(url, token, json=request("tools/call", name=[text], arguments=text))
    post(url, token, json={"jsonrpc": "2.0", "method": "notifications/cancelled", "params": [text]})
    shared.halt("gateway")
    assert shared.files_holding("Ready: MCP at")
    assert shared.files_holding(token) == []
    holders = shared.files_holding("zebrawood")
    assert holders
    assert all(name.startswith("memory.duckdb") for name in holders)


def test_a_librarys_error_is_logged_without_its_values():
    program = """
import logging, sys
from yantrik.gateway.logs import keep_requests_out
logging.basicConfig()
if sys.argv[2] == "guarded":
    keep_requests_out()
try:
    raise ValueError(sys.argv[1])
except ValueError:
    logging.getLogger("mcp.server").exception("handler for %r raised", sys.argv[1])
"""
    plain, guarded = (
        subprocess.run(
            [sys.executable, "-c", program, "zebrawood", how], capture_output=True
        ).stderr
        for how in ("plain", "guarded")
    )
    assert b"zebrawood" in plain
    assert b"zebrawood" not in guarded
    assert b"handler for %r raised ValueError" in guarded


def abandon_session(machine, token, number):
    """Shakes hands, recalls, and vanishes: between calls, before an answer, or in a request."""
    headers = ACCEPT | {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    recall = json.dumps(request("tools/call", name="recall", arguments={"query": "spare key"}))
    greeting = [
        json.dumps(request("initialize", **INITIALIZE)),
        json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}),
    ]
    connection = HTTPConnection("127.0.0.1", machine.mcp_port, timeout=60)
    for body in (*greeting, recall):
        connection.request("POST", "/mcp", body, headers)
        reply = connection.getresponse().read()
    assert b"flowerpot" in reply
    if number % 3:
        promised = len(recall) + (number % 3 == 2)
        connection.request("POST", "/mcp", recall, headers | {"Content-Length": str(promised)})
    connection.close()


def test_200_abandoned_sessions_leave_nothing_behind(shared):
    shared.launch("gateway")
    shared.memory.store("The spare key is under the blue flowerpot")
    token = shared.token("claude", "recall_ordinary")
    gateway = shared.daemons["gateway"].pid
    pids = [daemon.pid for daemon in shared.daemons.values()]
    at_rest = descriptors(gateway)
    for number in range(6):
        abandon_session(shared, token, number)
    before = {pid: resident_kib(pid) for pid in pids}
    for number in range(200):
        abandon_session(shared, token, number)
    eventually(lambda: descriptors(gateway) <= at_rest)
    for pid in pids:
        assert resident_kib(pid) <= 1.1 * before[pid]
        assert children(pid) == []
    assert set(map(str, pids)) <= set(children(os.getpid()))
    assert "ERROR" not in shared.log.read_text()
