"""Learning fixes from the commands and edits of a transcript. They are not kept as activity."""

from dataclasses import dataclass, field, replace

from yantrik.memory.access.call import Call
from yantrik.memory.activity import lessons
from yantrik.memory.activity.lessons import Lesson
from yantrik.memory.activity.recorder import EVENTS_LOOKED_BACK, as_activity, fix_of
from yantrik.memory.activity.reports import Report
from yantrik.memory.fixes import attempts
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.model.records import DAY, Activity, Source
from yantrik.memory.model.user_text import matchable_texts
from yantrik.memory.storage.activity_log import ActivityLog

_SAME_RUN_SECONDS = 600


@dataclass
class History:
    """The latest events of one transcript."""

    _events: list[Activity] = field(default_factory=list)

    def add(self, call: Call, agent: str, report: Report) -> tuple[Activity, list[Lesson]] | None:
        """Return the event with what it shows, if it shows anything."""
        event = replace(as_activity(call, report.redacted()), writer=agent)
        earlier = [
            other
            for other in self._events
            if (other.session, other.project) == (event.session, event.project)
            if other.at > event.at - DAY
        ]
        self._events = [*self._events[-EVENTS_LOOKED_BACK:], event]
        found = list(lessons.lessons(earlier, event)) if event.kind == "command" else []
        return (event, found) if found else None


def keep(
    intake: Intake, captured: ActivityLog, source: Source, run: Activity, found: list[Lesson]
) -> int:
    """Count the lessons that the agent's hook has not counted, and return how many there were."""
    kept, seen = 0, _as_captured(captured, run)
    for lesson in found:
        # A hook that lacked only the exit status has counted all but the successes.
        if seen and (seen.status is not None or lesson.outcome != "worked"):
            continue
        fix = replace(
            fix_of(intake.call, lesson, run),
            writer=run.writer,
            namespace=source.namespace,
            project=source.project or run.project,
            source_id=source.id,
        )
        if not any(intake.screen(text, imported=True) for text in matchable_texts(fix)):
            kept += attempts.admit(intake, fix, lesson.outcome).id is not None
    return kept


def _as_captured(captured: ActivityLog, run: Activity) -> Activity | None:
    same = (
        event
        for event in captured.since(run.at - _SAME_RUN_SECONDS)
        if (event.kind, event.session, event.text) == (run.kind, run.session, run.text)
        if abs(event.at - run.at) < _SAME_RUN_SECONDS
    )
    return min(same, key=lambda event: abs(event.at - run.at), default=None)
