"""What hooks report, and looking through or forgetting that activity."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from yantrik.host.validation import lower
from yantrik.memory.activity import context, recorder, spools
from yantrik.memory.activity.reports import Report
from yantrik.memory.api.arguments import FORGET, Timed
from yantrik.memory.api.scopes import scope_of
from yantrik.memory.core import Call
from yantrik.memory.forget import activity as erasing
from yantrik.memory.model.fields import sayings
from yantrik.memory.model.records import Activity
from yantrik.memory.text.terms import fold
from yantrik.policy.rights import RECALL, REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Zoned
from yantrik.surface.wire import Json, Refusal

Recorded = Literal["prompt", "command", "edit", "commit", "session_end"]


class Reports(Zoned):
    events: list[Report] = Field(min_length=1, max_length=100)
    hears: Literal["always", "at_prompts", "never"] = Field(
        "always", description="When the tool can take context"
    )


class Selection(Timed):
    query: str = Field("", max_length=1000, description="Words that must all be in it")
    kind: Annotated[Recorded, BeforeValidator(lower)] | None = None
    writer: Label | None = None
    session: Label | None = None
    failed: bool = Field(False, description="Only commands that ended in an error")


class Listing(Selection):
    limit: int = Field(30, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=1 << 30)


class Clearing(Selection):
    confirm: bool = Field(False, description="Without it, they are only counted")


@action(Grade.STANDARD, RECALL | {REMEMBER})
def capture(call: Call, args: Reports) -> Json:
    """For a hook: record its events, and give as `context` what the agent should hear now."""
    spools.drain(call.core)  # what came earlier goes first
    reports = [report.tidied() for report in args.events]
    recorded = sum(recorder.record(call, report) for report in reports)
    last, told = recorder.as_activity(call, reports[-1]), ""
    if call.caller.may(RECALL) and not call.core.incognito:
        if args.hears == "always":
            told = context.at(call, last)
        elif args.hears == "at_prompts" and last.kind == "prompt":
            told = context.saved_up_for(call, last)
    return {"recorded": recorded, "context": told}


@action(Grade.SAFE, RECALL)
def activity(call: Call, args: Listing) -> Json:
    """Captured prompts, commands, edits, commits and session ends, newest first."""
    spools.catch_up(call.core)
    found = sorted(_selected(call, args), key=lambda event: event.at)[::-1]
    page = found[args.offset : args.offset + args.limit]
    return {
        "events": [vars(event) | {"at": call.iso(event.at)} for event in page],
        "total": len(found),
        "incognito": call.core.incognito,
    }


@action(Grade.DANGEROUS, FORGET)
def forget_activity(call: Call, args: Clearing) -> Json:
    """Count the activity that fits; with `confirm`, delete it. Fixes and memories stay."""
    call.refuse_in_incognito()
    spools.catch_up(call.core)
    with call.core.library.writing:
        found = _selected(call, args, own=True)
        if args.confirm:
            erasing.remove(call, found)
    return {"total": len(found), "forgotten": len(found) * args.confirm}


def _selected(call: Call, args: Selection, *, own: bool = False) -> list[Activity]:
    if args.as_of:
        raise Refusal("Activity has no revisions, so it takes no 'as_of'. Use 'until'.")
    log, scope = call.core.activity, replace(scope_of(call, args), labels=(), own=own)
    scope = replace(scope, since=max(scope.since or 0, log.oldest_allowed))
    with call.core.library.reading:
        view = call.view(scope)
    wanted, writer = fold(args.query).split(), args.writer and args.writer.lower()
    return [
        event
        for event in view.activity(log.stored())
        if args.kind in (None, event.kind) and writer in (None, event.writer)
        if args.session in (None, event.session) and (event.error or not args.failed)
        if not wanted or all(map(fold("\n".join(sayings(event))).__contains__, wanted))
    ]
