"""Merkle trees, hashed as in RFC 6962 section 2.1.

The leaves a, b and c have the root node(node(a, b), c). The inclusion path of b is [a, c].
"""

from collections.abc import Sequence
from hashlib import sha256


def leaf_hash(data: bytes) -> bytes:
    return sha256(b"\x00" + data).digest()


def root(leaves: Sequence[bytes]) -> bytes:
    """Return the root hash over these leaf hashes."""
    if len(leaves) <= 1:
        return leaves[0] if leaves else sha256().digest()
    split = _split(len(leaves))
    return _node(root(leaves[:split]), root(leaves[split:]))


def inclusion_path(leaves: Sequence[bytes], index: int) -> list[bytes]:
    """Return the sibling hashes from a leaf up to the root."""
    if len(leaves) == 1:
        return []
    split = _split(len(leaves))
    if index < split:
        return [*inclusion_path(leaves[:split], index), root(leaves[split:])]
    return [*inclusion_path(leaves[split:], index - split), root(leaves[:split])]


def root_from_path(leaf: bytes, index: int, size: int, path: Sequence[bytes]) -> bytes:
    """Return the root that a path leads to. Raise ValueError if it cannot fit such a tree."""
    if not 0 <= index < size or (size == 1) != (not path):
        raise ValueError("the path does not fit the tree")
    if size == 1:
        return leaf
    split = _split(size)
    if index < split:
        return _node(root_from_path(leaf, index, split, path[:-1]), path[-1])
    return _node(path[-1], root_from_path(leaf, index - split, size - split, path[:-1]))


def _node(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def _split(size: int) -> int:
    """Return the largest power of two below `size`."""
    return 1 << ((size - 1).bit_length() - 1)
