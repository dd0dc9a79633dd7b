"""Input far past each stated limit is refused by a process with too little RAM to hold it."""

import json
import os
import re
import resource
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.machine import BIN

CAP = 192 << 20
HUGE = 256 << 20 | 1
CPU_SECONDS = 30  # of reading 4 GiB it allows too little, and a busy machine does not use it up


def capped(machine, *command, stdin=os.devnull, **env):
    limits = ["prlimit", f"--data={CAP}", f"--cpu={CPU_SECONDS}"]
    with Path(stdin).open("rb") as given:
        done = subprocess.run(
            [*limits, BIN / command[0], *command[1:]],
            stdin=given,
            env=machine.env | env,
            capture_output=True,
            text=True,
        )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def huge(path, start=b"", size=4 << 30):
    """A sparse file."""
    path.write_bytes(start)
    os.truncate(path, size)
    return path


@contextmanager
def little_room(daemon):
    """It may grow by the cap and no more."""
    status = Path(f"/proc/{daemon.pid}/status").read_text()
    held = int(re.search(r"VmData:\s+(\d+)", status)[1]) << 10
    before = resource.prlimit(daemon.pid, resource.RLIMIT_DATA, (held + CAP, -1))
    yield
    resource.prlimit(daemon.pid, resource.RLIMIT_DATA, before)


def test_the_cap_is_too_small_to_hold_such_input(battered):
    assert capped(battered, "python", "-c", f"b'x' * {CAP // 2}").returncode == 0
    with pytest.raises(AssertionError, match="MemoryError"):
        capped(battered, "python", "-c", f"b'x' * {HUGE}")


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        ("yantrik remember -", "64 KiB"),
        ("yantrik vault init", "64 KiB"),
        ("yantrik verify -", "no proof"),
        ("yantrik chat", "1 MiB"),
        ("yos act vault unlock passphrase=-", "1 MiB"),
        ("yantrik-hook claude", "16 MiB"),
    ],
)
def test_an_endless_pipe_is_refused(battered, tmp_path, command, limit):
    source = huge(tmp_path / "pipe", b"word " * 40_000)
    done = capped(battered, *command.split(), stdin=source, YANTRIK_HOOK_DEBUG="1")
    assert limit in done.stderr
    assert (done.returncode == 0) == ("hook" in command)


@pytest.mark.parametrize("name", ["yantrik.toml", "MACHINE.md", "blocklist.txt"])
def test_doctor_names_an_edited_file_that_is_too_large(stopped, name):
    huge(stopped.config / name)
    done = capped(stopped, "yantrik", "doctor")
    assert f"{name} is larger than 1 MiB" in " ".join((done.stdout + done.stderr).split())


def test_a_grants_file_that_is_too_large_grants_nothing(stopped):
    machine = stopped.launch("grants")
    with little_room(machine.daemons["grants"]):
        huge(machine.grants_file)
        assert "larger than 64 KiB" in str(machine.arbiter.show_grants())
    machine.grants_file.unlink()


@pytest.mark.parametrize(
    ("name", "start", "limit"),
    [
        ("a.json", b'{"results": [\n' + b'  {"memory": "Tea"},\n' * 5000, "over 256 MiB"),
        ("a.jsonl", b'{"text": "' + b"x" * 70_000, "over 1 MiB"),
        ("a.md", b"# Notes\n" + b"x" * 70_000, "over 256 MiB"),
        ("a.jsonl", b'{"text": ' + b"[" * 500_000 + b"\n", "32 levels"),
    ],
    ids=["document", "line", "markdown", "nesting"],
)
def test_an_import_past_a_limit_names_it(battered, tmp_path, name, start, limit):
    done = capped(battered, "yantrik", "import", huge(tmp_path / name, start, HUGE))
    assert limit in done.stdout + done.stderr


def test_mcp_on_stdio_passes_over_an_endless_line_and_answers_the_next(battered, tmp_path):
    with huge(tmp_path / "requests", size=HUGE).open("ab") as requests:
        requests.write(b'\n{"jsonrpc": "2.0", "id": 7, "method": "ping"}\n')
    token = battered.token("on-stdio", "recall_ordinary")
    done = capped(battered, "yantrik", "mcp", stdin=requests.name, YANTRIK_TOKEN=token)
    assert "larger than 8 MiB" in done.stderr
    assert json.loads(done.stdout)["id"] == 7
    assert done.returncode == 0


def test_the_socket_refuses_an_endless_request_and_serves_the_next(battered):
    with little_room(battered.daemon), battered.connect() as connection:
        replies = connection.makefile("rb")
        connection.sendall(b"[" * (2 << 20))
        assert b"larger than 1 MiB" in replies.readline()
        for _ in range(HUGE >> 20):
            connection.sendall(b"[" * (1 << 20))
        connection.sendall(b"\n" + b"[" * (1 << 20) + b"\n")
        assert b"nested too deeply" in replies.readline()
        connection.sendall(b'{"jsonrpc": "2.0", "id": 1, "method": "rpc.health"}\n')
        assert json.loads(replies.readline())["result"]["ok"]


@pytest.mark.parametrize(
    ("head", "part", "status"),
    [
        ("Content-Length: 99999999999\r\n\r\n", b"x" * (1 << 20), b"413"),
        ("Transfer-Encoding: chunked\r\n\r\n", b"100000\r\n" + b"x" * (1 << 20) + b"\r\n", b"413"),
        ("Cookie: ", b"x" * (1 << 20), b"400"),
    ],
    ids=["declared", "chunked", "header"],
)
def test_http_refuses_an_endless_request(battered, head, part, status):
    token = battered.token("endless", "remember")
    start = f"POST /v1/remember HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
    with (
        little_room(battered.daemons["gateway"]),
        socket.create_connection(("127.0.0.1", battered.http_port), timeout=60) as connection,
    ):
        connection.sendall(f"{start}{head}".encode())
        with suppress(ConnectionError):  # it may hang up once it has answered
            for _ in range(HUGE >> 20):
                connection.sendall(part)
        assert connection.recv(100).split()[1] == status
    assert battered.wait_for("gateway")
