"""What the brain is told, and what it keeps. Times are on its own clock unless they say wall."""

import hashlib
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from yantrik.dates.series import Series

MINUTE, HOUR, DAY = 60.0, 3600.0, 86400.0
PERSON, MACHINE = "person", "service"  # the writers that are not minds
UNCLASSED = "unclassed"  # until the memory has read a text: a class that no grant covers


class Now(NamedTuple):
    at: float  # never jumps or runs backwards
    wall: float

    def from_wall(self, wall: float) -> float:
        """Convert a time on the wall clock to the brain's clock."""
        return wall - (self.wall - self.at)


class Kind(StrEnum):
    """How an entity's values are read."""

    OBSERVED = "observed"  # any number
    FILL = "fill"  # percent full
    FAILED = "failed"  # 1 while a unit is failed; more, its recent restarts
    ERRORS = "errors"  # lines a minute
    EVENT = "event"  # only its times count
    CHARGE = "charge"  # percent left, while on battery
    STRAIN = "strain"  # percent of RAM in use, or of time spent waiting for it
    ONLINE = "online"  # 1 or 0
    CONFLICT = "conflict"
    QUESTION = "question"
    COMMITMENT = "commitment"  # seconds until it is due
    FAILURE = "failure"  # how many times running a command has ended in one error
    FETCHED = "fetched"  # a number or lines from a probe that the person configured


class SignalType(StrEnum):
    PREDICTION_ERROR = "prediction_error"
    TENSION = "tension"
    OPPORTUNITY = "opportunity"
    UNCERTAINTY = "uncertainty"


class Status(StrEnum):
    SCHEDULED = "scheduled"  # a reminder that is not yet due
    SNOOZED = "snoozed"
    OPEN = "open"
    ACCEPTED = "accepted"
    DISMISSED = "dismissed"
    IGNORED = "ignored"
    RESOLVED = "resolved"  # its situation ended
    REPLACED = "replaced"  # its situation got worse
    EXPIRED = "expired"


def short_hash(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


@dataclass(frozen=True)
class Subject:
    """What a pulse is about. Of a memory it holds the id, and never the text."""

    id: str
    source: str
    name: str
    metric: str
    kind: Kind
    writer: str = MACHINE
    sensitivity: str = "ordinary"
    quotes: tuple[str, ...] = ()  # ids for which the memory has the words
    every: float = 0  # how often a configured probe may run


def subject(source: str, name: str, metric: str, kind: Kind, writer: str = MACHINE) -> Subject:
    """Each writer has entities of its own, so that none can spoil another's baseline."""
    return Subject(short_hash(writer, source, name, metric), source, name, metric, kind, writer)


@dataclass(frozen=True)
class Pulse:
    subject: Subject
    value: float | None = None
    at: float | None = None  # if not now
    probe: str | None = None  # the probe that it answers
    lines: tuple[str, ...] = ()
    remedy: str | None = None  # the id of a memory that has a fix or an answer
    failed: bool = False  # the probe gave no answer, not even an empty one


@dataclass(frozen=True)
class Surprise:
    value: float
    usual: float
    spread: float
    samples: int
    at: float
    calm: int = 0  # ordinary values since


@dataclass(frozen=True)
class Baseline:
    samples: tuple[float, ...] = ()
    strays: tuple[float, ...] = ()  # the latest values, while all are off the baseline
    surprise: Surprise | None = None


@dataclass(frozen=True)
class Rhythm:
    period: float
    slack: float
    due: float


@dataclass(frozen=True)
class Attempts:
    next_at: float = 0
    misses: int = 0
    failed: bool = False  # the last one


@dataclass(frozen=True)
class Told:
    """How bad a situation was when the person last heard of it."""

    level: float
    critical: bool
    times: int


@dataclass(frozen=True)
class Situation:
    """One stretch of trouble in an entity, from its first signal until it is over."""

    opened_at: float
    ends_at: float | None = None  # set once it is over, and cleared if it returns by then
    linger: float = 0  # seconds from its being over to `ends_at`
    told: dict[str, Told] = field(default_factory=dict)  # by the signal's name


@dataclass(frozen=True)
class Entity:
    """Something that the brain watches, with all that it has learned of it."""

    subject: Subject
    seen_at: float
    value: float | None = None  # None: its source no longer reports it
    trail: tuple[tuple[float, float], ...] = ()  # (time, value), oldest first
    baseline: Baseline = Baseline()
    rhythm: Rhythm | None = None
    company: dict[str, int] = field(default_factory=dict)  # how often each entity came with it
    attempts: dict[str, Attempts] = field(default_factory=dict)  # by probe
    findings: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by probe
    news: tuple[float, int] | None = None  # when a configured probe last had new lines, how many
    remedy: str | None = None
    situation: Situation | None = None


class Wording(NamedTuple):
    what: str
    why: str
    todo: str


@dataclass(frozen=True, kw_only=True)
class Urge:
    """A notice, or a reminder."""

    id: str
    signal: str  # a SignalType, or "reminder"
    source: str
    wording: Wording
    at: float
    writer: str
    sensitivity: str
    status: Status = Status.OPEN
    critical: bool = False
    entity: str | None = None
    passing: bool = False  # it tells of something that happened, and so outlasts its situation
    quotes: tuple[str, ...] = ()
    remedy: str | None = None
    strength: float = 1
    weight: float = 1
    threshold: float = 0
    due: float | None = None  # when it opens, if scheduled or snoozed
    by_wall: bool = False  # `due` is on the wall clock
    latest: float | None = None  # `due` on the wall clock, set when the brain restarts
    opened_wall: float | None = None  # when it fell due, by the wall clock of that moment
    series: Series | None = None  # the times of a reminder that repeats
    coming: float | None = None  # the series' time after this one, on the wall clock
    missed: int = 0  # its earlier times that the person was never shown
    shown_at: float | None = None
    attended: float = 0  # seconds that the person has been there since

    @property
    def is_reminder(self) -> bool:
        return self.entity is None

    @property
    def urgent(self) -> bool:
        """Whether it comes even in a snooze, the quiet hours or incognito."""
        return self.critical or self.is_reminder

    @property
    def pending(self) -> bool:
        return self.status in (Status.SCHEDULED, Status.SNOOZED, Status.OPEN)


@dataclass(frozen=True)
class Regard:
    """The sum of the person's answers to notices, as of `at`. It moves a threshold."""

    annoyance: float = 0
    credit: float = 0
    streak: float = 0  # unwanted notices since the last wanted one
    at: float = 0


@dataclass(frozen=True)
class Source:
    writer: str = MACHINE
    regard: Regard = Regard()
    muted_until: float | None = None
    news: float = 0  # a fading count of its new data, as of `news_at`
    news_at: float = 0


class Drives(NamedTuple):
    """Each from 0, satiated, to 1, hungry."""

    information_hunger: float = 0
    novelty_hunger: float = 0
    tension_pressure: float = 0
    usefulness_pressure: float = 0


class Sample(NamedTuple):
    at: float
    threshold: float
    drives: Drives


class QuietHours(NamedTuple):
    start: int  # minutes after midnight
    end: int
    zone: str


@dataclass
class State:
    """Never changed once it is shared: a function that needs another takes a `copy`."""

    salt: str  # so that an urge's id reveals nothing
    at: float
    serial: int = 0
    entities: dict[str, Entity] = field(default_factory=dict)
    urges: dict[str, Urge] = field(default_factory=dict)  # oldest first
    sources: dict[str, Source] = field(default_factory=dict)
    regard: Regard = field(default_factory=Regard)
    drives: Drives = field(default_factory=Drives)
    history: tuple[Sample, ...] = ()
    probes_spent: float = 0
    person_at: float | None = None  # the last sign of the person
    quiet_hours: QuietHours | None = None
    snoozed_until: float | None = None

    def copy(self) -> "State":
        return replace(
            self, entities=dict(self.entities), urges=dict(self.urges), sources=dict(self.sources)
        )

    def new_id(self) -> str:
        self.serial += 1
        return short_hash(self.salt, str(self.serial))


def faded(amount: float, seconds: float, half_life: float) -> float:
    return float(amount * 0.5 ** (max(seconds, 0) / half_life))
