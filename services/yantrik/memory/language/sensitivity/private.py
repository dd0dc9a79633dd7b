"""The trained model of the class `private`. `python -m benchmarks.private train` fits it.

Two linear models score each kind of private text against "ordinary". One reads the words and
shapes of a short stretch of text. The other reads the vector that the write has already computed.
Their scores are averaged. Without vectors from the default embedder, the first decides alone.
"""

import zlib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from yantrik.memory.language.sensitivity import shapes
from yantrik.memory.language.sensitivity.numbers import without_accounts
from yantrik.memory.language.sensitivity.probe import Floats
from yantrik.memory.language.sensitivity.tokens import plain

WEIGHTS = "private.npz"
KINDS = ("code", "identity", "account", "sexuality", "faith", "immigration", "legal")
BUCKETS = 1 << 16

_STRETCH_TOKENS, _STEP_TOKENS = 18, 9
_NEAR_TOKENS = 6

Features = tuple[NDArray[np.intp], Floats]  # buckets, and the amount in each


@dataclass(frozen=True)
class Model:
    """Weights have a column for each kind, and thresholds an entry."""

    embedder: str
    by_words: Floats  # a row for each bucket
    by_vector: Floats  # a row for each of vector_features()
    words_alone: Floats  # thresholds without a vector
    together: Floats  # thresholds with one

    def reads(self, embedder: str, vectors: Floats) -> bool:
        return embedder == self.embedder and 2 * (vectors.shape[1] + 1) == len(self.by_vector)

    def word_scores(self, tokens: list[str]) -> Floats:
        """The scores of the stretch that speaks most for each kind."""
        found = map(word_features, stretches(tokens))
        scores: Floats = np.max([sums @ self.by_words[buckets] for buckets, sums in found], axis=0)
        return scores

    def margins(self, text: str, vector: Floats | None = None) -> Floats:
        """For each kind: above 0 if the text is of it."""
        tokens = read(text)
        scores = self.word_scores(tokens)
        if vector is None or not vector.any():  # all zero if the embedder could read none of it
            return scores - self.words_alone
        together = (scores + vector_features(vector, tokens) @ self.by_vector) / 2
        # A vector of many sentences can drown one of them, so clear words still decide.
        return np.maximum(together - self.together, scores - self.words_alone - 2)


def read(text: str) -> list[str]:
    """Bank accounts and cards are left out: they are finance, though they look like ids."""
    return shapes.read(without_accounts(plain(text)))


def stretches(tokens: list[str]) -> list[list[str]]:
    """Overlapping parts. They cross line ends, since a heading can name the code below it."""
    starts = range(0, max(len(tokens) - _STEP_TOKENS, 1), _STEP_TOKENS)
    return [tokens[start : start + _STRETCH_TOKENS] for start in starts]


def word_features(tokens: list[str]) -> Features:
    """Each token, its letter groups, and each pair of tokens. Near a value, tokens count twice."""
    values = [place for place, token in enumerate(tokens) if shapes.is_value(token)]
    general = ["<value>" if shapes.is_value(token) else token for token in tokens]
    pairs = {
        *zip(["", *tokens], [*tokens, ""], strict=True),
        *zip(["", *general], [*general, ""], strict=True),
    }
    parts = [_hashed([" ".join(pair) for pair in sorted(pairs)], 0.6)]
    for token, near in dict.fromkeys(
        (token, any(abs(place - value) <= _NEAR_TOKENS for value in values))
        for place, token in enumerate(tokens)
    ):
        parts += [_spelling(token, ""), _spelling(token, "near ")][: 1 + near]
    parts.append(_hashed(["any value"] * bool(values), 1))
    buckets, amounts = map(np.concatenate, zip(*parts, strict=True))
    bias = _hashed(["bias"], 3)
    scale = np.float32(max(len(tokens), 3) ** -0.25)
    return np.append(buckets, bias[0]), np.append(amounts * scale, bias[1])


def vector_features(vector: Floats, tokens: list[str]) -> Floats:
    """The vector, and again if there is a value: "door code" is private only beside one."""
    with_bias = np.append(vector, np.float32(1))
    return np.concatenate([with_bias, with_bias * any(map(shapes.is_value, tokens))])


@lru_cache(maxsize=4096)
def _spelling(token: str, prefix: str) -> Features:
    """Letter groups let a typo, a compound or another form count like the word."""
    padded = f" {token[:24]} "
    sizes = () if token[0] == "<" else (3, 4, 5) if token.isascii() else (2, 3, 4)
    groups = [padded[at : at + size] for size in sizes for at in range(len(padded) - size + 1)]
    buckets, amounts = _hashed([prefix + group for group in groups], max(len(groups), 1) ** -0.5)
    whole = _hashed([f"{prefix}={token}"], 0.7)
    return np.append(buckets, whole[0]), np.append(amounts, whole[1])


def _hashed(names: list[str], amount: float) -> Features:
    buckets = [zlib.crc32(name.encode()) % BUCKETS for name in names]
    return np.array(buckets, np.intp), np.full(len(names), amount, np.float32)


@cache
def load() -> Model:
    with files(__package__).joinpath("data", WEIGHTS).open("rb") as file, np.load(file) as saved:
        arrays = {name: saved[name].astype(np.float32) for name in saved if name != "embedder"}
        return Model(str(saved["embedder"]), **arrays)
