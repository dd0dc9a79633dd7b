"""Where an imported record stands: the ids of the files that hold it, in its field `stands_in`.

Importing an edited file removes a note only when it then stands nowhere.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from yantrik.memory.model.records import IMPORTED, Memory, Triple

UNKNOWN = "unknown"  # where it was first imported from, if that was not noted
ELSEWHERE = "elsewhere"  # in input that is not followed, such as JSONL or a pipe
SAID = "said"  # the person has said it too

Item = TypeVar("Item", bound=Memory | Triple)


def places(item: Memory | Triple) -> set[str]:
    return set((item.stands_in or UNKNOWN).split())


def placed(item: Item, where: Iterable[str]) -> Item:
    return replace(item, stands_in=" ".join(sorted(where)))


def repeated(known: Item, new: Item, *, imported: bool) -> Item:
    """Return a record as it stands once another write has repeated it.

    A line of JSONL that is imported twice changes nothing.
    """
    unfollowed = imported and not (known.stands_in or new.stands_in)
    if known.writer != IMPORTED or (unfollowed and vars(known).get("ref") == vars(new).get("ref")):
        return known
    return placed(known, places(known) | {new.stands_in or (ELSEWHERE if imported else SAID)})
