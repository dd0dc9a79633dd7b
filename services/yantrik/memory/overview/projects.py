"""The list of projects, and what the person sees of one."""

from collections import Counter
from dataclasses import replace

from yantrik.contracts.memory.projects import (
    HandoffParts,
    ProjectDecisions,
    ProjectFixes,
    Projects,
    ShownProject,
)
from yantrik.memory.access import presentation
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import Scope
from yantrik.memory.briefing.handoff import Handoff
from yantrik.memory.briefing.lines import unmarked
from yantrik.memory.fixes import lookup
from yantrik.memory.model.arrays import top
from yantrik.memory.model.records import Activity


def listed(view: View, events: list[Activity], page: slice) -> Projects:
    """Return a page of projects, the last worked in first. A repository's paths count as one."""
    memories = Counter(view.tally("project", ~view.having("project", None)))
    fixes = [fix for fix in view.fixes() if fix.project]
    moments = [(e.at, e.project) for e in events] + [(f.tried_at, f.project or "") for f in fixes]
    worked = {path: at for at, path in sorted(moments) if path}
    repositories: dict[frozenset[str], list[str]] = {}
    for path in sorted({*worked, *memories}, key=lambda p: (-worked.get(p, 0), -memories[p], p)):
        repositories.setdefault(view.under(Scope(project=path)).scope.paths, []).append(path)
    fix_counts = Counter(fix.project for fix in fixes)
    found = [
        ShownProject(
            path=paths[0],
            other_paths=paths[1:],
            memories=sum(memories[path] for path in paths),
            fixes=sum(fix_counts[path] for path in paths),
            at=view.call.iso(worked[paths[0]]) if paths[0] in worked else None,
        )
        for paths in list(repositories.values())[page]
    ]
    return {"projects": found, "total": len(repositories), "incognito": view.incognito}


def handoff_parts(handoff: Handoff) -> HandoffParts:
    """Return the handoff as on the branch that was last worked on."""
    view, last = handoff.view, max(handoff.events, key=lambda event: event.at, default=None)
    branch = (last.branch or None) if last else None
    there = replace(handoff, view=view.under(replace(view.scope, branch=branch)))
    return {
        "branch": branch,
        "last_session": list(map(unmarked, there.last_session())),
        "failing": list(map(unmarked, there.failing())),
        "left_to_do": list(map(unmarked, there.left_to_do())),
        "git_since": list(map(unmarked, handoff.git_since())),
        "incognito": view.incognito,
    }


def decisions(view: View, page: slice) -> ProjectDecisions:
    stated = view.having("kind", "decision") | view.having("kind", "preference")
    rows = view.rows(stated & ~view.having("project", None))
    newest = view.memories(rows[top(view.values("at", rows), page.stop)][page])
    shown = [presentation.memory(view, memory) for memory in newest]
    return {"memories": shown, "total": len(rows), "incognito": view.incognito}


def fixes(view: View, page: slice) -> ProjectFixes:
    own = sorted((fix for fix in view.fixes() if fix.project), key=lambda fix: -fix.tried_at)
    return {
        "fixes": [
            {**lookup.shown(view, lookup.Found(fix, None)), "outcome": fix.outcome}
            for fix in own[page]
        ],
        "total": len(own),
        "incognito": view.incognito,
    }
