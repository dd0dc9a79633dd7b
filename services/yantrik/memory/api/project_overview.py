"""The projects as the person looks through them."""

from pydantic import Field

from yantrik.contracts.memory.projects import HandoffParts, ProjectDecisions, ProjectFixes, Projects
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.visibility import Scope
from yantrik.memory.activity.spools import Spools
from yantrik.memory.api.projects import Project
from yantrik.memory.briefing.briefer import Briefer
from yantrik.memory.overview import projects
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned


class Paged(Zoned):
    offset: int = Field(0, ge=0, le=1 << 30)
    limit: int = Field(20, ge=1, le=200)

    @property
    def page(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


class ProjectPage(Project, Paged):
    pass


@action(Grade.SAFE)
def list_projects(
    call: Call, args: Paged, gate: Gate, spools: Spools, log: ActivityLog
) -> Projects:
    """A page of the projects that have memories, fixes or activity, the last worked in first."""
    spools.catch_up()
    with gate.read(call) as view:
        return projects.listed(view, view.shared_activity(log.allowed()), args.page)


@action(Grade.SAFE)
def project_handoff(
    call: Call, args: Project, gate: Gate, spools: Spools, briefer: Briefer
) -> HandoffParts:
    """Where work on a project stopped, as lists of lines with no limit on their size."""
    spools.catch_up()
    with gate.read(call, Scope(project=args.path)) as view:
        return projects.handoff_parts(briefer.handoff_of(view))


@action(Grade.SAFE)
def project_decisions(call: Call, args: ProjectPage, gate: Gate) -> ProjectDecisions:
    """A page of a project's own decisions and preferences, newest first."""
    with gate.read(call, Scope(project=args.path)) as view:
        return projects.decisions(view, args.page)


@action(Grade.SAFE)
def project_fixes(call: Call, args: ProjectPage, gate: Gate) -> ProjectFixes:
    """A page of what was tried against errors in a project, newest first."""
    with gate.read(call, Scope(project=args.path)) as view:
        return projects.fixes(view, args.page)
