"""Does a text tell of someone's health or money? Minds need a grant of its own for each."""

from yantrik.memory.language.sensitivity import probe
from yantrik.memory.language.sensitivity.evidence import ENOUGH, weigh
from yantrik.memory.language.sensitivity.lexicon import CLASSES
from yantrik.models.windows import windows

__all__ = ["CLASSES", "classify"]


def classify(text: str, vectors: probe.Floats | None = None, embedder: str = "") -> frozenset[str]:
    """The classes of a text. `vectors` are its passages, from the model named `embedder`.

    The vectors can add a class but never take one away: a miss leaks, a false alarm only hides.
    """
    evidence = weigh(text)
    found = {name for name in CLASSES if evidence.points[name] >= ENOUGH}
    if vectors is not None and probe.load().reads(embedder, vectors):
        passages = [evidence] if len(vectors) == 1 else map(weigh, windows(text))
        for vector, passage in zip(vectors, passages, strict=True):
            found |= probe.load().classes(vector, passage, len(vectors))
    return frozenset(found)
