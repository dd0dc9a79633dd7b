"""What is unsettled in the memory. These pulses hold only ids, and none of its words."""

from dataclasses import replace

from yantrik.brain.core.records import Kind, Pulse, State, subject
from yantrik.brain.core.signals import ALL_DAY
from yantrik.brain.privacy import Privacy
from yantrik.brain.sources import AbsentError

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
        *(
            _pulse(Kind.COMMITMENT, c["id"], (c["id"],), ALL_DAY if c["all_day"] else "", c["in"])
            for c in heard["commitments"]
        ),
        *(_pulse(Kind.FAILURE, f["id"], (f["id"],), value=f["times"]) for f in heard["failures"]),
    ]


def _pulse(
    kind: Kind, name: str, quotes: tuple[str, ...], metric: str = "", value: float = 1
) -> Pulse:
    return Pulse(replace(subject(f"{kind}s", name, metric, kind), quotes=quotes), value)
