"""Finding a record by its id, or by the start of its id."""

import re
from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from yantrik.surface.wire import NotFound, Refusal


class _HasId(Protocol):
    @property
    def id(self) -> str: ...


Record = TypeVar("Record")
Listed = TypeVar("Listed", bound=_HasId)

_PREFIX = re.compile(r"[0-9a-f]{4,}")


def find_among(untrusted_id: str, visible: Iterable[Listed], noun: str, lister: str) -> Listed:
    """Like `find_by_prefix`, for a caller that has all its visible records at hand."""
    return find_by_prefix(
        untrusted_id, lambda prefix: (r for r in visible if r.id.startswith(prefix)), noun, lister
    )


def find_by_prefix(
    untrusted_id: str, starting_with: Callable[[str], Iterable[Record]], noun: str, lister: str
) -> Record:
    """Return the one record whose id starts with what the caller typed.

    `starting_with` gives the caller's visible records for a checked, lower-case prefix, so a
    hidden record looks missing. `lister` is the command that shows the ids.
    """
    prefix = untrusted_id.strip().lower()
    found = list(starting_with(prefix)) if _PREFIX.fullmatch(prefix) else []
    if not found:
        raise NotFound(
            f"No {noun} has that id. Give at least its first 4 characters, "
            f"as `{lister}` shows them."
        )
    if len(found) > 1:
        raise Refusal(f"{len(found)} ids start with {prefix}. Give more of the id.")
    return found[0]
