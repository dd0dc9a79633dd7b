"""Telling the brain things, and looking at what it has learned."""

import re
from datetime import datetime
from typing import cast

from pydantic import Field

from yantrik.brain import explanations
from yantrik.brain.call import Call
from yantrik.brain.core import intake, judgement, verdicts
from yantrik.brain.core.limits import capped
from yantrik.brain.core.records import MINUTE, Kind, Now, Pulse, State, Subject, subject
from yantrik.brain.probes.feeds import MAX_VALUE
from yantrik.brain.redaction import one_line
from yantrik.contracts import brain as results
from yantrik.dates import parse_time
from yantrik.errors import YantrikError
from yantrik.host.zones import find_zone
from yantrik.policy.rights import RECALL, REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Time, Zoned
from yantrik.surface.wire import Refusal

_PERCENT_FULL = re.compile(r"(?i)(?!.*(?:free|avail|left|busy))(?:.*(?:percent|pct|%)|usage$)")


class Observation(Zoned):
    source: Label = Field(description="Where it comes from. Each source has its own threshold")
    entity: Label = Field(description="What it is about")
    metric: Label
    value: float = Field(ge=-MAX_VALUE, le=MAX_VALUE)
    at: Time | None = Field(None, description="When it was measured. Default: now")


@action(Grade.STANDARD, REMEMBER)
def observe(call: Call, args: Observation) -> results.Observed:
    """Give the brain one measurement. It learns what is usual, and how often it comes."""
    parts = call.parts
    pulse = Pulse(_subject(call, args), args.value, _measured_at(call, args.at))
    with call.admitting(lambda state: verdicts.needed_for(state, [pulse])) as heard:
        if parts.privacy.incognito:
            reason = "Incognito is on, so nothing is kept."
        elif kept := verdicts.admitted(parts.keeper.state, [pulse], heard.verdicts):
            parts.keeper.change(lambda state, now: _absorb_and_judge(state, kept[0], now))
            return cast(
                results.Observed, {"outcome": "observed", **call.view(heard.quotes).inbox()}
            )
        else:
            reason = verdicts.RULED_OUT
        return {"outcome": "rejected", "reason": reason, **call.view(heard.quotes).inbox()}


@action(Grade.STANDARD, REMEMBER)
def tick(call: Call, args: Zoned) -> results.Inbox:
    """Run one tick now, and list the open urges."""
    call.parts.ticker.tick()
    with call.viewing() as view:
        return view.inbox()


@action(Grade.SAFE, RECALL)
def brain_status(call: Call, args: Zoned) -> results.Status:
    """Show the threshold and the drives. The person also gets their history and the sources."""
    ticker = call.parts.ticker
    with call.viewing() as view:
        status = {
            **explanations.levels(view),
            "interval": round(ticker.interval),
            "open": len(view.open),
            "incognito": view.incognito,
        }
    if call.caller.is_person:
        sources = explanations.sources(view, ticker.statuses.copy())
        shown = [s for s in sources if not view.incognito or s["name"] in ticker.statuses]
        status |= {
            **explanations.hush(view),
            "sources": shown,
            "history": explanations.history(view),
        }
    return cast(results.Status, status)


@action(Grade.SAFE)
def entities(call: Call, args: Zoned) -> results.Entities:
    """List what the brain watches, each with its baseline, its rhythm and what occurs with it."""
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
    # So that no mind can pass for one of the machine's sources, or raise their thresholds.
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
    return now.from_wall(wall)


def _absorb_and_judge(state: State, pulse: Pulse, now: Now) -> State:
    key, heard = pulse.subject.id, intake.absorb(state, [pulse], now)
    return judgement.judge_values(heard if key in state.entities else capped(heard), [key], now.at)
