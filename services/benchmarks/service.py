"""A real daemon in a folder of its own, and a stopwatch."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from yantrik.errors import YantrikError
from yantrik.surface.client import Client, Unavailable

Item = TypeVar("Item")

_IMPORT_BATCH = 32


@dataclass(frozen=True)
class Service:
    home: Path
    pid: int
    client: Client
    first_answer_seconds: float

    def connect(self) -> Client:
        return _client(self.home, "memory")

    def load(self, records: list[dict[str, str]]) -> None:
        for start in range(0, len(records), _IMPORT_BATCH):
            self.client.act("import_records", records=records[start : start + _IMPORT_BATCH])

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        """Resident now."""
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


@contextmanager
def running(
    home: Path, module: str = "yantrik.memory", name: str = "memory", /, **settings: str
) -> Iterator[Service]:
    home.mkdir(exist_ok=True)
    env = os.environ | {"YANTRIK_HOME": str(home), "TZ": "UTC"} | settings
    began = time.perf_counter()
    with (home / "daemon.log").open("a") as log, _client(home, name) as client:
        daemon = subprocess.Popen([sys.executable, "-m", module], env=env, stderr=log)
        try:
            while not _answers(client, name):
                if daemon.poll() is not None:
                    raise YantrikError(f"The service did not start: {Path(log.name).read_text()}")
                time.sleep(0.01)
            yield Service(home, daemon.pid, client, time.perf_counter() - began)
        finally:
            daemon.terminate()
            daemon.wait()


def timed(run: Callable[[Item], Any], items: Iterable[Item]) -> list[float]:
    """Milliseconds for each."""
    times = []
    for item in items:
        began = time.perf_counter()
        run(item)
        times.append((time.perf_counter() - began) * 1000)
    return times


def p50(run: Callable[[Item], Any], items: Iterable[Item]) -> float:
    return statistics.median(timed(run, items))


def _client(home: Path, name: str) -> Client:
    return Client(home / f"run/{name}.sock", timeout=600)


def _answers(client: Client, name: str) -> bool:
    try:
        if name == "memory":
            client.act("recall", query="is anything there?")
        else:
            client.call("rpc.ping")
    except Unavailable:
        return False
    return True
