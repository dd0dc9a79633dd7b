"""The detectors: what in an entity is worth a notice, how much, and in which words."""

import math
import shlex
from collections.abc import Callable
from dataclasses import dataclass

from yantrik.brain.core import baselines
from yantrik.brain.core.phrases import counted, duration, number
from yantrik.brain.core.records import (
    DAY,
    HOUR,
    MACHINE,
    MINUTE,
    Entity,
    Kind,
    SignalType,
    Surprise,
    Wording,
)

STALL = "stall_percent"  # the metric of strain that counts time spent waiting for RAM
STALLING = 25

_FULL, _CRITICALLY_FULL = 90, 97
_LOW_CHARGE, _CRITICAL_CHARGE = 15, 5
_FLOOD = 60
_MEASURE_RAM = "See what holds it: ps -eo rss,comm --sort=-rss | head"


@dataclass(frozen=True)
class Signal:
    name: str
    type: SignalType
    strength: float  # up to 1
    wording: Wording
    level: float = 0  # one more is materially worse
    critical: bool = False
    linger: float = 0  # if it returns within this time, it is the same situation
    passing: bool = False


Detector = Callable[[Entity, float], Signal | None]


def detect(entity: Entity, at: float) -> list[Signal]:
    found = (detector(entity, at) for detector in _DETECTORS[entity.subject.kind])
    return [signal for signal in found if signal]


def _surprise(entity: Entity, at: float) -> Signal | None:
    surprise = entity.baseline.surprise
    if surprise is None or at - surprise.at > DAY:
        return None
    if entity.subject.kind is Kind.ONLINE and (entity.value or surprise.value):
        return None  # only being offline is worth a word, and only while it lasts
    off = baselines.spreads_off(surprise)
    excess = off / baselines.spreads_allowed(surprise.samples)
    return Signal(
        "surprise",
        SignalType.PREDICTION_ERROR,
        min(0.55 + 0.225 * math.log2(excess), 1),
        _word_surprise(entity, surprise),
        # The 20 keeps noise from counting as worse when the value is only just off.
        level=math.log(off + 20, 1.1) if entity.subject.writer != MACHINE else math.log2(off),
        linger=HOUR if entity.subject.writer == MACHINE else 0,
        passing=entity.subject.kind is not Kind.ONLINE,
    )


def _word_surprise(entity: Entity, surprise: Surprise) -> Wording:
    about, value, usual = entity.subject, number(surprise.value), number(surprise.usual)
    why = f"Its last {surprise.samples} samples were around {usual}."
    match about.kind:
        case Kind.FILL:
            why = f"It jumped from around {surprise.usual:.0f}%."
            return Wording(_word_fill(entity, surprise.value), why, _make_room(entity))
        case Kind.ERRORS:
            what = f"{about.name} logged {value} errors a minute."
            return Wording(what, why, _read_errors(entity))
        case Kind.STRAIN:
            return Wording(_word_strain(entity, surprise.value), why, _MEASURE_RAM)
        case Kind.ONLINE:
            why = f"It was up at the last {surprise.samples} looks."
            return Wording("The network is down.", why, "Check the cable, or run: nmtui")
    what = f"{about.name}: {about.metric} is {value}."
    return Wording(what, why, "Check what changed. If it stays so, it becomes the new normal.")


def _missed(entity: Entity, at: float) -> Signal | None:
    rhythm, about = entity.rhythm, entity.subject
    if rhythm is None or at <= rhythm.due + rhythm.slack:
        return None
    if about.kind is Kind.EVENT:
        what = f"{about.name} did not run."
        todo = f"See why: systemctl status {shlex.quote(about.name)}"
    else:
        what = f"{about.name}: {about.metric} did not come."
        todo = "Check that what sends it is still running."
    last = duration(at - entity.seen_at)
    why = f"It comes about every {duration(rhythm.period)}, and last came {last} ago."
    return Signal("missed", SignalType.PREDICTION_ERROR, 0.8, Wording(what, why, todo))


def _filling(entity: Entity, at: float) -> Signal | None:
    if (used := entity.value) is None:
        return None
    left = _time_to_fill(entity, used)
    if used < _FULL and left is None:
        return None
    why = "Writes fail once it is full." if used < 100 else "Writes to it are failing."
    if left is not None:
        why = f"At this rate it is full in about {duration(left)}."
    return Signal(
        "filling",
        SignalType.TENSION,
        min(0.8 + max(used - _FULL, 0) / 35, 1),
        Wording(_word_fill(entity, used), why, _make_room(entity)),
        level=-math.log2(max(100 - used, 2)),  # each halving of the room, down to the last
        critical=used >= _CRITICALLY_FULL,
        linger=DAY,
    )


def _time_to_fill(entity: Entity, used: float) -> float | None:
    """Only within a week, and within twelve times as long as the growth was watched."""
    rate, watched = baselines.trend(entity) or (0, 0)
    if rate <= 0 or used >= 100:
        return None
    left = (100 - used) / rate
    return left if left <= min(12 * watched, 7 * DAY) else None


def _word_fill(entity: Entity, used: float) -> str:
    if "inode" in entity.subject.metric:
        return f"{entity.subject.name} has used {used:.0f}% of its inodes."
    return f"{entity.subject.name} is {used:.0f}% full."


def _make_room(entity: Entity) -> str:
    if not entity.subject.name.startswith("/"):
        return "Make room on it."
    measure = "--inodes" if "inode" in entity.subject.metric else "-h"
    place = shlex.quote(entity.subject.name)
    return f"Make room. To see what takes it: sudo du -x {measure} {place} | sort -h | tail"


def _failed(entity: Entity, at: float) -> Signal | None:
    if entity.value is None:
        return None
    name = entity.subject.name
    what, why = f"{name} has failed.", "It ended with an error, and is not running."
    if entity.value > 1:
        what, why = f"{name} keeps restarting.", f"That is {entity.value:.0f} times in ten minutes."
    wording = Wording(what, why, f"See why: systemctl status {shlex.quote(name)}")
    return Signal("failed", SignalType.TENSION, 0.95, wording, linger=30 * MINUTE)


def _flood(entity: Entity, at: float) -> Signal | None:
    if (rate := entity.value or 0) < _FLOOD:
        return None
    what = f"{entity.subject.name} is logging at least {number(rate)} errors a minute."
    wording = Wording(what, "That pushes older entries out of the journal.", _read_errors(entity))
    return Signal("flood", SignalType.TENSION, 0.8, wording, linger=HOUR)


def _read_errors(entity: Entity) -> str:
    name = entity.subject.name
    match = "-u" if name.endswith(".service") else "-t"
    return f"Read them: sudo journalctl -e -p err {match} {shlex.quote(name)}"


def _low_charge(entity: Entity, at: float) -> Signal | None:
    if (left := entity.value) is None or left > _LOW_CHARGE:
        return None
    wording = Wording(
        f"The battery is at {left:.0f}%.", "It is not charging.", "Plug in, or save your work."
    )
    critical = left <= _CRITICAL_CHARGE
    return Signal("charge", SignalType.TENSION, 0.9, wording, critical=critical, linger=10 * MINUTE)


def _strain(entity: Entity, at: float) -> Signal | None:
    if (value := entity.value or 0) < (STALLING if entity.subject.metric == STALL else 95):
        return None
    why = "If it runs out, the kernel kills a program."
    wording = Wording(_word_strain(entity, value), why, _MEASURE_RAM)
    return Signal("strain", SignalType.TENSION, 0.85, wording, linger=HOUR)


def _word_strain(entity: Entity, value: float) -> str:
    if entity.subject.metric == STALL:
        return f"Programs spend {value:.0f}% of their time waiting for RAM."
    return f"{value:.0f}% of the RAM is in use."


def _conflict(entity: Entity, at: float) -> Signal | None:
    why, todo = "Agents are told both until you choose.", "Settle it: yantrik review"
    return Signal("conflict", SignalType.TENSION, 0.7, Wording("Two memories disagree:", why, todo))


def _commitment(entity: Entity, at: float) -> Signal | None:
    """The words for when it is change by the day, so they are chosen as the notice is shown."""
    if entity.value is None:
        return None
    wording = Wording(
        "Coming up:", "It is soon.", "To hear of it again at a set time: yantrik remind"
    )
    return Signal("commitment", SignalType.TENSION, 0.85, wording, linger=365 * DAY)


def _repeating(entity: Entity, at: float) -> Signal | None:
    times = entity.value or 0
    why = f"It has ended in this error {times:.0f} times running."
    wording = Wording("A command keeps failing:", why, "See what was tried: yantrik activity")
    return Signal("repeating", SignalType.TENSION, min(0.55 + 0.05 * times, 0.9), wording)


def _known_fix(entity: Entity, at: float) -> Signal | None:
    if not entity.remedy:
        return None
    wording = Wording("A fix is known for:", "The command keeps failing.", "Try it.")
    return Signal("fix", SignalType.OPPORTUNITY, 1, wording)


def _fix(entity: Entity, at: float) -> Signal | None:
    if not (entity.remedy and entity.value):
        return None
    what = f"Memory has a fix for the error in {entity.subject.name}."
    wording = Wording(what, "The error is happening now.", "Try it.")
    passing = entity.subject.kind is Kind.ERRORS
    linger = DAY if passing else 0
    return Signal("fix", SignalType.OPPORTUNITY, 1, wording, linger=linger, passing=passing)


def _answer(entity: Entity, at: float) -> Signal | None:
    if not entity.remedy:
        return None
    why = "It had no confident answer when you asked."
    wording = Wording("Memory can now answer:", why, "Ask again to see the reasons.")
    return Signal("answer", SignalType.OPPORTUNITY, 0.85, wording)


def _news(entity: Entity, at: float) -> Signal | None:
    if entity.news is None or at - entity.news[0] > MINUTE:
        return None
    what = f"{entity.subject.name} has {counted(entity.news[1], 'new item')}."
    wording = Wording(what, "You configured this probe.", "Read them with: yantrik brain why")
    return Signal("news", SignalType.OPPORTUNITY, 0.8, wording, passing=True)


_DETECTORS: dict[Kind, tuple[Detector, ...]] = {
    Kind.OBSERVED: (_surprise, _missed),
    Kind.FILL: (_surprise, _filling),
    Kind.FAILED: (_failed, _fix),
    Kind.ERRORS: (_surprise, _flood, _fix),
    Kind.EVENT: (_missed,),
    Kind.CHARGE: (_low_charge,),
    Kind.STRAIN: (_surprise, _strain),
    Kind.ONLINE: (_surprise,),
    Kind.CONFLICT: (_conflict,),
    Kind.QUESTION: (_answer,),
    Kind.COMMITMENT: (_commitment,),
    Kind.FAILURE: (_repeating, _known_fix),
    Kind.FETCHED: (_surprise, _news),
}
