"""Fitting the models for statements: a decision, a rule or a to-do; personal or not."""

from pathlib import Path
from random import Random

import numpy as np

from training import screen
from training.sentences import Sentence
from training.templates import lines
from training.vectors import Vectors
from yantrik.memory.text.labels import stated, subjects

_WITH_SUBJECTS = ("classes", "sensitive", "terse", "requests")
_REQUESTS, _REQUEST_WEIGHT = 2500, 0.5


def train_subjects(sentences: list[Sentence], embed: Vectors) -> None:
    """Fit the model that tells personal notes from technical ones."""
    written = [
        one for one in sentences if one.source in _WITH_SUBJECTS and "request" not in one.labels
    ]
    targets = np.array([["technical" not in one.labels] for one in written])
    share = targets.mean()
    weights = np.where(targets, 0.5 / share, 0.5 / (1 - share)).astype(np.float32)
    screen.train_another(subjects.WEIGHTS, [one.text for one in written], targets, weights, embed)


def train(folder: Path, sentences: list[Sentence], embed: Vectors) -> None:
    """Real people's requests, from CLINC150, are added as texts that are none of the three."""
    rows = [row for path in sorted(folder.glob("*.txt")) for row in lines(path)]
    requests = Random(0).sample([one.text for one in sentences if one.source == "clinc"], _REQUESTS)
    kinds = [kind for kind, _ in rows] + ["other"] * len(requests)
    targets = np.array([[kind == name for name in stated.KINDS] for kind in kinds])
    weights = np.ones(targets.shape, np.float32)
    weights[len(rows) :] = _REQUEST_WEIGHT
    screen.train_another(stated.WEIGHTS, [t for _, t in rows] + requests, targets, weights, embed)
