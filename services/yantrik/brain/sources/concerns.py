"""What is unsettled in the memory. These pulses hold only ids and dates, and none of its words."""

from dataclasses import replace

from yantrik.brain.core.coming import is_dated
from yantrik.brain.core.records import Entity, Kind, Pulse, State, subject
from yantrik.brain.privacy import Privacy
from yantrik.brain.sources import AbsentError
from yantrik.surface.wire import Json

SOURCES = ("conflicts", "questions", "commitments", "failures")

_TIMEOUT_SECONDS = 10


def parts_of(source: str) -> tuple[str, ...]:
    """Expand "memory", which is read as one source, to its sorts of concern."""
    return SOURCES if source == "memory" else (source,)


def read(privacy: Privacy, state: State) -> list[Pulse]:
    known = [entity.subject.name for entity in state.entities.values() if entity.subject.quotes]
    heard = privacy.ask("concerns", _TIMEOUT_SECONDS, known=known)
    if heard["incognito"]:
        raise AbsentError("incognito is on")
    return [
        *(_pulse(Kind.CONFLICT, c["id"], (c["a"], c["b"])) for c in heard["conflicts"]),
        *(_pulse(Kind.QUESTION, q["id"], (q["id"],)) for q in heard["questions"]),
        *(_commitment(c, state) for c in heard["commitments"]),
        *(_pulse(Kind.FAILURE, f["id"], (f["id"],), value=f["times"]) for f in heard["failures"]),
    ]


def _commitment(heard: Json, state: State) -> Pulse:
    """Keep to the entity that a copy or an earlier revision has, so that a thing is told once."""
    ids = {heard["id"], *heard["also"]}
    for entity in state.entities.values():
        about = entity.subject
        if about.kind is Kind.COMMITMENT and about.name in ids and _is_on(entity, heard["on"]):
            return Pulse(about, heard["in"])
    return _pulse(Kind.COMMITMENT, heard["id"], (heard["id"],), heard["on"], heard["in"])


def _is_on(entity: Entity, on: str) -> bool:
    """A time of day that is added or left out does not change the date."""
    known = entity.subject.metric
    if not is_dated(known):
        return entity.value is not None
    return known == on or on == known.partition("T")[0] or known == on.partition("T")[0]


def _pulse(
    kind: Kind, name: str, quotes: tuple[str, ...], metric: str = "", value: float = 1
) -> Pulse:
    return Pulse(replace(subject(f"{kind}s", name, metric, kind), quotes=quotes), value)
