"""The sorter: a small recurrent network that reads a message to the companion word by word.

For each word it gets the default embedder's vector of that word in its sentence, and the word's
hashed spelling. It gives the odds of each intent, and of each word starting and ending the subject.
"""

import re
import zlib
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yantrik.models.library import TRAINED
from yantrik.models.runtime import Embedder, open_session
from yantrik.models.tables import Floats

GRAPH = TRAINED / "sorter.onnx"
WIDTH, BUCKETS = 384, 1 << 13
WORD = re.compile(r"\S+")

_FIRST_WORDS, _LAST_WORDS = 48, 16  # what is read of a long message
_LONGEST_WORD = 40


class Reading(NamedTuple):
    intents: Floats  # log odds
    subject: str
    sureness: float  # the chance that these are its very words, if there is a subject
    names_nothing: bool  # whether it is likelier that there is no subject


def read(embedder: Embedder, text: str) -> Reading:
    """`text` must have a word."""
    found = list(WORD.finditer(text))
    found = found[:_FIRST_WORDS] + found[_FIRST_WORDS:][-_LAST_WORDS:]
    vectors, spellings = inputs(embedder, [word[0][:_LONGEST_WORD] for word in found])
    given = {"vectors": vectors[None], "spellings": spellings[None]}
    intents, edges = (output[0] for output in _session().run(None, given))
    scores = edges[1:, 0, None] + edges[None, 1:, 1]  # by start and end
    scores[np.tril_indices(len(scores), -1)] = -np.inf
    start, end = np.unravel_index(scores.argmax(), scores.shape)
    subject = text[found[start].start() : found[end].end()]
    sureness = float(1 / np.exp(scores - scores.max()).sum())
    return Reading(intents, subject, sureness, bool(edges[0].sum() > scores.max()))


def inputs(embedder: Embedder, words: list[str]) -> tuple[Floats, NDArray[np.int64]]:
    """The first place stands for the whole message. With another embedder, vectors are zero."""
    vectors = np.zeros((len(words) + 1, WIDTH), np.float32)
    if embedder.is_default:
        vectors[1:] = embedder.in_context(words)
        vectors[0] = vectors[1:].mean(axis=0)
    return vectors, np.array(list(map(_spelling, ["", *words])), np.int64)


def _spelling(word: str) -> list[int]:
    bare = re.sub(r"\d+", "0", re.sub(r"\W", "", word.lower()))
    mark = word[-1:] * (not word[-1:].isalnum())
    parts = f"={bare}", f"<{bare[:4]}", f">{bare[-3:]}", f"{mark} {word[:1].isupper()}"
    return [zlib.crc32(part.encode(errors="replace")) % BUCKETS for part in parts]


@cache
def _session() -> Any:
    return open_session(GRAPH)
