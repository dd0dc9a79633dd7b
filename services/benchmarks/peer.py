"""YantrikDB, in its own venv, given the vectors of our embedder."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from yantrik.errors import YantrikError
from yantrik.models.runtime import Embedder
from yantrik.models.tables import Floats

VERSION = "0.23.2"
NAME = f"YantrikDB {VERSION}"


def install(folder: Path) -> Path:
    """Returns its Python."""
    uv = [str(Path(sys.executable).with_name("uv")), "--system-certs", "--quiet"]
    python = folder / "bin/python"
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run([*uv, "pip", "install", "--python", python, f"yantrikdb=={VERSION}"], check=True)
    return python


class Peer:
    def __init__(self, worker: subprocess.Popen[str], embedder: Embedder) -> None:
        self._worker = worker
        self._embedder = embedder

    def record(self, text: str, ref: str, vector: Floats) -> None:
        self._ask(text=text, ref=ref, vector=vector.tolist())

    def recall(self, query: str) -> tuple[list[str], float]:
        """Its refs, and the milliseconds to embed and search. The pipe to it is not counted."""
        began = time.perf_counter()
        vector = self._embedder.query(query)
        embedding_ms = (time.perf_counter() - began) * 1000
        reply = self._ask(query=query, vector=vector.tolist())
        return reply["refs"], embedding_ms + reply["ms"]

    def _ask(self, **request: Any) -> Any:
        print(json.dumps(request), file=self._worker.stdin, flush=True)
        if not (self._worker.stdout and (reply := self._worker.stdout.readline())):
            raise YantrikError(f"{NAME} stopped. Its error is above.")
        return json.loads(reply)


@contextmanager
def running(python: Path, store: Path, embedder: Embedder) -> Iterator[Peer]:
    command = [
        python,
        "-P",
        Path(__file__).with_name("peer_worker.py"),
        store,
        embedder.card.dimensions,
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(list(map(str, command)), stdin=pipe, stdout=pipe, text=True) as worker:
        yield Peer(worker, embedder)
