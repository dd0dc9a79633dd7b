"""A change: everything that one transaction does to the store."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from yantrik.memory.model.records import (
    Classed,
    Derivation,
    Link,
    Memory,
    Record,
    SearchData,
    Why,
    now,
)


@dataclass
class Change:
    added: list[tuple[Memory, SearchData]] = field(default_factory=list)
    updated: list[Memory] = field(default_factory=list)  # only their mutable fields are written
    saved: list[Link] = field(default_factory=list)  # new, or replacing the link with that id
    removed: list[Record] = field(default_factory=list)
    derivations: list[Derivation] = field(default_factory=list)  # see `supersede`
    reinstated: list[str] = field(default_factory=list)  # see `reinstate`

    # Bookkeeping, which changes no fact.
    used: list[Memory] = field(default_factory=list)  # only their use counts are written
    embedded: dict[str, SearchData] = field(default_factory=dict)  # by id, for a new model
    terms: dict[str, bytes] = field(default_factory=dict)  # by id; needs a reindex afterwards
    checked_through: int | None = None  # the memories up to this seq are checked for conflicts
    recheck: list[str] = field(default_factory=list)  # ids to check for conflicts again
    counts: bool = False  # take a counter even if no row is written, for a tombstone to carry

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @classmethod
    def saving(cls, items: Iterable[Classed]) -> Self:
        """Return the change that writes back these stored records."""
        change = cls()
        for item in items:
            if isinstance(item, Memory):
                change.updated.append(item)
            else:
                change.saved.append(item)
        return change

    def supersede(
        self, memory: Memory, successor_id: str, why: Why, at: float | None = None
    ) -> None:
        """Replace a stored memory with a successor from `at`. Without `at`, no time is changed."""
        self.updated.append(superseded(memory, successor_id, at))
        self.derivations.append(Derivation(memory.id, successor_id, why))

    def reinstate(self, memory: Memory) -> None:
        """Make a superseded memory current again."""
        self.updated.append(
            replace(memory, superseded_by=None, valid_until=None, superseded_at=None)
        )
        self.reinstated.append(memory.id)

    @property
    def underived(self) -> list[str]:
        """Return the ids of the memories that lose their derivation.

        A redaction removes a memory and adds it again. Such a memory keeps its derivation.
        """
        added = {memory.id for memory, _ in self.added}
        gone = (item.id for item in self.removed if isinstance(item, Memory))
        return [*self.reinstated, *(memory_id for memory_id in gone if memory_id not in added)]


def superseded(memory: Memory, successor_id: str, at: float | None) -> Memory:
    """Return the memory as replaced from `at`. Its validity never ends before it starts."""
    if at is None:
        return replace(memory, superseded_by=successor_id)
    return replace(
        memory,
        superseded_by=successor_id,
        valid_until=max(memory.at, at),
        superseded_at=memory.superseded_at or now(),
    )
