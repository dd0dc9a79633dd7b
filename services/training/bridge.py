"""Fitting the bridge: the map between the two embedders, and the test for foreign text."""

from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from training.sentences import FOREIGN, Sentence
from training.vectors import Vectors
from yantrik.models import bridge
from yantrik.models.literacy import is_latin
from yantrik.models.tables import Floats

# The share of each set that both embedders read.
_SHARES = {"descriptions": 0.5, "notes": 0.2, "questions": 0.15, "clinc": 0.1, "templates": 0.1}
_SHARES |= {FOREIGN: 1, "joined": 0, "terms": 0.3, "requests": 0.4, "fragments": 0.1, "pairs": 0.2}
_RIDGE = 0.2
_TRANSLATION_WEIGHT = 3
# A fitted map alone makes all texts more alike, and a rotation alone fits worse.
_OF_THE_FIT, _OF_THE_ROTATION = 0.8, 0.3
_ONLY_ENGLISH = {"notes", "questions", "clinc", "terse", "sensitive"}
_FALSE_ALARMS = 0.0003  # the share of English texts that may be taken for foreign


def sample(sentences: list[Sentence]) -> list[Sentence]:
    return [one for one in sentences if Random(one.text).random() < _SHARES.get(one.source, 0.8)]


def train(sentences: list[Sentence], english: Vectors, multilingual: Vectors) -> None:
    chosen = sample(sentences)
    chosen += [one for one in chosen if one.english] * (_TRANSLATION_WEIGHT - 1)
    given = multilingual([one.text for one in chosen])
    wanted = english([one.english or one.text for one in chosen])
    np.savez_compressed(
        bridge.WEIGHTS,
        mapping=_mapping(given, wanted).astype(np.float16),
        foreignness=_foreignness(sentences, english),
    )
    bridge.weights.cache_clear()


def _mapping(given: Floats, wanted: Floats) -> Floats:
    x, y = given - given.mean(axis=0), wanted - wanted.mean(axis=0)
    fitted = np.linalg.solve(x.T @ x + _RIDGE * np.eye(x.shape[1]), x.T @ y)
    left, _, right = np.linalg.svd(x.T @ y)
    matrix = _OF_THE_FIT * fitted + _OF_THE_ROTATION * left @ right
    return np.vstack([matrix, wanted.mean(axis=0) - given.mean(axis=0) @ matrix])


def _foreignness(sentences: list[Sentence], english: Vectors) -> Floats:
    latin = [one for one in sentences if is_latin(one.text)]
    vectors, doubt = english([one.text for one in latin]), english.embedder.literacy.doubt
    inputs = np.array(list(map(bridge.foreignness_inputs, vectors, (doubt(s.text) for s in latin))))
    is_foreign = [one.source == FOREIGN for one in latin]
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=500).fit(inputs, is_foreign)
    weights: Floats = model.coef_[0].astype(np.float32)
    # The test is not run on a text whose words leave no doubt.
    odds = np.where(inputs[:, -2] > 0, inputs @ weights, -99)
    odds = odds[[one.source in _ONLY_ENGLISH for one in latin]]
    weights[-1] -= np.quantile(odds, 1 - _FALSE_ALARMS)
    return weights
