"""A project's checkouts, branches and patterns."""

from pydantic import Field

from yantrik.contracts.memory.projects import (
    BranchDiffs,
    Branches,
    NotedCheckout,
    Patterns,
    SettledBranch,
)
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.visibility import Scope
from yantrik.memory.activity.spools import Spools
from yantrik.memory.briefing import patterns as learned
from yantrik.memory.conflicts.checker import ConflictChecker
from yantrik.memory.conflicts.detector import Detector
from yantrik.memory.fixes import lookup
from yantrik.memory.ingest.inputs import as_label, as_project
from yantrik.memory.ingest.requests import FilePath
from yantrik.memory.projects import branches, checkouts
from yantrik.memory.projects.checkouts import Identity
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.git_news import GitNews, News
from yantrik.policy.rights import RECALL, REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Zoned

_MAX_BRANCHES = 20


class Sighting(Zoned):
    checkout: Identity
    news: News | None = None


class Project(Zoned):
    project: FilePath = Field(min_length=1, description="A path in the project")

    @property
    def path(self) -> str:
        return as_project(self.project) or ""


class Branch(Project):
    branch: Label = Field(min_length=1)

    @property
    def name(self) -> str:
        return as_label(self.branch) or ""


@action(Grade.STANDARD, RECALL | {REMEMBER})
def note_checkout(
    call: Call, args: Sighting, gate: Gate, log: ActivityLog, news: GitNews
) -> NotedCheckout:
    """For hooks and commands: say which repository a path holds, and what git shows there."""
    project = as_project(args.checkout.path) or ""
    if args.news and not gate.incognito:
        news.note(call.caller.name, project, args.news)
    if not call.caller.may(REMEMBER):
        return {"branches": []}
    with gate.write(call) as editor:
        if not gate.incognito:
            checkouts.note(editor, log, args.checkout)
        known = branches.listed(editor.view(Scope(project=project)))
    return {"branches": [one["name"] for one in known if one["state"] == "open"][:_MAX_BRANCHES]}


@action(Grade.SAFE, RECALL)
def list_branches(call: Call, args: Project, gate: Gate) -> Branches:
    """The project's git branches that have memories of their own."""
    with gate.read(call, Scope(project=args.path)) as view:
        return {"branches": branches.listed(view), "incognito": view.incognito}


@action(Grade.SAFE, RECALL)
def diff_branch(call: Call, args: Branch, gate: Gate, detector: Detector) -> BranchDiffs:
    """A branch's memories, each with the main line's fact that it would replace."""
    gate.refuse_in_incognito()
    with gate.read(call, Scope(project=args.path)) as view:
        return {"memories": branches.differences(view, detector, args.name), "incognito": False}


@action(Grade.STANDARD, REMEMBER)
def merge_branch(call: Call, args: Branch, gate: Gate, checker: ConflictChecker) -> SettledBranch:
    """Promote a branch's memories to the main line."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        ids = branches.merge(editor, args.path, args.name)
    checker.wanted.set()
    return {"branch": args.name, "ids": ids}


@action(Grade.STANDARD, REMEMBER)
def drop_branch(call: Call, args: Branch, gate: Gate) -> SettledBranch:
    """Mark a branch's memories as tried, and not merged."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        return {"branch": args.name, "ids": branches.drop(editor, args.path, args.name)}


@action(Grade.SAFE, RECALL)
def patterns(call: Call, args: Project, gate: Gate, spools: Spools, log: ActivityLog) -> Patterns:
    """The commands that set up, build, test and run a project, and its fixes that recur."""
    spools.catch_up()
    with gate.read(call, Scope(project=args.path)) as view:
        events, fixes = view.shared_activity(log.allowed()), learned.recurring_fixes(view)
    habits = learned.habits(events)
    return {
        "patterns": [learned.shown(call, habit) for habit in learned.working(habits)],
        "withdrawn": sum(bool(habit.passes) and habit.is_withdrawn for habit in habits),
        "fixes": [lookup.shown(view, lookup.Found(fix, None)) for fix in fixes],
        "incognito": view.incognito,
    }
