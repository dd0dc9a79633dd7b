"""Splitting what does not fit one request."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batched(
    items: Iterable[Item], limit: int, size: Callable[[Item], int] = lambda item: 1
) -> Iterator[list[Item]]:
    """Group items so that each group's sizes add up to at most `limit`, or it is one item."""
    batch, total = list[Item](), 0
    for item in items:
        if batch and total + size(item) > limit:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size(item)
    if batch:
        yield batch
