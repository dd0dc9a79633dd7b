"""From a hook's report to the record, and on to a memory or a fix."""

from dataclasses import dataclass, field, replace

from yantrik.memory.access.call import Call
from yantrik.memory.access.visibility import Scope
from yantrik.memory.activity import lessons, statements, steps
from yantrik.memory.activity.reports import Report
from yantrik.memory.activity.sessions import Sessions
from yantrik.memory.fixes import attempts
from yantrik.memory.ingest import inputs
from yantrik.memory.ingest.classifier import with_class
from yantrik.memory.ingest.pipeline import Intake, Pipeline
from yantrik.memory.model.records import (
    DAY,
    Activity,
    Fix,
    derived_id,
    highest,
    now,
)
from yantrik.memory.model.user_text import matchable_texts
from yantrik.memory.projects import checkouts
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.text import commands
from yantrik.policy.rights import REMEMBER

EVENTS_LOOKED_BACK = 300

_PATCH_CHARACTERS = 3000


def as_activity(call: Call, report: Report) -> Activity:
    """Return the event for a report that is already redacted."""
    text, status, error, session = report.text, report.status, report.error, report.session
    if report.kind == "command":
        status, error = _status_and_error(text, status, error)
    what = report.key, report.kind, report.project, text, error
    return Activity(
        id=derived_id(call.caller.name, session, *map(ascii, what)),
        kind=report.kind,
        at=min(round(report.at, 6), now()),
        writer=call.caller.name,
        namespace=inputs.usual_namespace(call) or "",
        session=session,
        project=report.project,
        folder=report.folder,
        text=text,
        status=status,
        error=error,
        seconds=None if report.seconds is None else round(max(report.seconds, 0), 3),
        hash=report.hash,
        added=report.added,
        removed=report.removed,
        diff=report.diff,
        branch=report.branch,
    )


@dataclass(frozen=True)
class Recorder:
    pipeline: Pipeline
    log: ActivityLog
    sessions: Sessions = field(default_factory=Sessions)

    def record(self, call: Call, report: Report) -> bool:
        """Take a redacted report, and return whether it was kept."""
        event = as_activity(call, report)
        if not (call.caller.may(REMEMBER) and event.namespace):
            return False
        with self.pipeline.intake(call) as intake:
            is_expired = event.at < self.log.oldest_kept
            if self.pipeline.gate.incognito or self.log.get(event.id) or is_expired:
                return False
            if report.checkout:
                checkouts.note(intake.editor, self.log, report.checkout)
            self.sessions.note(event)
            if event.kind in ("command_start", "session_start"):
                return False
            earlier = self.session_so_far(event)
            kept = [
                one for one in self._kept_of(intake, event, earlier) if not self.log.get(one.id)
            ]
            for one in kept:
                self.log.add(one)
                if one.kind == "command":
                    _learn(intake, earlier, one)
                elif one.kind == "commit":
                    _name_commit(intake, one, report.files)
        return bool(kept)

    def _kept_of(self, intake: Intake, event: Activity, earlier: list[Activity]) -> list[Activity]:
        if event.kind == "prompt":
            parts = list(statements.of_prompt(intake, event, earlier))
        elif event.kind in ("stop", "compact"):
            parts = list(statements.of_conclusion(intake, event))
        else:
            parts = [event]
        return list(filter(None, (self._admitted(intake, part) for part in parts)))

    def session_so_far(self, event: Activity) -> list[Activity]:
        recent, place = self.log.since(event.at - DAY), (event.writer, event.session, event.project)
        events = [e for e in recent if (e.writer, e.session, e.project) == place]
        return events[-EVENTS_LOOKED_BACK:]

    def _admitted(self, intake: Intake, event: Activity) -> Activity | None:
        """Return the event redacted and classed, or None if it is forgotten or on the blocklist."""
        if event.kind == "command" and event.seconds is None:
            event = replace(event, seconds=self.sessions.seconds_since_start(event))
        event = intake.redact_vault_values(event)
        if event.kind == "prompt":  # its memory has been screened and classed
            return event
        if any(map(intake.screen, matchable_texts(event))):
            return self._admitted(intake, replace(event, diff="")) if event.diff else None
        return with_class(event, *intake.classifier.of_record(event).classes)


def _status_and_error(line: str, status: int | None, error: str) -> tuple[int | None, str]:
    """Return a command's real status and error. The status is None if the line hides it."""
    reading = commands.read(line)
    if not reading.main:  # an error that it printed may be one that it read in a log
        return status, error if status else ""
    if reading.masked or status is None or (error and not status and reading.goes_on):
        return None, error
    return status, (error or f"{reading.main[:200]} exited with status {status}") if status else ""


def _learn(intake: Intake, earlier: list[Activity], run: Activity) -> None:
    for lesson in lessons.lessons(earlier, run):
        attempts.admit(intake, fix_of(intake.call, lesson, run), lesson.outcome)


def fix_of(call: Call, lesson: lessons.Lesson, run: Activity) -> Fix:
    failure = lesson.failure
    fix = attempts.draft(call, failure.error, lesson.attempt, run.namespace, run.project)
    command = steps.short(commands.read(failure.text).main)
    diffs = (f"--- {edit.text}\n{edit.diff}" for edit in lesson.edits)
    return replace(
        fix,
        command=command,
        patch=_bounded("\n".join(diffs)) or None,
        tried_at=run.at,
        sensitivity=highest(*(event.sensitivity for event in (failure, *lesson.edits))),
    )


def _bounded(patch: str) -> str:
    cut = patch[:_PATCH_CHARACTERS]
    return patch if cut == patch else cut.rpartition("\n")[0] + "\n…"


def _name_commit(intake: Intake, commit: Activity, files: list[str]) -> None:
    """Note the commit on each recent fix that edited one of its files, to show what changed."""
    starts = tuple(map(steps.edit_of, files))
    intake.change.saved += [
        replace(
            fix,
            committed=f"{(commit.hash or '')[:10]} {commit.text[:200]}".strip(),
            sensitivity=highest(fix.sensitivity, commit.sensitivity),
        )
        for fix in intake.editor.view(Scope(project=commit.project)).fixes()
        if fix.project and fix.outcome == "worked" and not fix.committed
        if 0 <= commit.at - fix.tried_at < DAY
        if any(step.startswith(starts) for step in fix.attempt.split("\n"))
    ]
