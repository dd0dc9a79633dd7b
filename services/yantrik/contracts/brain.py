"""What the brain's actions return. An urge is a notice or a reminder. Times are in ISO 8601."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from yantrik.contracts.common import Erased


class Urge(TypedDict):
    id: str
    text: str
    why: str
    todo: str
    details: list[str]
    """What the probes found. Empty for a mind."""
    signal: str
    source: str
    critical: bool
    status: str
    writer: str
    at: str
    due: str | None
    memories: list[str]
    """The ids of the memories that the text quotes."""
    repeats: str | None
    """How a reminder repeats, such as "every other Tuesday at 09:00"."""
    rule: str | None
    """The same as an RRULE of RFC 5545."""
    next: list[str]
    """A reminder's coming three times, or its only one."""
    missed: int
    """How many earlier times of a repeating reminder passed without being shown."""


class Urges(TypedDict):
    urges: list[Urge]


class Inbox(Urges):
    incognito: bool


class Observed(Inbox):
    outcome: Literal["observed", "rejected"]
    reason: NotRequired[str]


class Delivered(Urges):
    more: int
    """How many the limit left out."""


class MarkedShown(TypedDict):
    pass


class Reminders(TypedDict):
    reminders: list[Urge]
    incognito: bool


class ReminderPreview(TypedDict):
    text: str
    at: str
    """With `text`, the arguments for `set_reminder`. Empty while the time is unclear."""
    question: str | None
    repeats: str | None
    next: list[str]


class Cancelled(TypedDict):
    cancelled: str


class Calendar(TypedDict):
    calendar: str
    """An iCalendar file's text."""
    reminders: int


class ImportedReminders(TypedDict):
    added: int
    updated: int
    unchanged: int
    past: int
    """Entries that are over, done or cancelled."""
    left_out: dict[str, int]
    """How many entries could not be set, by the reason."""


class Baseline(TypedDict):
    usual: float
    spread: float


class Cooccurrence(TypedDict):
    source: str
    entity: str
    times: int


class ProbeStatus(TypedDict):
    misses: int
    failed: bool
    next_at: str


class Entity(TypedDict):
    source: str
    entity: str
    metric: str
    value: float | None
    seen_at: str
    samples: int
    baseline: Baseline | None
    every_seconds: int | None
    occurs_with: list[Cooccurrence]
    findings: dict[str, list[str]]
    probes: dict[str, ProbeStatus]


class Entities(TypedDict):
    entities: list[Entity]
    incognito: bool


class ExplainedUrge(Urge, total=False):
    """A reminder has none of these further fields."""

    strength: float
    weight: float
    score: float
    threshold: float
    entity: Entity


class Drives(TypedDict):
    information_hunger: float
    novelty_hunger: float
    tension_pressure: float
    usefulness_pressure: float


class Levels(TypedDict):
    threshold: float
    drives: Drives


class Answered(Levels):
    id: str
    outcome: str
    source: str
    source_threshold: float
    silent: bool
    """Whether the source's threshold is now too high for any ordinary notice."""


class Snoozed(TypedDict):
    id: str | None
    until: str | None


class Muted(TypedDict):
    muted: list[str]
    until: str | None


class Unmuted(TypedDict):
    unmuted: list[str]


class QuietHours(TypedDict):
    start: str
    end: str
    zone: str


class Hush(TypedDict):
    hushed: bool
    """Whether a snooze or the quiet hours hold ordinary notices back now."""
    snoozed_until: str | None
    quiet_hours: QuietHours | None


SourceState = Literal["ok", "absent", "failing", "off", "waiting"]


class Source(TypedDict):
    name: str
    state: SourceState
    detail: str
    threshold: float
    silent: bool
    muted: bool
    muted_until: str | None


class Sample(Drives):
    at: str
    threshold: float


class Status(Levels):
    """Only the person gets the fields from `hushed` on."""

    interval: int
    """Seconds between ticks."""
    open: int
    incognito: bool
    hushed: NotRequired[bool]
    snoozed_until: NotRequired[str | None]
    quiet_hours: NotRequired[QuietHours | None]
    sources: NotRequired[list[Source]]
    history: NotRequired[list[Sample]]


class TopicCounts(TypedDict):
    counts: dict[str, int]


class BrainErased(Erased):
    reminders: dict[str, str]
    """The texts of the reminders that stay, by id. The purger looks for forgotten text in them."""


class BrainBackup(TypedDict):
    state: str


class RestoredBrain(TypedDict):
    reminders: int
    left_out: int
    """How many reminders had been forgotten."""
