"""Loading the sample data, and removing it."""

from dataclasses import replace

from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import TO_CHANGE, Scope
from yantrik.memory.fixes import attempts
from yantrik.memory.forget import job_entries
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.pipeline import Intake, Pipeline
from yantrik.memory.ingest.requests import NewMemory, NewTriple
from yantrik.memory.model.records import DAY, SAMPLE_MARK, Memory, now
from yantrik.memory.overview import samples
from yantrik.policy.rights import RECALL
from yantrik.surface.callers import SAMPLE_NAMESPACE, SAMPLES, Caller

EVERY_SAMPLE = Scope(namespace=SAMPLE_NAMESPACE, revisions=True)
_SOURCE = "sample"


def marked(view: View) -> list[Memory]:
    """Return the samples. A correction that dropped the mark is the person's own."""
    filed = view.having("namespace", SAMPLE_NAMESPACE) & view.having("source", _SOURCE)
    return [
        memory for memory in view.memories(view.rows(filed)) if memory.text.startswith(SAMPLE_MARK)
    ]


def with_merges(view: View) -> list[Memory]:
    found = marked(view)
    return [*found, *view.lineage.merges_of(found)]


def load(pipeline: Pipeline, call: Call) -> None:
    last = None
    for sample in samples.MEMORIES:
        with pipeline.intake(_as(call, sample.writer)) as intake:
            last = _store(intake, sample, last)
    with pipeline.intake(_as(call, samples.CODER)) as intake:
        for error, attempt, outcome in samples.FIXES:
            fix = attempts.draft(
                intake.call, error, f"{SAMPLE_MARK} {attempt}", SAMPLE_NAMESPACE, samples.SHOP
            )
            attempts.admit(intake, fix, outcome)


def remove(forgetter: Forgetter, editor: Editor) -> list[Memory]:
    """Remove the samples with no tombstone, and return the memories among them."""
    view = editor.view(EVERY_SAMPLE)
    memories = with_merges(view)
    fixes = [fix for fix in view.fixes() if fix.attempt.startswith(SAMPLE_MARK)]
    if change := forgetter.plan_removal(editor, [*memories, *fixes]).change():
        # A correction of a sample may hold real words, so their bytes are purged too.
        forgetter.jobs.add(job_entries.of_removal(change.removed))
        editor.commit(change)
    return memories


def _as(call: Call, writer: str) -> Call:
    mind = Caller(writer, grants=RECALL | {SAMPLES}, namespaces=(SAMPLE_NAMESPACE,))
    return call if writer == samples.PERSON else replace(call, caller=mind)


def _store(intake: Intake, sample: samples.Sample, last: str | None) -> str | None:
    call = intake.call
    new = NewMemory(
        text=f"{SAMPLE_MARK} {sample.text}",
        kind=sample.kind,
        at=call.iso(round(now() - sample.days_ago * DAY)),
        namespace=SAMPLE_NAMESPACE,
        project=sample.project,
        source=_SOURCE,
        supersedes=last if sample.revises else None,
    )
    stored = intake.admit(drafts.draft(call, new, drafts.VETTED)).id
    intake.flush()
    if stored and sample.triple:
        subject, predicate, object_ = sample.triple
        triple = NewTriple(
            subject=subject,
            predicate=f"{SAMPLE_MARK} {predicate}",
            object=object_,
            memory_id=stored,
        )
        intake.admit_triple(
            drafts.triple(intake.editor.view(TO_CHANGE), triple, call.caller.name)[0]
        )
    return stored
