"""Embedding the training texts once. The vectors are kept in the work folder between runs."""

import hashlib
from pathlib import Path

import numpy as np

from yantrik.models.runtime import Embedder, run_each
from yantrik.models.tables import Floats


class Vectors:
    def __init__(self, embedder: Embedder, work: Path) -> None:
        self.embedder, self._file = embedder, work / f"{embedder.card.fingerprint}.npz"
        self._known: dict[str, Floats] = {}
        if self._file.exists():
            with np.load(self._file) as saved:
                self._known = dict(zip(saved["keys"].tolist(), saved["vectors"], strict=True))

    def __call__(self, texts: list[str]) -> Floats:
        keys = [hashlib.blake2b(text.encode(), digest_size=8).hexdigest() for text in texts]
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in self._known}
        self._known |= zip(new, run_each(self.embedder.query, list(new.values())), strict=True)
        return np.array([self._known[key] for key in keys], np.float32)

    def save(self) -> None:
        np.savez(self._file, keys=list(self._known), vectors=list(self._known.values()))
