"""Tables of token vectors, at four bits a number. They are mapped, so only rows in use take RAM."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# The sixteen values that fit normally distributed numbers best (Lloyd and Max).
_POSITIVE = (0.1284, 0.3881, 0.6568, 0.9424, 1.2562, 1.6181, 2.0690, 2.7326)
_LEVELS = np.array([*(-level for level in reversed(_POSITIVE)), *_POSITIVE], np.float32)
_PAIRS = np.stack([_LEVELS.repeat(16), np.tile(_LEVELS, 16)], axis=1)  # by byte
_GROUP = 64  # numbers that share a scale
_ROWS_A_STEP = 8192


class Table:
    def __init__(self, path: Path) -> None:
        self._rows = np.load(path, mmap_mode="r")

    def __getitem__(self, ids: Sequence[int]) -> Floats:
        rows = self._rows[list(ids)]
        groups = _PAIRS[rows["levels"]].reshape(len(rows), -1, _GROUP)
        vectors: Floats = (groups * rows["scales"][..., None]).reshape(len(rows), -1)
        return vectors


def save(path: Path, vectors: Floats) -> None:
    count, width = vectors.shape
    rows = np.zeros(count, [("scales", "<f2", width // _GROUP), ("levels", "u1", width // 2)])
    for start in range(0, count, _ROWS_A_STEP):
        part = slice(start, start + _ROWS_A_STEP)
        groups = vectors[part].reshape(-1, width // _GROUP, _GROUP)
        # Allow for a few large numbers, which matter more than the rest.
        spread = np.maximum(np.sqrt((groups**2).mean(2)), np.abs(groups).max(2) / _LEVELS[-1])
        scaled = (groups / np.maximum(spread, 1e-6)[..., None]).reshape(-1, width)
        levels = np.searchsorted((_LEVELS[1:] + _LEVELS[:-1]) / 2, scaled)
        rows["scales"][part], rows["levels"][part] = spread, levels[:, ::2] << 4 | levels[:, 1::2]
    np.save(path, rows)
