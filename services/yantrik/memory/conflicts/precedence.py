"""Which side of an open conflict comes first."""

from yantrik.memory.model.records import IMPORTED, Memory
from yantrik.policy.rights import COMPANION
from yantrik.surface.callers import PERSON

_HEARD_FROM_THE_PERSON = ("user", "learned")  # sources of what the companion stored


def is_the_persons(memory: Memory) -> bool:
    """Return whether the person wrote, imported or confirmed it, or told it to the companion."""
    heard = memory.writer == COMPANION and memory.source in _HEARD_FROM_THE_PERSON
    return heard or memory.confirmed_at is not None or memory.writer in (PERSON.name, IMPORTED)


def overrules(one: Memory, other: Memory) -> bool:
    """Return whether `one` comes before `other`.

    The newer side does, unless it is an agent's and the person has confirmed or restated the other.
    """
    for first, second in ((one, other), (other, one)):
        stood_by = is_the_persons(first) and (first.confirmed_at or first.restated_at)
        if stood_by and not is_the_persons(second):
            return first is one
    return one.last_said > other.last_said
