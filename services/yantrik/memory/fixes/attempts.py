"""Counting an attempt for or against a fix. Like every write, it goes in through an Intake."""

import re
from dataclasses import replace

from yantrik.contracts.memory.records import FixOutcome
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.visibility import Scope
from yantrik.memory.ingest.outcome import Outcome
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.model.records import Fix, new_id, now
from yantrik.memory.model.user_text import matchable_texts
from yantrik.memory.text.fingerprints import fingerprint
from yantrik.surface.callers import PERSON

MAX_FIXES = 10_000
MAX_FOR_AN_ERROR = 30

# Tools count an edit's lines in different ways, so only its hash is compared.
_EDIT_SIZE = re.compile(r"\(\+\d+ -\d+(?=, to sha256 )")


def draft(call: Call, error: str, attempt: str, namespace: str, project: str | None) -> Fix:
    """Return a fix with no tries yet. The texts must already be redacted."""
    return Fix(
        id=new_id(),
        error=error,
        attempt=attempt,
        namespace=namespace,
        project=project,
        writer=call.caller.name,
        recorded_at=now(),
        tried_at=now(),
    )


def tried(fix: Fix, outcome: FixOutcome, at: float) -> Fix:
    """Return the fix with one more try counted. An unverified try keeps the earlier outcome."""
    return replace(
        fix,
        outcome=fix.outcome if outcome == "unverified" else outcome,
        attempts=fix.attempts + 1,
        successes=fix.successes + (outcome == "worked"),
        failures=fix.failures + (outcome == "did_not_work"),
        tried_at=at,
    )


def admit(intake: Intake, fix: Fix, outcome: FixOutcome | None) -> Outcome:
    """Count one try of a fix. With no outcome, the fix is imported with the counts that it has."""
    fix = intake.redact_vault_values(fix)
    for text in matchable_texts(fix):
        if refused := intake.screen(text, imported=outcome is None, item=fix):
            return refused
    intake.flush()
    others = _for_the_same_error(intake.editor, fix)
    known = next((other for other in others if _steps(other) == _steps(fix)), None)
    if known is None:
        intake.save_new(tried(fix, outcome, fix.tried_at) if outcome else fix)
        intake.change.removed += _to_evict(intake.editor, others)
    elif outcome:
        intake.change.saved.append(tried(known, outcome, fix.tried_at))
    else:
        intake.raise_class(known, fix.sensitivity)
        return Outcome("duplicate", "This fix is already known.", known.id)
    if outcome == "did_not_work":
        intake.change.saved += [tried(o, outcome, fix.tried_at) for o in others if _failed(o, fix)]
    if known:
        return Outcome("duplicate", "It was known, and this try is counted.", known.id)
    return Outcome("stored", "This attempt is new.", fix.id)


def _for_the_same_error(editor: Editor, fix: Fix) -> list[Fix]:
    """Return the error's fixes, but only visible ones, so that no hidden fix is revealed."""
    view = editor.view(Scope(namespace=fix.namespace, project=fix.project, own=True))
    return [f for f in view.fixes_for(fingerprint(fix.error)) if fix.project or not f.project]


def _failed(other: Fix, attempt: Fix) -> bool:
    """Return whether `other` had worked, and all its steps are part of this failed attempt."""
    return other.outcome == "worked" and {*_steps(other)} < {*_steps(attempt)}


def _steps(fix: Fix) -> list[str]:
    return _EDIT_SIZE.sub("(", fix.attempt).split("\n")


def _to_evict(editor: Editor, same_error: list[Fix]) -> list[Fix]:
    """Return the least useful fix if there is no room. A writer's own go before others'."""

    def worth(fix: Fix) -> tuple[bool, bool, bool, float]:
        others = fix.writer != editor.call.caller.name
        return fix.writer == PERSON.name, fix.outcome == "worked", others, fix.tried_at

    if len(same_error) >= MAX_FOR_AN_ERROR:
        return [min(same_error, key=worth)]
    fixes = editor.unfiltered().links.fixes
    return [min(fixes, key=worth)] if len(fixes) >= MAX_FIXES else []
