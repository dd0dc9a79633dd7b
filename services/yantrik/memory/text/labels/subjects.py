"""Telling a note about somebody's life from one about software or other work."""

from yantrik.memory.text.labels import screen
from yantrik.models.library import TRAINED
from yantrik.models.runtime import Embedder
from yantrik.models.tables import Floats

WEIGHTS = TRAINED / "subjects.npz"

_FROM = 1.0  # in log odds: a note that could be either is taken for work


def is_personal(embedder: Embedder, text: str, vector: Floats | None = None) -> bool:
    """Pass `vector` if it is known."""
    if embedder.is_default and vector is None:
        vector = embedder.whole(text)
    return bool(screen.scores(WEIGHTS, text, vector if embedder.is_default else None)[0] > _FROM)
