"""Errors and what was tried against them."""

from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator, Field

from yantrik.hooks.gist import gist
from yantrik.hooks.private_marks import without_private
from yantrik.memory.access.gate import TO_CHANGE
from yantrik.memory.activity import spools
from yantrik.memory.api.arguments import FORGET, FilePath, Scoped
from yantrik.memory.api.scopes import scope_of
from yantrik.memory.core import Call
from yantrik.memory.fixes import attempts, lookup
from yantrik.memory.fixes.lookup import OUTCOMES, Found
from yantrik.memory.forget import forget_one_fix, may_forget
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.pipeline import intake
from yantrik.memory.model.records import Change, Fix, FixOutcome, now
from yantrik.policy.rights import RECALL, REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Label, Zoned
from yantrik.surface.wire import Denied, Json, Refusal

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


class Lookup(Listing):
    error: Error


class NewFix(Zoned):
    error: Error
    fix: str = Field(max_length=_MAX_STEPS_CHARACTERS, description="What was tried, a step a line")
    outcome: AnyOutcome = "unverified"
    namespace: Label | None = None
    project: FilePath | None = Field(None, description="A path in the project that it is for")


class OneFix(Zoned):
    id: Id


class Marking(OneFix):
    outcome: AnyOutcome


@action(Grade.SAFE, RECALL)
def find_fix(call: Call, args: Lookup) -> Json:
    """What was tried against an error: `worked`, `did_not_work` (never repeat) and `unverified`."""
    error = _gist_of(args.error)
    spools.catch_up(call.core)
    scope = scope_of(call, args)
    with call.core.library.reading:
        here = lookup.find(call.view(scope), error)
        anywhere = lookup.find(call.view(replace(scope, project=None)), error)
    others = [one for one in anywhere if _is_foreign(one.fix, scope.project)]
    return {"error": error} | _sorted_out(call, args, scope.project, here, others)


@action(Grade.SAFE, RECALL)
def list_fixes(call: Call, args: Listing) -> Json:
    """The latest attempts against any error, under the same keys as find_fix."""
    spools.catch_up(call.core)
    scope = scope_of(call, args)
    with call.core.library.reading:
        fixes = call.view(replace(scope, project=None)).fixes()
    found = [Found(fix, None) for fix in sorted(fixes, key=lambda fix: -fix.tried_at)]
    here = [one for one in found if not _is_foreign(one.fix, scope.project)]
    others = [one for one in found if _is_foreign(one.fix, scope.project)]
    return _sorted_out(call, args, scope.project, here, others)


@action(Grade.STANDARD, REMEMBER)
def add_fix(call: Call, args: NewFix) -> Json:
    """Record what was tried against an error, and whether it worked."""
    steps = [" ".join(step.split()) for step in drafts.clean(args.fix)[0].split("\n")]
    if not any(steps):
        raise Refusal("The fix is empty. Say what was tried.")
    filing = drafts.namespace_for(call, args.namespace), drafts.clean_project(args.project)
    fix = attempts.draft(call, _gist_of(args.error), "\n".join(filter(None, steps)), *filing)
    with intake(call) as batch:
        return attempts.admit(call, batch, fix, args.outcome).as_json()


@action(Grade.STANDARD, REMEMBER)
def mark_fix(call: Call, args: Marking) -> Json:
    """Count one more try of a known fix, and move it to `worked` or `did_not_work`."""
    if args.outcome == "unverified":
        raise Refusal("Give what came of it: worked or did_not_work.")
    call.refuse_in_incognito()
    with call.core.library.writing:
        fix = attempts.tried(call.view(TO_CHANGE).find_fix(args.id), args.outcome, now())
        call.commit(Change(saved=[fix]))
    return {
        name: vars(fix)[name] for name in ("id", "outcome", "attempts", "successes", "failures")
    }


@action(Grade.SENSITIVE, FORGET)
def forget_fix(call: Call, args: OneFix) -> Json:
    """Delete an attempt, which is then not learned again. An agent: only its own."""
    call.refuse_in_incognito()
    with call.core.library.writing:
        fix = call.view(TO_CHANGE).find_fix(args.id)
        if not may_forget(call, fix):
            raise Denied("an agent may forget only what it wrote. To dispute a fix, use mark_fix.")
        forget_one_fix(call, fix)
    return {"forgotten": 1, "ids": [fix.id]}


def _gist_of(untrusted: str) -> str:
    if not (error := gist(without_private(untrusted), failed=True)):
        raise Refusal("The error is empty. Give its message, or the command's output.")
    return error


def _is_foreign(fix: Fix, project: str | None) -> bool:
    return project is not None and fix.project not in (None, project)


def _sorted_out(
    call: Call, args: Listing, project: str | None, here: list[Found], others: list[Found]
) -> Json:
    def labelled(one: Found) -> Json:
        labels = {"match": one.match, "other_project": _is_foreign(one.fix, project)}
        return lookup.shown(call, one.fix) | labels

    found = here + others if args.all_projects else here
    groups = {key: [one for one in found if one.fix.outcome == key] for key in OUTCOMES}
    return {key: list(map(labelled, some[: args.limit])) for key, some in groups.items()} | {
        "in_other_projects": len(others),
        "incognito": call.core.incognito,
    }
