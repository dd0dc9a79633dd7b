"""A linear probe on passage vectors, for facts that use none of the lexicon's terms.

`python -m benchmarks.classes train` writes its weights.
"""

import json
import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from yantrik.memory.text.sensitivity.evidence import Evidence
from yantrik.memory.text.sensitivity.lexicon import CLASSES

Floats = NDArray[np.float32]

WEIGHTS = "probe.json"
# The lexicon was tuned on the training set, so a fitted weight would trust it too much.
PER_POINT = 1.0
_CONTEXT = 4  # features after the vector


@dataclass(frozen=True)
class Probe:
    embedder: str
    weights: Floats  # a row for each class, over features()

    def reads(self, embedder: str, vectors: Floats) -> bool:
        return embedder == self.embedder and vectors.shape[1] + _CONTEXT == self.weights.shape[1]

    def scores(self, vector: Floats, evidence: Evidence) -> Floats:
        """Return a score for each class, which is above 0 if the passage belongs to it."""
        points = np.array([evidence.points[name] for name in CLASSES], np.float32)
        return self.weights @ features(vector, evidence) + PER_POINT * points

    def classes(self, vector: Floats, evidence: Evidence, passages: int) -> set[str]:
        """Return a passage's classes. The more passages its text has, the higher it must score."""
        if not vector.any():  # the model could read none of it
            return set()
        scores = self.scores(vector, evidence) - math.log(passages)
        return {name for name, score in zip(CLASSES, scores, strict=True) if score > 0}


def features(vector: Floats, evidence: Evidence) -> Floats:
    context = np.array([evidence.personal, evidence.technical, evidence.figurative, 1], np.float32)
    return np.concatenate([vector, context])


@cache
def load() -> Probe:
    saved = json.loads(files(__package__).joinpath("data", WEIGHTS).read_bytes())
    return Probe(saved["embedder"], np.array([saved[name] for name in CLASSES], np.float32))
