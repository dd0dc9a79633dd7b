"""The inbox: reading it, answering it, and holding it back."""

import re
from dataclasses import replace
from typing import Annotated, Literal, cast

from pydantic import BeforeValidator, Field

from yantrik.brain import explanations
from yantrik.brain.call import Call
from yantrik.brain.core import inbox, threshold
from yantrik.brain.core.records import MACHINE, PERSON, QuietHours, Status
from yantrik.brain.presentation import View
from yantrik.brain.redaction import one_line
from yantrik.brain.sources import concerns
from yantrik.contracts import brain as results
from yantrik.contracts.common import AuditEntries
from yantrik.host.validation import lower, suggest
from yantrik.policy.rights import RECALL
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import AuditListing, Id, Label, Time, Zoned
from yantrik.surface.audit import audit_result
from yantrik.surface.wire import NotFound, Refusal

_LEASE_SECONDS = 10
_CLOCK = r"(\d\d?)(?:[:.]([0-5]\d))? ?([ap]m)?"
_EITHER_HALF = re.compile(r"(?:[1-9]|1[0-2]) ?(?:-|–|to) ?(?:[1-9]|1[0-2])")  # 9-5
_HOURS = re.compile(rf"{_CLOCK} ?(?:-|–|to) ?{_CLOCK}")


class Listing(Zoned):
    all: bool = Field(False, description="Also those that are snoozed, answered or over")


class OneUrge(Zoned):
    id: Id


class Feedback(OneUrge):
    outcome: Annotated[Literal["accepted", "dismissed", "ignored"], BeforeValidator(lower)]
    counts: bool = Field(True, description="Without it, the urge is closed and nothing is learned")


class Delivery(Zoned):
    only_urgent: bool = Field(False, description="Only reminders and critical notices")
    again: bool = Field(False, description="Also those that were shown and have no answer")
    limit: int = Field(1000, ge=1, le=1000)


class Showing(Zoned):
    ids: list[Id] = Field([], description="Whole ids")
    present: bool = Field(True, description="Only then can a notice come to count as ignored")


class Snoozing(Zoned):
    id: Id | None = Field(None, description="Leave it out to hold back every ordinary notice")
    until: Time = Field("in 1 hour", description="A time ahead, or 'off' to end it")


class OneSource(Zoned):
    source: Label


class Muting(OneSource):
    until: Time | None = Field(None, description="Default: until it is unmuted")


class Quiet(Zoned):
    hours: Label = Field(description="Such as 22:00-07:00, or 'off'")


@action(Grade.SAFE, RECALL)
def urges(call: Call, args: Listing) -> results.Inbox:
    """List due reminders and open notices for the person: what, why now, and what to do."""
    with call.viewing() as view:
        shown = view.urges if args.all else view.open
    return {"urges": list(map(view.show, shown)), "incognito": view.incognito}


@action(Grade.SAFE)
def why_urge(call: Call, args: OneUrge) -> results.ExplainedUrge:
    """Show the arithmetic behind an urge, and all that the probes found."""
    with call.viewing() as view:
        urge = view.find(args.id)
    if urge.entity is None:
        return cast(results.ExplainedUrge, view.show(urge))
    return {
        **view.show(urge),
        "strength": round(urge.strength, 4),
        "weight": round(urge.weight, 4),
        "score": round(urge.strength * urge.weight, 4),
        "threshold": round(urge.threshold, 4),
        "entity": explanations.entity(view, view.state.entities[urge.entity]),
    }


@action(Grade.STANDARD)
def deliver(call: Call, args: Delivery) -> results.Delivered:
    """Take the urges that the person has not seen. Unless mark_shown follows, they come again."""
    leases = call.parts.leases
    with call.viewing() as view:
        for key in [key for key, until in leases.items() if until <= view.now.at]:
            del leases[key]
        due = inbox.unseen(view.state, view.now, args.again)
        wanted = {urge.id for urge in due if urge.shown_at is not None or urge.id not in leases}
        found = [u for u in view.urges if u.id in wanted and (u.urgent or not args.only_urgent)]
        taken = found[: args.limit]
        leases |= {urge.id: view.now.at + _LEASE_SECONDS for urge in taken}
    return {"urges": list(map(view.show, taken)), "more": len(found) - len(taken)}


@action(Grade.STANDARD)
def mark_shown(call: Call, args: Showing) -> results.MarkedShown:
    """Say that urges are now in front of the person, and whether the person is there."""
    keeper = call.parts.keeper
    with keeper.turn():
        keeper.change(lambda state, now: inbox.shown(state, args.ids, now.at))
        if args.present and not call.parts.privacy.incognito:
            keeper.change(inbox.attend)
    return {}


@action(Grade.STANDARD)
def feedback(call: Call, args: Feedback) -> results.Answered:
    """Answer an urge. Accepting lowers the threshold; dismissing or ignoring raises it."""
    keeper, outcome = call.parts.keeper, Status(args.outcome)
    with call.viewing() as view:
        urge = view.find(args.id)
        if urge.status is not outcome:  # a retry counts once
            keeper.change(
                lambda state, now: inbox.answer(state, urge.id, outcome, now.at, args.counts)
            )
            call.record(urge.id, outcome)
        view = call.view(view.quotes)
    level = threshold.of_source(view.state, urge.source, view.now.at)
    return {
        **explanations.levels(view),
        "id": urge.id,
        "outcome": outcome,
        "source": urge.source,
        "source_threshold": round(level, 4),
        "silent": level >= threshold.SILENT and not urge.is_reminder,
    }


@action(Grade.STANDARD)
def snooze(call: Call, args: Snoozing) -> results.Snoozed:
    """Put one urge off, or hold back all but reminders and critical notices."""
    keeper, given = call.parts.keeper, args.until.strip()
    until = None if given.lower() == "off" else call.until(given)
    with call.viewing() as view:
        if args.id is None:
            keeper.commit(lambda state, now: replace(state, snoozed_until=until))
            call.record(None, "all snoozed" if until else "snooze ended")
            return {"id": None, "until": view.iso(until) if until else None}
        urge, at = view.find(args.id), until or view.now.at
        if not (urge.pending or urge.is_reminder):
            raise Refusal(f"That notice is {urge.status}. To be told of it later: yantrik remind")
        keeper.commit(lambda state, now: inbox.snooze(state, urge.id, at))
        call.parts.leases.pop(urge.id, None)
        call.record(urge.id, "snoozed")
        return {"id": urge.id, "until": view.iso(at)}


@action(Grade.STANDARD)
def mute(call: Call, args: Muting) -> results.Muted:
    """Stop a source's notices, except critical ones. A muted mind can set no reminders either."""
    until = call.until(args.until) if args.until else inbox.FOR_EVER
    with call.viewing() as view:
        names = _sources_named(call, view, args.source)
        call.parts.keeper.commit(lambda state, now: inbox.mute(state, names, until))
    call.record(None, "source muted")
    return {"muted": names, "until": view.iso(until) if args.until else None}


@action(Grade.STANDARD)
def unmute(call: Call, args: OneSource) -> results.Unmuted:
    """Hear a source again, also one that fell silent by being ignored."""
    with call.viewing() as view:
        names = _sources_named(call, view, args.source)
        call.parts.keeper.commit(lambda state, now: inbox.unmute(state, names))
    call.record(None, "source unmuted")
    return {"unmuted": names}


@action(Grade.STANDARD)
def quiet_hours(call: Call, args: Quiet) -> results.Hush:
    """Hold back all but reminders and critical notices at these hours of every day."""
    given = " ".join(args.hours.lower().split())
    hours = None if given == "off" else QuietHours(*_read_hours(given), call.zone)
    with call.viewing() as view:
        call.parts.keeper.commit(lambda state, now: replace(state, quiet_hours=hours))
        call.record(None, "quiet hours set" if hours else "quiet hours off")
        return explanations.hush(call.view(view.quotes))


@action(Grade.SAFE)
def audit(call: Call, args: AuditListing) -> AuditEntries:
    """List reminders, answers and mutes, and who made them, newest first."""
    return audit_result(args.select(call.parts.audit.newest_first()), call.zone)


def _sources_named(call: Call, view: View, untrusted: str) -> list[str]:
    name, held = one_line(untrusted).lower(), {*view.state.sources, *call.parts.ticker.statuses}
    held.update(urge.writer for urge in view.urges if urge.writer not in (PERSON, MACHINE))
    known = {*held, *concerns.SOURCES, *(source.partition("/")[0] for source in held)}
    if name not in known:
        raise NotFound(f"No source is called that. {suggest(name, known)}")
    return list(concerns.parts_of(name))


def _read_hours(given: str) -> tuple[int, int]:
    if (found := _HOURS.fullmatch(given)) and not _EITHER_HALF.fullmatch(given):
        start, end = _minutes(*found.groups()[:3]), _minutes(*found.groups()[3:])
        if start is not None and end is not None and start != end:
            return start, end
    raise Refusal("Bad argument 'hours': give two times, such as 22:00-07:00 or 9am-5pm, or 'off'.")


def _minutes(hour: str, minute: str | None, half: str | None) -> int | None:
    if int(hour) > (12 if half else 24):
        return None
    hours = int(hour) % (12 if half else 24) + (12 if half == "pm" else 0)
    return hours * 60 + int(minute or 0)
