"""Does a text tell of someone's health or money? Minds need a grant of its own for each."""

import numpy as np
from numpy.typing import NDArray

from yantrik.memory.language.sensitivity import evidence
from yantrik.memory.language.sensitivity.lexicon import CLASSES

__all__ = ["CLASSES", "classify"]


def classify(
    text: str, vectors: NDArray[np.float32] | None = None, embedder: str = ""
) -> frozenset[str]:
    """The classes of a text. `vectors` are its passages, from the model named `embedder`."""
    scores = evidence.weigh(text)
    return frozenset(name for name in CLASSES if scores[name] >= evidence.ENOUGH)
