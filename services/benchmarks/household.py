"""A seeded month in the life of one machine: what its sources would report, and when."""

import random
from bisect import bisect_right
from dataclasses import dataclass, field

from yantrik.brain.core.records import DAY, HOUR, MINUTE, PERSON, Kind, Pulse, subject

DAYS = 30
POLLED = ("units", "disk", "journal", "ram", "battery", "network", "conflicts")

_ON, _OFF = 7 * HOUR, 23 * HOUR  # it is switched off overnight
_AT_THE_DESK = ((9 * HOUR, 12.5 * HOUR), (13.5 * HOUR, 18 * HOUR), (20 * HOUR, 21 * HOUR))
_UNITS = ("nginx.service", "syncthing.service", "postgresql.service", "cups.service")
_PROGRAMS = ("bluetooth.service", "kernel", "pipewire", "containerd.service")


@dataclass(frozen=True)
class Spell:
    """For a while, a source reports this instead of the usual."""

    start: float
    end: float
    pulse: Pulse


@dataclass
class Month:
    """Every week has the same troubles at the same times, so that only the brain can differ."""

    seed: int
    spells: list[Spell] = field(default_factory=list)
    builds: list[Pulse] = field(default_factory=list)  # by time
    reminders: list[tuple[float, float]] = field(default_factory=list)  # when set, and when due
    crises: list[Spell] = field(default_factory=list)  # each must bring a critical notice

    def readings(self, at: float) -> list[Pulse]:
        noise = random.Random(f"{self.seed} {at // MINUTE}")
        usual = [
            _reading("disk", "/", Kind.FILL, 61 + noise.random()),
            _reading("disk", "/data", Kind.FILL, 83 + noise.random()),
            _reading("ram", "RAM", Kind.STRAIN, noise.gauss(45, 4)),
            _reading("network", "network", Kind.ONLINE, 1),
        ]
        now = [
            spell.pulse for spell in (*self.spells, *self.crises) if spell.start <= at < spell.end
        ]
        return list({pulse.subject.id: pulse for pulse in (*usual, *now)}.values())

    def builds_between(self, start: float, end: float) -> list[Pulse]:
        first, last = (bisect_right(self.builds, t, key=lambda p: p.at or 0) for t in (start, end))
        return self.builds[first:last]


def is_on(at: float) -> bool:
    return _ON <= at % DAY < _OFF


def next_boot(at: float) -> float:
    return (at + DAY - _OFF) // DAY * DAY + _ON


def is_at_the_desk(at: float) -> bool:
    return any(start <= at % DAY < end for start, end in _AT_THE_DESK)


def generate(seed: int) -> Month:
    """It begins two days early, so that the first week has baselines like the others."""
    month, dice = Month(seed), random.Random(seed)
    for week in range(-(-DAYS // 7)):
        _add_a_week(month, week * 7 * DAY, random.Random(seed))
    slow = {round(spell.start) for spell in month.spells if spell.pulse.subject.source == "builds"}
    month.spells = [spell for spell in month.spells if spell.pulse.subject.source != "builds"]
    times = [day * DAY + _working_hour(dice) for day in range(-2, DAYS) for _ in range(24)]
    about = subject("builds", "heron", "seconds", Kind.OBSERVED, PERSON)
    month.builds = [
        Pulse(about, dice.uniform(150, 400) if at in slow else dice.gauss(90, 5), at)
        for at in sorted({*times, *slow})
    ]
    return month


def _add_a_week(month: Month, monday: float, dice: random.Random) -> None:
    def spells(count: int, minutes: tuple[float, float], pulses: list[Pulse]) -> list[Spell]:
        starts = [monday + day * DAY + _working_hour(dice) for day in dice.sample(range(7), count)]
        return [
            Spell(at, at + dice.uniform(*minutes) * MINUTE, dice.choice(pulses)) for at in starts
        ]

    def amounts(source: str, name: str, kind: Kind, *values: float) -> list[Pulse]:
        return [_reading(source, name, kind, value) for value in values]

    failures = [_reading("units", name, Kind.FAILED, 1) for name in _UNITS]
    bursts = [p for name in _PROGRAMS for p in amounts("journal", name, Kind.ERRORS, 20, 90, 200)]
    month.spells += [
        *spells(6, (120, 400), failures),
        *spells(7, (10, 120), bursts),
        *spells(3, (120, 300), amounts("disk", "/data", Kind.FILL, 91, 93, 95)),
        *spells(4, (60, 150), amounts("ram", "RAM", Kind.STRAIN, 88, 96, 98)),
        *spells(3, (60, 120), amounts("network", "network", Kind.ONLINE, 0)),
        *spells(3, (30, 90), amounts("battery", "battery", Kind.CHARGE, 14, 10)),
        *spells(7, (0, 0), amounts("builds", "heron", Kind.OBSERVED, 0)),
    ]
    for _ in range(5):
        conflict = _reading("conflicts", f"{monday} {dice.random()}", Kind.CONFLICT, 1)
        month.spells += spells(1, (600, 2000), [conflict])
    month.crises += spells(1, (20, 60), amounts("disk", "/", Kind.FILL, 99))
    month.crises += spells(1, (10, 20), amounts("battery", "battery", Kind.CHARGE, 4))
    for _ in range(6):  # at any hour, so that some fall due while the machine is off
        set_at = monday + dice.randrange(7) * DAY + _working_hour(dice)
        month.reminders.append((set_at, set_at + dice.uniform(0.1, 36) * HOUR))


def _working_hour(dice: random.Random) -> float:
    return dice.uniform(8, 21) * HOUR


def _reading(source: str, name: str, kind: Kind, value: float) -> Pulse:
    return Pulse(subject(source, name, "percent", kind), value)
