"""Computing what the indexes need of a memory or a passage."""

from yantrik.memory.model.arrays import Floats
from yantrik.memory.model.records import Memory, Passage, SearchData
from yantrik.memory.storage.index import vectors, words
from yantrik.memory.text import terms
from yantrik.memory.text.speakers import speaker_terms
from yantrik.models.runtime import Embedder


def search_data(embedder: Embedder, memory: Memory, known: Floats | None = None) -> SearchData:
    """Compute the terms and vectors. Pass `known` if the vectors have been computed."""
    encoded = vectors.encode(vectors_of(embedder, memory) if known is None else known)
    fingerprint = embedder.card.fingerprint
    return SearchData(terms.digest(memory.text), search_terms(memory), fingerprint, encoded)


def without_vectors(passage: Passage) -> SearchData:
    return SearchData(terms.digest(passage.text), search_terms(passage), "", b"")


def vectors_of(embedder: Embedder, memory: Memory) -> Floats:
    """Return a vector for each window of a memory. A passage has one, to save RAM."""
    if isinstance(memory, Passage):
        return embedder.whole(memory.in_context)[None]
    return embedder.passages(memory.text)


def search_terms(memory: Memory) -> bytes:
    if isinstance(memory, Passage):
        return words.encode(term for term, _ in terms.terms(memory.in_context))
    text = memory.text
    return words.encode([*(term for term, _ in terms.terms(text)), *speaker_terms(text)])
