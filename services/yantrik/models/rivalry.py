"""Finding the facts that a new one might replace.

"first day at Siemens" is not much like "I work at Bosch". A trained matrix turns a note's vector
toward what the note is about, and away from the value that it gives.
"""

from functools import cache

import numpy as np

from yantrik.models.library import TRAINED
from yantrik.models.tables import Floats

WEIGHTS = TRAINED / "rivalry.npy"


def sought(vectors: Floats) -> Floats:
    """Return for each of the default embedder's vectors the vector to search by."""
    turned = vectors @ _matrix()
    units: Floats = turned / np.maximum(np.linalg.norm(turned, axis=-1, keepdims=True), 1e-12)
    return units


@cache
def _matrix() -> Floats:
    matrix: Floats = np.load(WEIGHTS).astype(np.float32)
    return matrix
