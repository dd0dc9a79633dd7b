"""Fitting the model that finds decisions, standing preferences and work left for later."""

from pathlib import Path
from random import Random

import numpy as np

from training import screen
from training.sentences import Sentence
from training.templates import lines
from training.vectors import Vectors
from yantrik.memory.text.labels import stated

_REQUESTS, _REQUEST_WEIGHT = 2500, 0.5


def train(folder: Path, sentences: list[Sentence], embed: Vectors) -> None:
    """Real people's requests, from CLINC150, are added as texts that are none of the three."""
    rows = [row for path in sorted(folder.glob("*.txt")) for row in lines(path)]
    requests = Random(0).sample([one.text for one in sentences if one.source == "clinc"], _REQUESTS)
    kinds = [kind for kind, _ in rows] + ["other"] * len(requests)
    targets = np.array([[kind == name for name in stated.KINDS] for kind in kinds])
    weights = np.ones(targets.shape, np.float32)
    weights[len(rows) :] = _REQUEST_WEIGHT
    screen.train_another(stated.WEIGHTS, [t for _, t in rows] + requests, targets, weights, embed)
