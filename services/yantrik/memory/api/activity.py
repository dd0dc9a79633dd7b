"""What hooks report, and looking through or forgetting that activity."""

from dataclasses import replace
from typing import Annotated, Literal, cast

from pydantic import BeforeValidator, Field

from yantrik.contracts.memory.forget import ForgottenActivity
from yantrik.contracts.memory.reads import Events
from yantrik.contracts.memory.records import ShownActivity
from yantrik.contracts.memory.writes import Captured
from yantrik.host.validation import lower
from yantrik.memory.access import presentation
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.activity.hook_context import HookContext
from yantrik.memory.activity.recorder import Recorder, as_activity
from yantrik.memory.activity.reports import Report
from yantrik.memory.activity.spools import Spools
from yantrik.memory.api.arguments import FORGET, Timed
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.ingest.requests import FilePath
from yantrik.memory.model.records import Activity
from yantrik.memory.model.user_text import matchable_texts
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.text.terms import fold
from yantrik.policy.rights import RECALL, REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Zoned
from yantrik.surface.wire import Refusal

Recorded = Literal["prompt", "command", "edit", "commit", "session_end", "stop", "todo", "left"]


class Reports(Zoned):
    events: list[Report] = Field(min_length=1, max_length=100)
    hears: Literal["always", "at_prompts", "never"] = Field(
        "always", description="When the tool can take context"
    )


class ActivityFilter(Timed):
    query: str = Field("", max_length=1000, description="Words that must all be in it")
    kind: Annotated[Recorded, BeforeValidator(lower)] | None = None
    writer: Label | None = None
    session: Label | None = None
    file: FilePath | None = Field(None, description="Only edits of this path within the project")
    failed: bool = Field(False, description="Only commands that ended in an error")


class Listing(ActivityFilter):
    limit: int = Field(30, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=1 << 30)


class ActivityToForget(ActivityFilter):
    confirm: bool = Field(False, description="Without it, they are only counted")


@action(Grade.STANDARD, RECALL | {REMEMBER})
def capture(
    call: Call, args: Reports, gate: Gate, spools: Spools, recorder: Recorder, context: HookContext
) -> Captured:
    """For hooks: record events, and return as `context` what the agent should be told now."""
    spools.drain()  # what came earlier goes first
    reports = [report.redacted() for report in args.events]
    recorded = sum(recorder.record(call, report) for report in reports)
    last, told = as_activity(call, reports[-1]), ""
    if call.caller.may(RECALL) and not gate.incognito:
        if args.hears == "always":
            told = context.at(call, last)
        elif args.hears == "at_prompts" and last.kind == "prompt":
            told = context.saved_up_for(call, last)
    return {"recorded": recorded, "context": told}


@action(Grade.SAFE, RECALL)
def activity(call: Call, args: Listing, gate: Gate, spools: Spools, log: ActivityLog) -> Events:
    """Captured prompts, commands, edits, commits and session ends, newest first."""
    spools.catch_up()
    found = sorted(_selected(gate, log, call, args), key=lambda event: event.at)[::-1]
    page = found[args.offset : args.offset + args.limit]
    events = [cast(ShownActivity, presentation.fields(call, event)) for event in page]
    return {"events": events, "total": len(found), "incognito": gate.incognito}


@action(Grade.DANGEROUS, FORGET)
def forget_activity(
    call: Call, args: ActivityToForget, gate: Gate, spools: Spools, forgetter: Forgetter
) -> ForgottenActivity:
    """Count the matching activity; with `confirm`, delete it. Fixes and memories stay."""
    gate.refuse_in_incognito()
    spools.catch_up()
    with gate.write(call) as editor:
        found = _selected(gate, forgetter.activity, call, args, own=True)
        if args.confirm:
            forgetter.forget_activity(editor, found)
    return {"total": len(found), "forgotten": len(found) if args.confirm else 0}


def _selected(
    gate: Gate, log: ActivityLog, call: Call, args: ActivityFilter, *, own: bool = False
) -> list[Activity]:
    if args.as_of:
        raise Refusal("Activity has no revisions, so it takes no 'as_of'. Use 'until'.")
    scope = args.scope(call)
    scope = replace(scope, labels=(), own=own, since=max(scope.since or 0, log.oldest_allowed))
    with gate.read(call, scope) as view:
        events = log.stored()
    wanted, writer = fold(args.query).split(), args.writer and args.writer.lower()
    return [
        event
        for event in view.activity(events)
        if args.kind in (None, event.kind) and writer in (None, event.writer)
        if args.session in (None, event.session) and (event.error or not args.failed)
        if args.file is None or (event.kind, event.text) == ("edit", args.file)
        if not wanted or all(map(fold("\n".join(matchable_texts(event))).__contains__, wanted))
    ]
