"""Speed and size at scale, each beside a floor or a peer measured in the same run."""

import os
import statistics
import subprocess
import sys
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import cycle, takewhile
from pathlib import Path

import duckdb
import numpy as np

from benchmarks import peer, purging, service
from benchmarks.corpus import RARE_COUNT, RARE_NAMESPACE, Corpus
from benchmarks.report import Row
from benchmarks.service import Service, p50, timed
from yantrik.errors import YantrikError
from yantrik.memory.storage.index import vectors
from yantrik.models.runtime import Embedder
from yantrik.models.tables import Floats

PEER_SIZE, MEDIUM, LARGE = 25_000, 100_000, 1_000_000
_READERS = 8
_WRITES = 200
_SLOW_QUERIES = 60  # for what takes a large part of a second each


@dataclass
class Scale:
    corpus: Corpus
    queries: list[str]
    embedder: Embedder
    peer_python: Path
    folder: Path
    curves: dict[str, dict[int, float]] = field(default_factory=lambda: defaultdict(dict))

    def empty(self) -> list[Row]:
        with service.running(self.folder / "empty") as ours:
            rows = [Row("RSS, empty", ours.megabytes(), "MB", at_most=300)]
            ours.client.act("remember", text=self.corpus.turns[0], force=True)
            command = [str(Path(sys.executable).with_name("yantrik")), "recall", "anything"]
            env = {"YANTRIK_HOME": str(ours.home)}
            whole = p50(
                lambda _: subprocess.run(command, env=env, capture_output=True, check=True),
                range(30),
            )
        return [*rows, Row("`yantrik recall`, the whole process, p50", whole, "ms", at_most=150)]

    def measure(self, size: int) -> list[Row]:
        home = self.folder / str(size)
        self.corpus.write_store(home, size, self.embedder.card.fingerprint)
        os.sync()  # or writing it back would slow what follows
        matrix = self.corpus.matrix(size)
        floor = p50(self.embedder.query, self.queries) + self._scan_ms(matrix)
        rows = [self._vectors_kept(matrix), self._hits_kept(home)] if size == LARGE else []
        with service.running(home) as ours:
            ms = p50(lambda query: ours.client.act("recall", query=query), self.queries)
            self.curves["Yantrik OS"][size] = ms
            self.curves["Floor: embed and scan float32"][size] = floor
            if size in (MEDIUM, LARGE):
                rows = (
                    self._against_floor(ours, size, ms, floor) + rows + self._footprint(ours, size)
                )
            if size == MEDIUM:
                rows += [self._remember(ours), self._readers(ours), *purging.measure(ours)]
        if size <= PEER_SIZE:
            theirs = self.curves[peer.NAME][size] = self._peer_ms(size)
            beside = f"{ms:.1f} ms against {theirs:.0f} ms"
            title = f"Recall p50 at {_short(size)}, times quicker than {peer.NAME}"
            rows += [Row(title, theirs / ms, "×", at_least=20, beside=beside)] * (size == PEER_SIZE)
        return rows

    def _scan_ms(self, matrix: Floats) -> float:
        return p50(
            matrix.dot, [self.embedder.query(query) for query in self.queries[:_SLOW_QUERIES]]
        )

    def _against_floor(self, ours: Service, size: int, ms: float, floor: float) -> list[Row]:
        def filtered(query: str) -> None:
            hits = ours.client.act("recall", query=query, namespace=RARE_NAMESPACE, since="2000")[
                "hits"
            ]
            if len(hits) != RARE_COUNT:
                raise YantrikError("A filter lost rows that it matches.")

        target = 1.5 if size == MEDIUM else 0.5
        cases = {"": ms, f", filtered to {RARE_COUNT} rows": p50(filtered, self.queries)}
        return [
            Row(
                f"Recall p50 at {_short(size)}{case}, against the floor",
                took / floor,
                "×",
                at_most=target,
                beside=f"{took:.1f} ms against {floor:.1f} ms",
            )
            for case, took in cases.items()
        ]

    def _footprint(self, ours: Service, size: int) -> list[Row]:
        ours.client.act("answer", query=self.queries[0])
        megabytes, seconds = (600, 3) if size == MEDIUM else (2000, 20)
        return [
            Row(
                f"RSS at {_short(size)}, the English models loaded",
                ours.megabytes(),
                "MB",
                at_most=megabytes,
            ),
            Row(
                f"Start to first answer at {_short(size)}",
                ours.first_answer_seconds,
                "s",
                at_most=seconds,
            ),
        ]

    def _hits_kept(self, home: Path) -> Row:
        def hits(module: str) -> list[set[str]]:
            with service.running(home, module) as ours:
                found = (ours.client.act("recall", query=q) for q in self.queries[:_SLOW_QUERIES])
                return [{hit["id"] for hit in result["hits"]} for result in found]

        pairs = zip(hits("benchmarks.exact_daemon"), hits("yantrik.memory"), strict=True)
        kept = statistics.mean(len(exact & quick) / len(exact) for exact, quick in pairs)
        return Row("Top 10 hits kept at 1M, against no shortcuts", kept, "", at_least=0.95)

    def _vectors_kept(self, matrix: Floats) -> Row:
        index = vectors.VectorIndex(matrix.shape[1], len(matrix))
        index.grow(len(matrix))
        for rows in np.array_split(np.arange(len(matrix)), 100):
            index.put(rows, [vectors.encode(matrix[row : row + 1]) for row in rows])
        everything, kept = np.ones(len(matrix), np.bool_), []
        for query in map(self.embedder.query, self.queries[:_SLOW_QUERIES]):
            exact = np.argpartition(matrix @ query, -10)[-10:]
            kept.append(np.isin(exact, index.nearest(query, everything, 10)).mean())
        title = "Top 10 vectors kept at 1M, against a float32 scan"
        return Row(title, float(np.mean(kept)), "", at_least=0.95)

    def _remember(self, ours: Service) -> Row:
        texts = [f"Note {n}: {turn}" for n, turn in enumerate(self.corpus.turns[:_WRITES])]
        with duckdb.connect(self.folder / "floor.duckdb") as db:
            db.execute("CREATE TABLE floor (text VARCHAR)")
            literals = [text.replace("'", "''") for text in texts]  # binding would slow the floor
            insert = p50(lambda text: db.execute(f"INSERT INTO floor VALUES ('{text}')"), literals)
        floor = p50(self.embedder.passages, texts) + insert
        ms = p50(lambda text: ours.client.act("remember", text=text, force=True), texts)
        title = "Durable `remember` p50 at 100k, against embedding and one insert"
        return Row(title, ms / floor, "×", at_most=2, beside=f"{ms:.1f} ms against {floor:.1f} ms")

    def _readers(self, ours: Service) -> Row:
        done = threading.Event()

        def read(offset: int) -> list[float]:
            with ours.connect() as client:
                queries = takewhile(
                    lambda _: not done.is_set(), cycle(self.queries[offset::_READERS])
                )
                return timed(lambda query: client.act("recall", query=query), queries)

        with ThreadPoolExecutor(_READERS) as pool:
            readers = pool.map(read, range(_READERS))
            try:
                ours.load(
                    [{"text": f"Imported {n}: {t}"} for n, t in enumerate(self.corpus.turns[:256])]
                )
            finally:
                done.set()
            times = [ms for reader in readers for ms in reader]
        title = f"{_READERS} readers during an import at 100k, p95"
        return Row(title, float(np.quantile(times, 0.95)), "ms", at_most=100)

    def _peer_ms(self, size: int) -> float:
        with peer.running(self.peer_python, self.folder / f"{size}.peer", self.embedder) as theirs:
            for texts, blend in self.corpus.batches(size):
                for text, vector in zip(texts, blend, strict=True):
                    theirs.record(text, "", vector)
            return statistics.median(theirs.recall(q)[1] for q in self.queries[:_SLOW_QUERIES])


def _short(size: int) -> str:
    return f"{size // 1_000_000}M" if size >= 1_000_000 else f"{size // 1000}k"
