"""Telling the brain things, and looking at what it has learned."""

import re
from datetime import datetime

from pydantic import Field

from yantrik.brain import explanations
from yantrik.brain.call import Call, inbox_of
from yantrik.brain.core import intake, judgement
from yantrik.brain.core.limits import capped
from yantrik.brain.core.records import MINUTE, Kind, Now, Pulse, State, Status, Subject, subject
from yantrik.brain.probes.feeds import MAX_VALUE
from yantrik.brain.redaction import one_line
from yantrik.dates import parse_time
from yantrik.errors import YantrikError
from yantrik.host.zones import find_zone
from yantrik.policy.rights import RECALL, REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Time, Zoned
from yantrik.surface.wire import Json, Refusal

_PERCENT_FULL = re.compile(r"(?i)(?!.*(?:free|avail|left|busy))(?:.*(?:percent|pct|%)|usage$)")


class Observation(Zoned):
    source: Label = Field(description="Where it comes from. Each source has its own threshold")
    entity: Label = Field(description="What it is about")
    metric: Label
    value: float = Field(ge=-MAX_VALUE, le=MAX_VALUE)
    at: Time | None = Field(None, description="When it was measured. Default: now")


@action(Grade.STANDARD, REMEMBER)
def observe(call: Call, args: Observation) -> Json:
    """Give the brain one measurement. It learns what is usual, and how often it comes."""
    parts = call.parts
    pulse = Pulse(_subject(call, args), args.value, _measured_at(call, args.at))
    with parts.privacy.current():
        if parts.privacy.incognito:
            outcome = {"outcome": "rejected", "reason": "Incognito is on, so nothing is kept."}
        elif kept := parts.privacy.admit_pulses([pulse]):
            parts.keeper.change(lambda state, now: _hear(state, kept[0], now))
            outcome = {"outcome": "observed"}
        else:
            reason = "This is ruled out: it was forgotten, or is on the person's blocklist."
            outcome = {"outcome": "rejected", "reason": reason}
        return outcome | inbox_of(call.view())


@action(Grade.STANDARD, REMEMBER)
def tick(call: Call, args: Zoned) -> Json:
    """Run one tick now, and give the open urges."""
    call.parts.ticker.tick()
    with call.viewing() as view:
        return inbox_of(view)


@action(Grade.SAFE, RECALL)
def brain_status(call: Call, args: Zoned) -> Json:
    """The threshold and the drives. For the person, also their past and each source's standing."""
    with call.viewing() as view:
        ticker = call.parts.ticker
        status = explanations.levels(view) | {
            "interval": round(ticker.interval),
            "open": len(view.having(Status.OPEN)),
            "incognito": view.incognito,
        }
    if not call.caller.is_person:
        return status
    sources = explanations.sources(view, ticker.standings.copy())
    shown = [s for s in sources if not view.incognito or s["name"] in ticker.standings]
    return (
        status | explanations.hush(view) | {"sources": shown, "history": explanations.history(view)}
    )


@action(Grade.SAFE)
def entities(call: Call, args: Zoned) -> Json:
    """What the brain watches, each with its baseline, its rhythm and what occurs with it."""
    with call.viewing() as view:
        held = [] if view.incognito else view.state.entities.values()
    shown = [explanations.entity(view, entity) for entity in held if not entity.subject.quotes]
    shown.sort(key=lambda entity: (entity["source"], entity["entity"], entity["metric"]))
    return {"entities": shown, "incognito": view.incognito}


def _subject(call: Call, args: Observation) -> Subject:
    words = {name: one_line(getattr(args, name)) for name in ("source", "entity", "metric")}
    if empty := [name for name, text in words.items() if not text]:
        raise Refusal(f"The argument {empty[0]!r} is empty. Name it.")
    source, entity, metric = words["source"].lower(), words["entity"], words["metric"]
    kind = Kind.FILL if source == "disk" and _PERCENT_FULL.match(metric) else Kind.OBSERVED
    if kind is Kind.FILL and not 0 <= args.value <= 100:
        raise Refusal(f"A disk's {metric} is how full it is, from 0 to 100. Name it otherwise.")
    # So that no mind can pass for one of the machine's sources, or wear out its welcome.
    source = source if call.caller.is_person else f"{call.caller.name}/{source}"
    return subject(source, entity, metric, kind, call.caller.name)


def _measured_at(call: Call, untrusted: str | None) -> float | None:
    if untrusted is None:
        return None
    now, zone = call.parts.keeper.clock.now(), find_zone(call.zone)
    try:
        wall = parse_time(untrusted, zone, datetime.fromtimestamp(now.wall, zone)).start.timestamp()
    except YantrikError as error:
        raise Refusal(f"Bad argument 'at': {error}") from None
    if wall > now.wall + 5 * MINUTE:
        raise Refusal("Bad argument 'at': it is in the future. Check the clock, or leave it out.")
    return wall - now.wall + now.at


def _hear(state: State, pulse: Pulse, now: Now) -> State:
    key, heard = pulse.subject.id, intake.absorb(state, [pulse], now)
    return judgement.judge_values(heard if key in state.entities else capped(heard), [key], now.at)
