"""The judge: a small language model that we train to read one or two English texts closely.

It is several times slower than the embedder, so callers first narrow down what to show it.
"""

import re
import threading
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np
from onnxruntime import InferenceSession
from tokenizers import Encoding, Tokenizer

from yantrik.models.library import GRAPH, TABLE, TOKENIZER, TRAINED
from yantrik.models.runtime import open_session, run_each
from yantrik.models.tables import Floats, Table

FOLDER = TRAINED / "judge"
MAX_TOKENS = 128
MARKS_A_TASK = 4
ABOUT_ONE_TEXT = ("health", "finance", "private", "request")
OUTPUTS = (*ABOUT_ONE_TEXT, "clash", "answers")
EARLIER = "Earlier: "  # starts a text that is known to have been replaced

_MAX_CHARACTERS = 800  # more than MAX_TOKENS can hold
_WORD = re.compile(r"\b[a-zà-ÿ]{3,}\b")  # in lower case, so no name
_KNOWN_SHARE = 0.75


class Task(IntEnum):
    DESCRIBE = 0
    CLASH = 1
    ANSWER = 2


def marks(task: Task, encoded: Encoding) -> list[int]:
    """Give each token a number for the task, its text, and whether the other text has it too."""
    tokens = list(zip(encoded.ids, encoded.type_ids, strict=True))
    present = set(tokens)
    return [MARKS_A_TASK * task + 2 * side + ((id_, 1 - side) in present) for id_, side in tokens]


class _Loaded(NamedTuple):
    tokenizer: Tokenizer
    table: Table
    session: InferenceSession


class Judge:
    """Every verdict is in log odds. The model is loaded at first use."""

    def __init__(self, folder: Path = FOLDER) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._loaded: _Loaded | None = None

    def describe(self, texts: Sequence[str]) -> Floats:
        """Return a row for each text, with a verdict for each of ABOUT_ONE_TEXT."""
        return self._run(Task.DESCRIBE, [(text,) for text in texts])[:, : len(ABOUT_ONE_TEXT)]

    def clashes(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Judge for each (older, newer) whether the newer text makes the older one untrue."""
        return self._run(Task.CLASH, pairs)[:, OUTPUTS.index("clash")]

    def answers(self, question: str, texts: Sequence[str]) -> Floats:
        """Judge for each text whether it answers the question."""
        pairs = [(text, question) for text in texts]
        return self._run(Task.ANSWER, pairs)[:, OUTPUTS.index("answers")]

    def knows_the_words(self, text: str) -> bool:
        """Whether its vocabulary has most of the words whole, which is a rough test for English."""
        words = _WORD.findall(text[:_MAX_CHARACTERS])
        known = sum(self._load().tokenizer.token_to_id(f"▁{word}") is not None for word in words)
        return known >= _KNOWN_SHARE * len(words)

    def _run(self, task: Task, inputs: Sequence[tuple[str, ...]]) -> Floats:
        def one(texts: tuple[str, ...]) -> Floats:
            tokenizer, table, session = self._load()
            encoded = tokenizer.encode(*(text[:_MAX_CHARACTERS] for text in texts))
            marked = np.array([marks(task, encoded)], np.int64)
            feed = {"tokens": table[encoded.ids][None], "marks": marked}
            verdicts: Floats = session.run(None, feed)[0][0]
            return verdicts

        return run_each(one, inputs).reshape(-1, len(OUTPUTS))

    def _load(self) -> _Loaded:
        with self._lock:
            if self._loaded is None:
                self._loaded = _Loaded(
                    Tokenizer.from_file(str(self._folder / TOKENIZER)),
                    Table(self._folder / TABLE),
                    open_session(self._folder / GRAPH),
                )
            return self._loaded
