"""The screen: a quick trained model that gives a text the log odds of each label.

A linear model reads the text's words and shapes. A network with one hidden layer reads its vector,
which a write has computed anyway. Their odds are averaged. With no vector the words decide alone.
"""

from dataclasses import dataclass
from functools import cache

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
    weights, tokens = _load(), features.read(text)
    buckets, amounts = features.word_features(tokens)
    found = amounts @ weights.by_words[buckets]
    if vector is not None and vector.any():  # all zero if the embedder could read none of it
        hidden = np.maximum(features.vector_features(vector, tokens) @ weights.hidden, 0)
        meaning = hidden @ weights.by_hidden[:-1] + weights.by_hidden[-1]
        is_foreign = bridge.is_carried(vector)
        share = _SHARE_OF_FOREIGN_WORDS if is_foreign else _SHARE_OF_WORDS
        found = share * found + (1 - share) * meaning - _FOREIGN_EXCESS * np.float32(is_foreign)
    if not features.has_value(tokens):
        found[_NEEDS_A_VALUE] = -np.inf
    return dict(zip(LABELS, found.tolist(), strict=True))


@cache
def _load() -> _Weights:
    with np.load(WEIGHTS) as saved:
        return _Weights(**{name: saved[name].astype(np.float32) for name in saved})
