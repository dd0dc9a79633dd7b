"""A private installation in a temporary folder, with the real daemon and the real commands."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

from yantrik.surface.client import Client, Unavailable
from yantrik.surface.wire import address

BIN = Path(sys.executable).parent
WITH_MINDS = Path(__file__).with_name("daemon_with_minds.py")
ALL_GRANTS = ("recall_ordinary", "remember", "believe", "forget")


def eventually(look, seconds=60):
    """The first truthy thing that look() returns."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"{look} never came true"
        time.sleep(0.02)
    return found


def texts(items):
    return [item["text"] for item in items]


class Memory:
    """Calls an action by its name: memory.recall(query="...")."""

    def __init__(self, path, token=None):
        self._path, self._token = path, token

    def __getattr__(self, action):
        def act(**args):
            with Client(self._path, token=self._token) as client:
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
        self.log = home / "daemon.log"
        self.memory = Memory(self.socket)
        self.daemon = None
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("YANTRIK_")}
        self.env = inherited | {"YANTRIK_HOME": str(home), "TZ": "UTC"}
        self.config.mkdir(parents=True)

    def start(self, *, minds=False, **popen):
        command = [sys.executable, WITH_MINDS] if minds else [BIN / "yantrik-memory"]
        with self.log.open("ab") as log:
            self.daemon = subprocess.Popen(command, env=self.env, stderr=log, **popen)
        eventually(self._answers)
        return self

    def stop(self, how=signal.SIGTERM):
        daemon, self.daemon = self.daemon, None
        if daemon:
            daemon.send_signal(how)
            assert daemon.wait(60) in (0, -how), self.log.read_text()

    def restart(self, how=signal.SIGTERM):
        self.stop(how)
        self.start()

    def mind(self, name, *grants):
        """Needs start(minds=True)."""
        return Memory(self.socket, token=" ".join([name, *grants]))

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
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def files_holding(self, text):
        files = (path for path in self.home.rglob("*") if path.is_file())
        return sorted(path.name for path in files if text.encode() in path.read_bytes())

    def _answers(self):
        assert self.daemon.poll() is None, self.log.read_text()
        try:
            with Client(self.socket) as client:
                return client.call("rpc.ping")
        except Unavailable:
            return None
