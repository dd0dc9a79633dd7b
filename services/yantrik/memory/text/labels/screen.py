"""The screen: a quick trained model that gives a text the log odds of each label.

A linear model reads the text's words and shapes. A network with one hidden layer reads its vector,
which a write has computed anyway. Their odds are averaged. With no vector the words decide alone.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from yantrik.memory.text.labels import features
from yantrik.memory.text.labels.names import LABELS, PRIVATE_KINDS
from yantrik.models import bridge
from yantrik.models.library import TRAINED
from yantrik.models.tables import Floats

WEIGHTS = TRAINED / "screen.npz"

_NEEDS_A_VALUE = np.isin(LABELS, ["code", "identity", "account"])
_SHARE_OF_WORDS = 0.5
# Few words of any other language were in training, but a code has the same shape in all.
_SHARE_OF_FOREIGN_WORDS = np.where(_NEEDS_A_VALUE, 0.5, 0.25).astype(np.float32)
# Half of the foreign training texts are sensitive, which is far more than in life.
_FOREIGN_EXCESS = np.isin(LABELS, [*PRIVATE_KINDS, "health", "finance"]) & ~_NEEDS_A_VALUE

Odds = dict[str, float]  # by label


@dataclass(frozen=True)
class _Weights:
    by_words: Floats  # bucket x label
    hidden: Floats  # vector feature x hidden unit
    by_hidden: Floats  # hidden unit x label, with a last row that is added


def odds(text: str, vector: Floats | None = None) -> Odds:
    """`vector` must be the default embedder's."""
    tokens = features.read(text)
    if vector is not None and bridge.is_carried(vector):
        found = _mixed(_load(WEIGHTS), tokens, vector, _SHARE_OF_FOREIGN_WORDS) - _FOREIGN_EXCESS
    else:
        found = _mixed(_load(WEIGHTS), tokens, vector, _SHARE_OF_WORDS)
    if not features.has_value(tokens):
        found[_NEEDS_A_VALUE] = -np.inf
    return dict(zip(LABELS, found.tolist(), strict=True))


def scores(weights: Path, text: str, vector: Floats | None = None) -> Floats:
    """Return the log odds from another model of this shape."""
    return _mixed(_load(weights), features.read(text), vector, _SHARE_OF_WORDS)


def _mixed(
    weights: _Weights, tokens: list[str], vector: Floats | None, share: Floats | float
) -> Floats:
    """`share` is that of the words."""
    buckets, amounts = features.word_features(tokens)
    found: Floats = amounts @ weights.by_words[buckets]
    if vector is not None and vector.any():  # all zero if the embedder could read none of it
        hidden = np.maximum(features.vector_features(vector, tokens) @ weights.hidden, 0)
        meaning = hidden @ weights.by_hidden[:-1] + weights.by_hidden[-1]
        found = share * found + (1 - share) * meaning
    return found


@cache
def _load(path: Path) -> _Weights:
    with np.load(path) as saved:
        return _Weights(**{name: saved[name].astype(np.float32) for name in saved})
