"""Evidence recall@10 on LoCoMo: ours through the socket, and the baselines beside it."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import bm25s
import numpy as np
import Stemmer

from benchmarks import peer, service
from benchmarks.locomo import TOP_K, Conversation
from benchmarks.report import Row
from yantrik.models.runtime import Embedder
from yantrik.models.tables import Floats

Search = Callable[[str], list[str]]

OURS, DEEP, BM25, DENSE = "ours", "ours, deep", "BM25", "dense"


class Scores:
    def __init__(self) -> None:
        self.recall: dict[str, list[float]] = defaultdict(list)
        self.ms: dict[str, list[float]] = defaultdict(list)

    def add(self, name: str, conversation: Conversation, search: Search) -> None:
        for question in conversation.questions:
            began = time.perf_counter()
            refs = search(question.text)
            self.ms[name].append((time.perf_counter() - began) * 1000)
            self.recall[name].append(question.score(refs))


def measure(
    conversations: list[Conversation],
    vectors: list[Floats],
    embedder: Embedder,
    peer_python: Path,
    folder: Path,
) -> list[Row]:
    scores = Scores()
    for conversation, matrix in zip(conversations, vectors, strict=True):
        _ours(scores, conversation, folder / conversation.name)
        scores.add(BM25, conversation, _bm25(conversation))
        scores.add(DENSE, conversation, _dense(conversation, matrix, embedder))
        with peer.running(peer_python, folder / f"{conversation.name}.peer", embedder) as theirs:
            for turn, vector in zip(conversation.turns, matrix, strict=True):
                theirs.record(turn["text"], turn["ref"], vector)
            scores.add(peer.NAME, conversation, lambda query: theirs.recall(query)[0])
    recall = {name: statistics.mean(values) for name, values in scores.recall.items()}
    beside = ", ".join(f"{name} {recall[name]:.3f}" for name in (peer.NAME, BM25, DENSE))
    title = f"LoCoMo recall@10, {len(scores.recall[OURS])} questions"
    return [
        Row(title, recall[OURS], "", at_least=0.75, beside=beside),
        Row("The same with `deep`", recall[DEEP], "", at_least=0.81),
        Row("`deep` p50", statistics.median(scores.ms[DEEP]), "ms", at_most=250),
    ]


def _ours(scores: Scores, conversation: Conversation, home: Path) -> None:
    with service.running(home) as ours:
        ours.load(conversation.turns)

        def search(query: str, deep: bool = False) -> list[str]:
            return [hit["ref"] for hit in ours.client.act("recall", query=query, deep=deep)["hits"]]

        scores.add(OURS, conversation, search)
        scores.add(DEEP, conversation, lambda query: search(query, deep=True))


def _bm25(conversation: Conversation) -> Search:
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(
        bm25s.tokenize([t["text"] for t in conversation.turns], **options), show_progress=False
    )

    def search(query: str) -> list[str]:
        rows, _ = index.retrieve(bm25s.tokenize([query], **options), k=TOP_K, show_progress=False)
        return [conversation.turns[row]["ref"] for row in rows[0]]

    return search


def _dense(conversation: Conversation, matrix: Floats, embedder: Embedder) -> Search:
    def search(query: str) -> list[str]:
        rows = np.argsort(-(matrix @ embedder.query(query)))[:TOP_K]
        return [conversation.turns[row]["ref"] for row in rows]

    return search
