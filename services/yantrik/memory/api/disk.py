"""Turning an OSError into an error that the caller can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from yantrik.errors import YantrikError


@contextmanager
def on_disk(doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise YantrikError(f"Cannot {doing}: {error.strerror}. Run: yantrik doctor") from error
