"""Driving the brain: its core with a clock of our own, and its daemon."""

from uuid import uuid4

from yantrik.brain.core import inbox
from yantrik.brain.core.records import MINUTE, PERSON, Kind, Now, Pulse, State, Status, subject
from yantrik.brain.core.step import step

POLLED = ("units", "disk", "journal", "battery", "network")
USUAL = (50, 51, 49, 50, 52, 48, 50, 51, 49, 50, 51, 49)


def pulse(source, name, kind, value, writer="service"):
    return Pulse(subject(source, name, "percent", kind, writer), value)


def observed(value, name="queue", source="app"):
    return pulse(source, name, Kind.OBSERVED, value, PERSON)


def disk(percent):
    return pulse("disk", "/data", Kind.FILL, percent)


def failed(name="heron.service"):
    return pulse("units", name, Kind.FAILED, 1)


class Life:
    def __init__(self):
        self.at, self.state = 0.0, State("salt", 0.0)

    @property
    def now(self):
        return Now(self.at, self.at)

    @property
    def open(self):
        return [urge for urge in self.state.urges.values() if urge.status is Status.OPEN]

    def tick(self, *pulses, after=5 * MINUTE):
        """Returns the urges that this tick raised."""
        self.at, before = self.at + after, self.state.urges
        self.state = step(self.state, pulses, self.now, POLLED)
        return [urge for key, urge in self.state.urges.items() if key not in before]

    def wait(self, seconds, *pulses):
        return [urge for _ in range(int(seconds // (5 * MINUTE))) for urge in self.tick(*pulses)]

    def spike(self, source="app", value=500):
        """A new entity learns its baseline, and then leaves it."""
        name = uuid4().hex
        return self.tick(*(observed(v, name, source) for v in (*USUAL, value)), after=1)

    def answer(self, urge, outcome):
        self.state = inbox.answer(self.state, urge.id, outcome, self.at)

    def look(self):
        """The person is at a prompt. Returns what they are shown."""
        urges = inbox.unseen(self.state, self.now)
        self.state = inbox.attend(inbox.shown(self.state, [u.id for u in urges], self.at), self.now)
        return urges


def spike(brain, source="app", entity=None):
    """Like Life.spike, through the socket. Returns the open urges about the entity."""
    entity = entity or uuid4().hex
    for value in (*USUAL, 500):
        urges = brain.observe(source=source, entity=entity, metric="depth", value=value)["urges"]
    return [urge for urge in urges if entity in urge["text"]]


def delivered(brain):
    """Return the urges that a prompt would show now, and mark them shown."""
    urges = brain.deliver()["urges"]
    brain.mark_shown(ids=[urge["id"] for urge in urges])
    return urges


def fill(brain, percent):
    return brain.observe(source="disk", entity="/data", metric="used_percent", value=percent)


def source(brain, name):
    return next(source for source in brain.brain_status()["sources"] if source["name"] == name)
