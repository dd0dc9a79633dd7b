"""Counting an attempt for or against a fix. Like every write, it goes in through an Intake."""

import re
from dataclasses import replace

from yantrik.memory.access.gate import Scope
from yantrik.memory.core import Call
from yantrik.memory.ingest import classifier
from yantrik.memory.ingest.pipeline import Intake, Outcome
from yantrik.memory.model.fields import sayings
from yantrik.memory.model.records import Fix, FixOutcome, highest, new_id, now
from yantrik.memory.text.fingerprints import fingerprint
from yantrik.surface.callers import PERSON

MAX_FIXES = 10_000
MAX_FOR_AN_ERROR = 30

# Tools count an edit's lines in different ways, and its hash says all.
_EDIT_SIZE = re.compile(r"\(\+\d+ -\d+(?=, to sha256 )")


def draft(call: Call, error: str, attempt: str, namespace: str, project: str | None) -> Fix:
    """From texts that are already clean. It has not been tried yet."""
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
    """The last known outcome is where it stands."""
    return replace(
        fix,
        outcome=fix.outcome if outcome == "unverified" else outcome,
        attempts=fix.attempts + 1,
        successes=fix.successes + (outcome == "worked"),
        failures=fix.failures + (outcome == "did_not_work"),
        tried_at=at,
    )


def admit(call: Call, batch: Intake, fix: Fix, outcome: FixOutcome | None) -> Outcome:
    """With no outcome it is imported, with the counts that it has."""
    fix = batch.conceal(fix)
    for text in sayings(fix):
        if refused := batch.screen(text, imported=outcome is None, item=fix):
            return refused
    batch.flush()
    rivals = _rivals(call, fix)
    known = next((other for other in rivals if _steps(other) == _steps(fix)), None)
    if outcome is None and known:
        batch.raise_class(known, fix.sensitivity)
        return Outcome("duplicate", "This fix is already known.", known.id)
    if known is None:
        call.core.tombstones.release(fix)
        found = classifier.classes_of(call.core, fix)
        fix = replace(fix, sensitivity=highest(call.core.classes.at_least(fix), *found))
        batch.change.removed += _crowded_out(call, rivals)
    batch.change.saved.append(tried(known or fix, outcome, fix.tried_at) if outcome else fix)
    if outcome == "did_not_work":
        batch.change.saved += [tried(o, outcome, fix.tried_at) for o in rivals if _failed(o, fix)]
    if known:
        return Outcome("duplicate", "It was known, and this try is counted.", known.id)
    return Outcome("stored", "This attempt is new.", fix.id)


def _rivals(call: Call, fix: Fix) -> list[Fix]:
    """For the same error, among what the caller may see, so that a hidden one is not betrayed."""
    view = call.view(Scope(namespace=fix.namespace, project=fix.project, own=True))
    found = view.fixes(view.index.links.fixes.under(fingerprint(fix.error)))
    return [other for other in found if other.project in (None, fix.project)]


def _failed(other: Fix, attempt: Fix) -> bool:
    """A fix has also failed if it was tried together with something else."""
    return other.outcome == "worked" and {*_steps(other)} < {*_steps(attempt)}


def _steps(fix: Fix) -> list[str]:
    return _EDIT_SIZE.sub("(", fix.attempt).split("\n")


def _crowded_out(call: Call, rivals: list[Fix]) -> list[Fix]:
    """The least useful one, if there is no room. A writer's own go before those of others."""

    def worth(fix: Fix) -> tuple[bool, bool, bool, float]:
        others = fix.writer != call.caller.name
        return fix.writer == PERSON.name, fix.outcome == "worked", others, fix.tried_at

    fixes = call.core.library.index.links.fixes
    full = rivals if len(rivals) >= MAX_FOR_AN_ERROR else list(fixes) * (len(fixes) >= MAX_FIXES)
    return [min(full, key=worth)] if full else []
