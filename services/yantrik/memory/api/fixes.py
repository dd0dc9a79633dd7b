"""Errors and what was tried against them."""

from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator, Field

from yantrik.contracts.memory.forget import ForgottenFix
from yantrik.contracts.memory.reads import Fixes, FixesForError
from yantrik.contracts.memory.records import FixOutcome, ShownFix
from yantrik.contracts.memory.writes import MarkedFix, Written
from yantrik.hooks.gist import gist
from yantrik.hooks.private_marks import without_private
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import TO_CHANGE, may_change
from yantrik.memory.activity.spools import Spools
from yantrik.memory.api.arguments import FORGET, ById, Scoped
from yantrik.memory.fixes import attempts, lookup
from yantrik.memory.fixes.lookup import Found
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.ingest import inputs
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.ingest.requests import FilePath
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import now
from yantrik.policy.rights import RECALL, REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Zoned
from yantrik.surface.wire import Denied, Refusal

_MAX_STEPS_CHARACTERS = 2000


def _spelled(value: object) -> object:
    return "_".join(value.lower().replace("-", " ").split()) if isinstance(value, str) else value


AnyOutcome = Annotated[FixOutcome, BeforeValidator(_spelled)]
Error = Annotated[
    str, Field(max_length=256 << 10, description="Its message, or the command's whole output")
]


class Listing(Scoped):
    all_projects: bool = Field(False, description="Also other projects' fixes, labelled")
    limit: int = Field(10, ge=1, le=1000, description="Under each key")


class Latest(Listing):
    id: Label | None = Field(None, description="A fix's whole id: only attempts against its error")


class Lookup(Listing):
    error: Error


class NewFix(Zoned):
    error: Error
    fix: str = Field(max_length=_MAX_STEPS_CHARACTERS, description="What was tried, a step a line")
    outcome: AnyOutcome = "unverified"
    namespace: Label | None = None
    project: FilePath | None = Field(None, description="A path in the project that it is for")


class FixResult(ById):
    outcome: AnyOutcome


@action(Grade.SAFE, RECALL)
def find_fix(call: Call, args: Lookup, gate: Gate, spools: Spools) -> FixesForError:
    """What was tried against an error: `worked`, `did_not_work` (never repeat) and `unverified`."""
    error = _gist_of(args.error)
    spools.catch_up()
    with gate.read(call, args.scope(call)) as view:
        anywhere = lookup.find(view.under(replace(view.scope, project=None)), error)
        return {"error": error, **_by_outcome(view, args, lookup.find(view, error), anywhere)}


@action(Grade.SAFE, RECALL)
def list_fixes(call: Call, args: Latest, gate: Gate, spools: Spools) -> Fixes:
    """The latest attempts against any error, under the same keys as find_fix."""
    spools.catch_up()
    with gate.read(call, args.scope(call)) as view:
        fixes = view.under(replace(view.scope, project=None)).fixes()
    if args.id:
        errors = {fix.error for fix in fixes if fix.id == args.id}
        fixes = [fix for fix in fixes if fix.error in errors]
    anywhere = [Found(fix, None) for fix in sorted(fixes, key=lambda fix: -fix.tried_at)]
    here = [one for one in anywhere if not lookup.is_foreign(one.fix, view.scope)]
    return _by_outcome(view, args, here, anywhere)


@action(Grade.STANDARD, REMEMBER)
def add_fix(call: Call, args: NewFix, pipeline: Pipeline) -> Written:
    """Record what was tried against an error, and whether it worked."""
    steps = [" ".join(step.split()) for step in inputs.as_text(args.fix).split("\n")]
    if not any(steps):
        raise Refusal("The fix is empty. Say what was tried.")
    filing = inputs.namespace_for(call, args.namespace), inputs.as_project(args.project)
    fix = attempts.draft(call, _gist_of(args.error), "\n".join(filter(None, steps)), *filing)
    with pipeline.intake(call) as intake:
        return attempts.admit(intake, fix, args.outcome).shown()


@action(Grade.STANDARD, REMEMBER)
def mark_fix(call: Call, args: FixResult, gate: Gate) -> MarkedFix:
    """Count one more try of a known fix, and move it to `worked` or `did_not_work`."""
    if args.outcome == "unverified":
        raise Refusal("Give what came of it: worked or did_not_work.")
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        fix = attempts.tried(editor.view(TO_CHANGE).find_fix(args.id), args.outcome, now())
        editor.commit(Change(saved=[fix]))
    return MarkedFix(
        id=fix.id,
        outcome=fix.outcome,
        attempts=fix.attempts,
        successes=fix.successes,
        failures=fix.failures,
    )


@action(Grade.SENSITIVE, FORGET)
def forget_fix(call: Call, args: ById, gate: Gate, forgetter: Forgetter) -> ForgottenFix:
    """Delete an attempt, so that it is not learned again. An agent may delete only its own."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        fix = editor.view(TO_CHANGE).find_fix(args.id)
        if not may_change(call.caller, fix):
            raise Denied("an agent may forget only what it wrote. To dispute a fix, use mark_fix.")
        forgetter.forget_fix(editor, fix)
    return {"forgotten": 1, "ids": [fix.id]}


def _gist_of(untrusted: str) -> str:
    if not (error := gist(without_private(untrusted), failed=True)):
        raise Refusal("The error is empty. Give its message, or the command's output.")
    return error


def _by_outcome(view: View, args: Listing, here: list[Found], anywhere: list[Found]) -> Fixes:
    foreign = [one for one in anywhere if lookup.is_foreign(one.fix, view.scope)]
    found = here + foreign if args.all_projects else here

    def shown(outcome: FixOutcome) -> list[ShownFix]:
        some = [one for one in found if one.fix.outcome == outcome][: args.limit]
        return [lookup.shown(view, one) for one in some]

    return {
        "worked": shown("worked"),
        "did_not_work": shown("did_not_work"),
        "unverified": shown("unverified"),
        "in_other_projects": len(foreign),
        "incognito": view.incognito,
    }
