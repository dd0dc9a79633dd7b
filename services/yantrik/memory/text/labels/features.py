"""The numbers that the screen reads: a text's hashed words and shapes, and its vector."""

import re
import unicodedata
import zlib
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from yantrik.memory.text.labels import shapes
from yantrik.memory.text.labels.numbers import without_accounts
from yantrik.models.tables import Floats

BUCKETS = 1 << 17

_NEAR_TOKENS = 6
_MARKS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff]")

Features = tuple[NDArray[np.intp], Floats]  # buckets, and the amount in each


def plain(text: str) -> str:
    """Remove accents, invisible characters and typographic variants."""
    if text.isascii():
        return text
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", text.replace("’", "'")))
    return unicodedata.normalize("NFC", bare)


def has_value(tokens: list[str]) -> bool:
    return any(map(shapes.is_value, tokens))


def read(text: str) -> list[str]:
    """Return the tokens, without bank accounts and cards: those look like ids, but are finance."""
    return shapes.read(without_accounts(plain(text)))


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
