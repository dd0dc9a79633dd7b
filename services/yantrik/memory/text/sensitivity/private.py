"""The trained model of the class `private`. `python -m benchmarks.private train` fits it.

Two parts give the log odds of each kind of private text against "ordinary". A linear model reads
the words and shapes of a short stretch of text. A network with one hidden layer reads the vector
that the write has already computed. Their scores are averaged. Without vectors from the default
embedder, the words decide alone.
"""

import zlib
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from yantrik.memory.text.sensitivity import shapes
from yantrik.memory.text.sensitivity.numbers import without_accounts
from yantrik.memory.text.sensitivity.probe import Floats
from yantrik.memory.text.sensitivity.tokens import overlapping, plain

WEIGHTS = "private.npz"
# The log odds above which a text is of a kind: with a vector, and by words alone.
# Most are below 0, because a miss leaks and a false alarm only hides.
_THRESHOLDS = {
    "code": (-1.9, -1.8),
    "identity": (-1.9, -1.8),
    "account": (0.5, 1.0),
    "password": (-0.6, -0.5),  # or any code that is given without digits
    "sexuality": (-2.0, -1.0),
    "faith": (-2.0, -1.0),
    "immigration": (-2.0, -1.0),
    "legal": (-2.0, -1.0),
}
KINDS = tuple(_THRESHOLDS)
BUCKETS = 1 << 16

_TOGETHER, _WORDS_ALONE = np.array(list(_THRESHOLDS.values()), np.float32).T
_NEEDS_A_VALUE = np.isin(KINDS, ["code", "identity", "account"])
# A dial's combination is several small numbers among words. The model takes it for a password,
# since it has no long number, but it gets the lower threshold of a code.
_DIAL_NUMBERS, _PASSWORD = 3, KINDS.index("password")
_AS_FOR_A_CODE = _THRESHOLDS["password"][0] - _THRESHOLDS["code"][0]
_STRETCH_TOKENS, _STEP_TOKENS = 18, 9
_NEAR_TOKENS = 6

Features = tuple[NDArray[np.intp], Floats]  # buckets, and the amount in each


@dataclass(frozen=True)
class Model:
    embedder: str
    by_words: Floats  # bucket x kind
    by_vector: Floats  # vector feature x kind
    hidden: Floats  # vector feature x hidden unit
    by_hidden: Floats  # hidden unit x kind

    def reads(self, embedder: str, vectors: Floats | None) -> bool:
        fits = vectors is None or 2 * (vectors.shape[1] + 1) == len(self.by_vector)
        return embedder == self.embedder and fits

    def margins(self, text: str, vector: Floats | None = None) -> Floats:
        """Return a number for each kind, which is above 0 if the text is of that kind."""
        tokens = read(text)
        found = map(word_features, stretches(tokens))
        scores = np.max([amounts @ self.by_words[buckets] for buckets, amounts in found], axis=0)
        margins = scores - _WORDS_ALONE
        if vector is not None and vector.any():  # all zero if the embedder could read none of it
            given = vector_features(vector, tokens)
            meaning = given @ self.by_vector + np.maximum(given @ self.hidden, 0) @ self.by_hidden
            margins = (scores + meaning) / 2 - _TOGETHER
        if tokens.count("<small>") >= _DIAL_NUMBERS:
            margins[_PASSWORD] += _AS_FOR_A_CODE
        return np.where(_NEEDS_A_VALUE & (not has_value(tokens)), np.float32(-np.inf), margins)


def has_value(tokens: list[str]) -> bool:
    return any(map(shapes.is_value, tokens))


def read(text: str) -> list[str]:
    """Return the tokens, without bank accounts and cards: those look like ids, but are finance."""
    return shapes.read(without_accounts(plain(text)))


def stretches(tokens: list[str]) -> list[list[str]]:
    """Return overlapping parts. They cross lines, since a heading can name the code below it."""
    return overlapping(tokens, _STRETCH_TOKENS, _STEP_TOKENS)


def word_features(tokens: list[str]) -> Features:
    """Hash each token, its letter groups, and each pair. Tokens near a value count twice."""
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
        parts += [_spelling(token, prefix) for prefix in (("", "near ") if near else ("",))]
    parts.append(_hashed(["any value"] if values else [], 1))
    buckets, amounts = map(np.concatenate, zip(*parts, strict=True))
    bias = _hashed(["bias"], 3)
    scale = np.float32(max(len(tokens), 3) ** -0.25)
    return np.append(buckets, bias[0]), np.append(amounts * scale, bias[1])


def vector_features(vector: Floats, tokens: list[str]) -> Floats:
    """Return the vector, repeated if there is a value: "door code" is private only beside one."""
    with_bias = np.append(vector * 4, np.float32(1))
    return np.concatenate([with_bias, with_bias * has_value(tokens)])


@lru_cache(maxsize=4096)
def _spelling(token: str, prefix: str) -> Features:
    """Hash a token and its letter groups, so that a typo or compound counts like the word."""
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
