"""Large stores, made up from real turns, since embedding a million texts would take hours.

Each memory joins two random turns: their words, and a random blend of their real vectors.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from yantrik.memory.model.change import Change
from yantrik.memory.model.records import DAY, Memory, SearchData, now
from yantrik.memory.storage.index import vectors, words
from yantrik.memory.storage.store.database import Store
from yantrik.memory.text.speakers import speaker_terms
from yantrik.memory.text.terms import digest, terms
from yantrik.memory.upgrade.progress import rules_hash
from yantrik.models.tables import Floats

RARE_NAMESPACE = "rare"
RARE_COUNT = 5

_JOINT = " | "
_BATCH = 5000
_SESSION_TURNS = 20
_SECOND_CHARACTERS = 80
_SPAN_SECONDS = 4 * 365 * DAY


@dataclass(frozen=True)
class Corpus:
    """A smaller corpus is always the start of a larger one."""

    turns: list[str]
    turn_vectors: Floats

    def batches(self, size: int) -> Iterator[tuple[list[str], Floats]]:
        random = np.random.default_rng(7)
        tails = [turn.partition(": ")[2][:_SECOND_CHARACTERS] for turn in self.turns]
        for start in range(0, size, _BATCH):
            first, second = random.integers(len(self.turns), size=(2, _BATCH))[:, : size - start]
            share = random.uniform(0.3, 0.9, (_BATCH, 1)).astype(np.float32)[: size - start]
            blend = self.turn_vectors[first] + share * self.turn_vectors[second]
            texts = [
                f"{self.turns[a]}{_JOINT}{tails[b]}" for a, b in zip(first, second, strict=True)
            ]
            yield texts, blend / np.linalg.norm(blend, axis=1, keepdims=True)

    def matrix(self, size: int) -> Floats:
        return np.concatenate([blend for _, blend in self.batches(size)])

    def write_store(self, home: Path, size: int, model: str) -> None:
        (home / "state/memory").mkdir(parents=True)
        store, began = Store(home / "state/memory/memory.duckdb"), now() - _SPAN_SECONDS
        for texts, blend in self.batches(size):
            added = [
                (_memory(row, size, text, began), _derived(text, vector, model))
                for row, (text, vector) in enumerate(zip(texts, blend, strict=True), store.last_seq)
            ]
            store.apply(Change(added=added, checked_through=store.last_seq + len(added)))
        store.close()
        # It is no store to be upgraded.
        (home / "state/memory/rules").write_text(rules_hash(multilingual=True))


def _memory(row: int, size: int, text: str, began: float) -> Memory:
    at = round(began + _SPAN_SECONDS * row / size)
    return Memory(
        id=f"{(row + 1) * 0x9E3779B97F4A7C15 % (1 << 64):016x}",
        text=text,
        kind="user",
        type="semantic",
        domain="general",
        importance=0.5,
        namespace="default" if row % (size // RARE_COUNT) else RARE_NAMESPACE,
        writer="import",
        at=at,
        event_start=at,
        event_end=at,
        recorded_at=at,
        session=f"s{row // _SESSION_TURNS}",
        ref=str(row),
    )


def _derived(text: str, vector: Floats, model: str) -> SearchData:
    found = [*chain.from_iterable(map(_terms_of, text.split(_JOINT))), *speaker_terms(text)]
    return SearchData(digest(text), words.encode(found), model, vectors.encode(vector[None]))


@cache
def _terms_of(part: str) -> list[str]:
    return [term for term, _ in terms(part)]
