"""From a hook's report to the record, and on to a memory or a fix."""

from dataclasses import replace
from datetime import UTC, datetime

from yantrik.memory.access.gate import Scope
from yantrik.memory.activity import lessons, steps
from yantrik.memory.activity.reports import Report
from yantrik.memory.api.arguments import NewMemory
from yantrik.memory.core import Call
from yantrik.memory.fixes import attempts
from yantrik.memory.ingest import classifier, drafts
from yantrik.memory.ingest.pipeline import Intake, intake
from yantrik.memory.model.fields import sayings
from yantrik.memory.model.records import (
    DAY,
    KINDS,
    PROMPT_SOURCE,
    Activity,
    derived_id,
    highest,
    now,
)
from yantrik.memory.text import commands
from yantrik.policy.rights import REMEMBER
from yantrik.redaction.echo import is_echo

_LEAST_PROMPT_CHARACTERS = 24
_PROMPTS_A_RUN = 4
PROMPT_IMPORTANCE = 0.2
_EVENTS_LOOKED_BACK = 300


def as_activity(call: Call, report: Report) -> Activity:
    """From a tidied report."""
    text, status, error, session = report.text, report.status, report.error, report.session
    if report.kind == "command":
        status, error = _ending(text, status, error)
    what = report.key, report.kind, report.project, text, error
    return Activity(
        id=derived_id(call.caller.name, session, *map(ascii, what)),
        kind=report.kind,
        at=min(round(report.at, 6), now()),
        writer=call.caller.name,
        namespace=drafts.usual_namespace(call) or "",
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
    )


def record(call: Call, report: Report) -> bool:
    """Whether the report, which is tidied, was kept."""
    core, event = call.core, as_activity(call, report)
    if not (call.caller.may(REMEMBER) and event.namespace):
        return False
    with intake(call) as batch:
        if core.incognito or core.activity.get(event.id) or event.at < core.activity.oldest_kept:
            return False
        if event.kind in ("command_start", "session_start"):
            core.sessions.note_start(event)
            return False
        if (kept := _admitted(call, batch, event)) is None:
            return False
        earlier = session_so_far(call, kept)
        core.activity.add(kept)
        if kept.kind == "command":
            _learn(call, batch, earlier, kept)
        elif kept.kind == "commit":
            _name_commit(call, batch, kept, report.files)
    return True


def session_so_far(call: Call, event: Activity) -> list[Activity]:
    recent = call.core.activity.since(event.at - DAY)
    place = event.writer, event.session, event.project
    return [e for e in recent if (e.writer, e.session, e.project) == place][-_EVENTS_LOOKED_BACK:]


def _ending(line: str, status: int | None, error: str) -> tuple[int | None, str]:
    reading = commands.read(line)
    if not reading.main:  # an error that it printed may be one that it read in a log
        return status, error if status else ""
    if reading.masked or status is None or (error and not status and reading.goes_on):
        return None, error
    return status, (error or f"{reading.main[:200]} exited with status {status}") if status else ""


def _admitted(call: Call, batch: Intake, event: Activity) -> Activity | None:
    if event.kind == "prompt":
        return _remembered(call, batch, event)
    if event.kind == "command" and event.seconds is None:
        event = replace(event, seconds=call.core.sessions.seconds_since_start(event))
    event = batch.conceal(event)
    if any(map(batch.screen, sayings(event))):
        return None
    found = classifier.classes_of(call.core, event)
    return replace(event, sensitivity=highest(event.sensitivity, *found))


def _remembered(call: Call, batch: Intake, prompt: Activity) -> Activity | None:
    """A prompt is recorded only if the write filter makes a memory of it."""
    run = "prompt", prompt.writer, prompt.session
    kept = sum((e.kind, e.writer, e.session) == run for e in call.core.activity.stored())
    if (
        len(prompt.text) < _LEAST_PROMPT_CHARACTERS
        or kept >= _PROMPTS_A_RUN
        or is_echo(prompt.text)
    ):
        return None
    given = NewMemory(
        text=_opening(prompt.text, KINDS["note"].max_characters),
        importance=PROMPT_IMPORTANCE,
        at=datetime.fromtimestamp(prompt.at, UTC).isoformat(),
        session=prompt.session or None,
        source=PROMPT_SOURCE,
        provisional=True,
        project=prompt.project,
    )
    if batch.admit(drafts.draft(call, given)).outcome != "stored":
        return None
    memory = batch.change.added[-1][0]
    batch.flush()
    return replace(batch.conceal(prompt), text=memory.text, sensitivity=memory.sensitivity)


def _opening(text: str, limit: int) -> str:
    return (
        text if len(text) <= limit else f"{text[:limit].rpartition(' ')[0] or text[: limit - 1]}…"
    )


def _learn(call: Call, batch: Intake, earlier: list[Activity], run: Activity) -> None:
    for failure, attempt, outcome in lessons.lessons(earlier, run):
        fix = attempts.draft(call, failure.error, attempt, run.namespace, run.project)
        command = steps.short(commands.read(failure.text).main)
        fix = replace(fix, command=command, tried_at=run.at, sensitivity=failure.sensitivity)
        attempts.admit(call, batch, fix, outcome)


def _name_commit(call: Call, batch: Intake, commit: Activity, files: list[str]) -> None:
    """An edit is known only by its file, so the next commit of that file shows what it was."""
    starts = tuple(map(steps.edit_of, files))
    batch.change.saved += [
        replace(
            fix,
            committed=f"{(commit.hash or '')[:10]} {commit.text[:200]}".strip(),
            sensitivity=highest(fix.sensitivity, commit.sensitivity),
        )
        for fix in call.view(Scope(project=commit.project)).fixes()
        if fix.project and fix.outcome == "worked" and not fix.committed
        if 0 <= commit.at - fix.tried_at < DAY
        if any(step.startswith(starts) for step in fix.attempt.split("\n"))
    ]
