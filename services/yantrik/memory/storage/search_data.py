"""Computing what the indexes need of a memory."""

from yantrik.memory.model.arrays import Floats
from yantrik.memory.model.records import SearchData
from yantrik.memory.storage.index import vectors, words
from yantrik.memory.text import terms
from yantrik.memory.text.speakers import speaker_terms
from yantrik.models.runtime import Embedder


def search_data(embedder: Embedder, text: str, passages: Floats | None = None) -> SearchData:
    """Compute a text's terms and vectors. Pass `passages` if the vectors are already known."""
    return SearchData(
        digest=terms.digest(text),
        terms=search_terms(text),
        model=embedder.card.fingerprint,
        vectors=vectors.encode(embedder.passages(text) if passages is None else passages),
    )


def search_terms(text: str) -> bytes:
    return words.encode([*(term for term, _ in terms.terms(text)), *speaker_terms(text)])
