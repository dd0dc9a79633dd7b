"""A private installation in a temporary folder, with the real daemon and the real commands."""

import hashlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle
from pathlib import Path

from tests.support.results import CheckedClient
from yantrik.surface.client import Client, Unavailable
from yantrik.surface.wire import address

BIN = Path(sys.executable).parent
ALL_GRANTS = ("recall_ordinary", "remember", "believe", "forget")
HOST_SOURCES = ["journal", "units", "disk", "ram", "battery", "network"]
_NAMES_GIVEN = Counter()
_PORTS = cycle(range(first := 12000 + os.getpid() % 200 * 100, first + 100))


def eventually(look, seconds=60):
    """Call look() until it returns something truthy, and return that."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"{look} never came true"
        time.sleep(0.02)
    return found


def free_port():
    """Return a port below the kernel's own range, so that no outgoing connection takes it."""
    while True:
        port = next(_PORTS)
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


def unique():
    """Return a new name, the same in every run: a model may judge a random one differently."""
    test = os.environ["PYTEST_CURRENT_TEST"].rpartition(" ")[0].rpartition("/")[2]
    _NAMES_GIVEN[test] += 1
    digest = hashlib.sha256(f"{test} {_NAMES_GIVEN[test]}".encode()).digest()
    return "".join("bdfgklmnprstvz"[byte % 14] + "aeiou"[byte // 14 % 5] for byte in digest[:4])


def texts(items):
    return [item["text"] for item in items]


class Memory:
    """Calls a service's action by name, and checks its result: memory.recall(query="...")."""

    def __init__(self, path, token=None):
        self._path, self._token = path, token

    def __getattr__(self, action):
        def act(**args):
            with CheckedClient(self._path, token=self._token) as client:
                return client.act(action, **args)

        return act

    def store(self, text, **args):
        result = self.remember(text=text, **args)
        assert result["outcome"] == "stored", result
        return result["id"]

    def found(self, query, **args):
        return texts(self.recall(query=query, **args)["hits"])

    def load(self, records):
        for start in range(0, len(records), 256):
            outcomes = self.import_records(records=records[start : start + 256])["outcomes"]
            assert {outcome["outcome"] for outcome in outcomes} == {"stored"}, outcomes


class Machine:
    def __init__(self, home):
        self.home = home
        self.config = home / "config"
        self.state = home / "state" / "memory"
        self.socket = home / "run" / "memory.sock"
        self.grants_file = self.config / "memory-grants.json"
        self.log = home / "daemon.log"
        self.memory = Memory(self.socket)
        self.arbiter = Memory(home / "run" / "grants.sock")
        self.brain = Memory(home / "run" / "brain.sock")
        self.daemons = {}
        self.mcp_port, self.http_port = free_port(), free_port()
        self._tokens = {}
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("YANTRIK_")}
        self.env = inherited | {
            "YANTRIK_HOME": str(home),
            "YANTRIK_GATEWAY__MCP_PORT": str(self.mcp_port),
            "YANTRIK_GATEWAY__HTTP_PORT": str(self.http_port),
            # The host's own disks and journal must not decide a test.
            "YANTRIK_BRAIN__SOURCES_OFF": json.dumps(HOST_SOURCES),
            "TZ": "UTC",
        }
        self.config.mkdir(parents=True)

    @property
    def daemon(self):
        return self.daemons.get("memory")

    def start(self, *, minds=False, **popen):
        """Start the memory service, and with `minds` the arbiter too."""
        names = ("memory", "grants") if minds else ("memory",)
        return self.launch(*names, **popen)

    def launch(self, *names, **popen):
        with self.log.open("ab") as log:
            for name in names:
                command = [sys.executable, "-m", f"yantrik.{name}"]
                self.daemons[name] = subprocess.Popen(command, env=self.env, stderr=log, **popen)
        return self.wait_for(*names)

    def wait_for(self, *names):
        eventually(lambda: all(map(self._answers, names)))
        return self

    def halt(self, name, how=signal.SIGTERM):
        if daemon := self.daemons.pop(name, None):
            daemon.send_signal(how)
            daemon.send_signal(signal.SIGCONT)
            assert daemon.wait(60) in (0, -how), self.log.read_text()

    def stop(self, how=signal.SIGTERM):
        for daemon in self.daemons.values():
            daemon.send_signal(how)
        for name in list(self.daemons):
            self.halt(name, how)

    def restart(self, how=signal.SIGTERM):
        running = list(self.daemons)
        self.stop(how)
        self.launch(*running)

    def set_grants(self, name, *grants, namespaces=None):
        """Edit the file, as the person would. Nothing is approved."""
        held = self.grants_file.read_text() if self.grants_file.exists() else '{"minds": {}}'
        document, limit = json.loads(held), {} if namespaces is None else {"namespaces": namespaces}
        document["minds"][name] = dict.fromkeys(grants, True) | limit
        draft = self.config / "draft"
        draft.write_text(json.dumps(document, indent=2))
        draft.replace(self.grants_file)

    def token(self, name, *grants, namespaces=None):
        """Give a mind exactly these grants, and return its token. Needs the arbiter."""
        self.set_grants(name, *grants, namespaces=namespaces)
        self.arbiter.approve(seen=self.arbiter.show_grants()["fingerprint"])
        if name not in self._tokens:
            self._tokens[name] = self.arbiter.add_mind(name=name)["token"]
        return self._tokens[name]

    def mind(self, name, *grants, namespaces=None):
        return Memory(self.socket, token=self.token(name, *grants, namespaces=namespaces))

    def connect(self):
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(60)
        with address(self.socket) as name:
            connection.connect(name)
        return connection

    def run(self, *args, code=0, program="yantrik", stdin="", **env):
        done = subprocess.run(
            [BIN / program, *map(str, args)],
            env=self.env | env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=300,
            cwd=self.home,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert code in (None, done.returncode), done.stdout + done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def files_holding(self, text):
        files = (path for path in self.home.rglob("*") if path.is_file())
        return sorted(path.name for path in files if text.encode() in path.read_bytes())

    def _answers(self, name):
        assert self.daemons[name].poll() is None, self.log.read_text()
        try:
            with Client(self.home / "run" / f"{name}.sock") as client:
                return client.call("rpc.ping")
        except Unavailable:
            return None
