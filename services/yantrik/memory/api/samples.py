"""Loading the sample data, and removing it."""

from dataclasses import replace

from yantrik.memory.access.gate import Scope
from yantrik.memory.api.arguments import NewMemory
from yantrik.memory.api.triples import NewTriple, draft_triple
from yantrik.memory.conflicts import checker
from yantrik.memory.consolidation import merges
from yantrik.memory.core import Call
from yantrik.memory.fixes import attempts
from yantrik.memory.forget import plan_removal
from yantrik.memory.forget.job_notes import note_of_removal
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.pipeline import intake
from yantrik.memory.model.records import DAY, Memory, now
from yantrik.memory.overview import samples
from yantrik.memory.overview.samples import MARK, Sample
from yantrik.policy.rights import RECALL
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.callers import SAMPLE_NAMESPACE as NAMESPACE
from yantrik.surface.callers import SAMPLES, Caller
from yantrik.surface.wire import Json

_ALL_OF_IT = Scope(namespace=NAMESPACE, revisions=True)


@action(Grade.STANDARD)
def load_samples(call: Call, args: Zoned) -> Json:
    """Store made-up memories, triples and fixes in the namespace `yantrik-demo`, unless there."""
    call.refuse_in_incognito()
    with call.core.library.writing:
        if not (known := bool(_memories(call))):
            last = None
            for sample in samples.MEMORIES:
                last = _store(_as(call, sample.writer), sample, last)
            _store_fixes(_as(call, samples.CODER))
        count = sum(memory.superseded_by is None for memory in _memories(call))
    checker.await_checks(call.core)
    return {"namespace": NAMESPACE, "memories": count, "already": known}


@action(Grade.SENSITIVE)
def remove_samples(call: Call, args: Zoned) -> Json:
    """Delete what is marked as a sample. It leaves no tombstone, and spares all else."""
    call.refuse_in_incognito()
    with call.core.library.writing:
        view, memories = call.view(_ALL_OF_IT), _memories(call)
        fixes = [fix for fix in view.fixes() if fix.attempt.startswith(MARK)]
        if change := plan_removal(call.core, [*memories, *fixes]).change():
            # A correction may hold real words too.
            call.core.erasures.add(note_of_removal(change.removed))
            call.commit(change)
        kept = int(call.view(Scope(namespace=NAMESPACE)).mask.sum())
    removed = sum(memory.superseded_by is None for memory in memories)
    return {"namespace": NAMESPACE, "removed": removed, "kept": kept}


def _memories(call: Call) -> list[Memory]:
    view = call.view(_ALL_OF_IT)
    found = samples.among(view)
    return [*found, *merges.made_from(found, view.get, view.index.links)]


def _as(call: Call, writer: str) -> Call:
    mind = Caller(writer, grants=RECALL | {SAMPLES}, namespaces=(NAMESPACE,))
    return call if writer == samples.PERSON else replace(call, caller=mind)


def _store(call: Call, sample: Sample, last: str | None) -> str | None:
    new = NewMemory(
        text=f"{MARK} {sample.text}",
        kind=sample.kind,
        at=call.iso(round(now() - sample.days_ago * DAY)),
        namespace=NAMESPACE,
        project=sample.project,
        source=samples.SOURCE,
        supersedes=last if sample.revises else None,
    )
    with intake(call) as batch:
        stored = batch.admit(replace(drafts.draft(call, new), vetted=True)).id
        batch.flush()
        if stored and sample.triple:
            subject, predicate, object_ = sample.triple
            triple = NewTriple(
                subject=subject, predicate=f"{MARK} {predicate}", object=object_, memory_id=stored
            )
            batch.admit_triple(draft_triple(call, triple, call.caller.name)[0])
    return stored


def _store_fixes(call: Call) -> None:
    with intake(call) as batch:
        for error, attempt, outcome in samples.FIXES:
            fix = attempts.draft(call, error, f"{MARK} {attempt}", NAMESPACE, samples.SHOP)
            attempts.admit(call, batch, fix, outcome)
