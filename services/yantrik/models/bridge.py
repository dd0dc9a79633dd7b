"""Embedding other languages in the default embedder's space, so that one index serves them all.

A multilingual model gives a sentence and its translation nearly the same vector. A fitted linear
map then turns that vector into the one that the default embedder gives the English sentence.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from yantrik.models.library import TRAINED
from yantrik.models.tables import Floats

WEIGHTS = TRAINED / "bridge.npz"

# The default embedder always leaves this dimension at 0. A bridged vector has a small mark there,
# so a stored vector tells by itself which model made it.
_MARKED, _MARK = 127, 0.02


class Weights(NamedTuple):
    mapping: Floats  # with a last row that is added
    foreignness: Floats  # for the default embedder's vector, Literacy.doubt and a constant


@cache
def weights() -> Weights:
    with np.load(WEIGHTS) as saved:
        return Weights(*(saved[name].astype(np.float32) for name in Weights._fields))


def foreignness(vector: Floats, doubt: float) -> float:
    """Return the log odds that a text in Latin letters is not English.

    The default embedder gives all such texts much the same vector, and that gives them away.
    """
    return float(foreignness_inputs(vector, doubt) @ weights().foreignness)


def foreignness_inputs(vector: Floats, doubt: float) -> Floats:
    return np.append(vector, np.array([np.log1p(doubt) / 4, 1], np.float32))


def carried(vector: Floats) -> Floats:
    """Carry a vector of the multilingual model over."""
    if not vector.any():  # it could read none of the text
        return vector
    mapping = weights().mapping
    mapped: Floats = vector @ mapping[:-1] + mapping[-1]
    mapped /= np.linalg.norm(mapped)
    mapped[_MARKED] = _MARK
    return mapped


def is_carried(vector: Floats) -> bool:
    return bool(vector[_MARKED] > _MARK / 2)
