"""Recall and writes beside half a million passages.

Embedding so many would take hours. Each passage joins two random pieces of real turns: their words,
and a blend of their real vectors.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks import service
from benchmarks.report import Row
from benchmarks.service import Service
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Document, Passage, SearchData, Source, new_id, now
from yantrik.memory.storage.index import vectors, words
from yantrik.memory.storage.store.database import Store
from yantrik.memory.text.terms import terms
from yantrik.memory.upgrade.progress import rules_name
from yantrik.models.runtime import Embedder, run_each
from yantrik.models.tables import Floats
from yantrik.sources import cutting

SMALL, LARGE = 25_000, 500_000

_PIECES, _IN_A_FILE, _BATCH = 1500, 100, 5000
_SECOND_CHARACTERS = 60
_WRITES = 40


def measure(chats: list[Path], embedder: Embedder) -> list[Row]:
    turns = [json.loads(line) for chat in chats for line in chat.read_bytes().splitlines()]
    every = [block.text for turn in turns for block in cutting.of_turn(turn["text"])]
    pieces = every[:: len(every) // _PIECES + 1]
    asked = (json.loads(chat.with_suffix(".questions.json").read_bytes()) for chat in chats)
    questions = [one["question"] for some in asked for one in some]
    known, times = run_each(embedder.whole, pieces), {}
    for size in (SMALL, LARGE):
        with tempfile.TemporaryDirectory() as home:
            _write_store(Path(home), size, pieces, known, embedder.card.fingerprint)
            with service.running(Path(home)) as ours:
                times[size] = service.p50(lambda q: ours.client.act("recall", query=q), questions)
                rows = _footprint(ours, chats[0], pieces) if size == LARGE else []
    beside = f"{times[LARGE]:.1f} against {times[SMALL]:.1f} ms"
    return [
        Row("Recall p50, 500k against 25k", times[LARGE] / times[SMALL], "×", None, 2, beside),
        *rows,
    ]


def _footprint(ours: Service, chat: Path, pieces: list[str]) -> list[Row]:
    def write(number: int) -> None:
        ours.client.act("remember", text=f"Shelf {number} is oak", namespace=f"n{number}")

    ours.client.act("answer", query="which models does a question load?")
    size = f"{statistics.mean(map(len, pieces)) + _SECOND_CHARACTERS:.0f} characters a passage"
    ram = Row("RSS with the English models", ours.megabytes(), "MB", at_most=1200, beside=size)
    quiet, busy = service.timed(write, range(_WRITES)), list[float]()
    command = [str(Path(sys.executable).with_name("yantrik")), "source", "add", str(chat)]
    with subprocess.Popen(
        command,
        env={"YANTRIK_HOME": str(ours.home)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as adding:
        while adding.poll() is None:
            busy += service.timed(write, [_WRITES + len(busy)])
            time.sleep(0.1)
    ratio = statistics.median(busy) / statistics.median(quiet)
    beside = f"{statistics.median(busy):.0f} ms; the slowest of {len(busy)} took {max(busy):.0f}"
    return [
        ram,
        Row("Start to first recall", ours.first_answer_seconds, "s"),
        Row("Write p50 while a source is added, against idle", ratio, "×", beside=beside),
    ]


def _write_store(home: Path, size: int, pieces: list[str], known: Floats, model: str) -> None:
    (home / "state/memory").mkdir(parents=True)
    store, random = Store(home / "state/memory/memory.duckdb"), np.random.default_rng(7)
    source = Source(
        id=new_id(), path="/made-up", namespace="default", followed=False, recorded_at=now()
    )
    files = [
        Document(id=new_id(), source_id=source.id, path=str(n)) for n in range(size // _IN_A_FILE)
    ]
    store.apply(Change(saved=[source, *files]))
    tails = [piece[:_SECOND_CHARACTERS] for piece in pieces]
    encoded = [
        [words.encode(term for term, _ in terms(text)) for text in some] for some in (pieces, tails)
    ]
    for start in range(0, size, _BATCH):
        first, second = random.integers(len(pieces), size=(2, _BATCH))
        blend = known[first] + random.uniform(0.3, 0.9, (_BATCH, 1)) * known[second]
        blend /= np.linalg.norm(blend, axis=1, keepdims=True)
        added = []
        for row, (a, b, vector) in enumerate(zip(first, second, blend, strict=True), start):
            data = SearchData(
                row + 1, encoded[0][a] + encoded[1][b], model, vectors.encode(vector[None])
            )
            added.append((_passage(row, f"{pieces[a]} {tails[b]}", files[row // _IN_A_FILE]), data))
        store.apply(Change(added=[*added]))
    store.close()


def _passage(row: int, text: str, file: Document) -> Passage:
    """Every other file is a conversation, in which every sixth passage is the person's."""
    place, is_chat, at = row % _IN_A_FILE + 1, row // _IN_A_FILE % 2, now() - row
    return Passage(
        id=new_id(),
        text=text,
        kind="passage",
        type="semantic",
        domain="general",
        importance=0.5,
        namespace="default",
        writer="import",
        at=at,
        event_start=at,
        event_end=at,
        recorded_at=at,
        source_id=file.source_id,
        document=file.id,
        position=place,
        line=place,
        role=("assistant" if place % 6 else "user") if is_chat else None,
        turn=place // 6 * 2 + 1 + bool(place % 6) if is_chat else None,
        judged_by=rules_name(multilingual=True),
    )
