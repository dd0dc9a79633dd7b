"""What the purger and the vault ask of the memory."""

from pydantic import Field

from yantrik.contracts.common import EndedJobs, MemoryErased, PurgedSecrets, StillHeld
from yantrik.contracts.memory.upkeep import Released, Repeats
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.api.disk import on_disk
from yantrik.memory.ingest.classifier import Classifier
from yantrik.memory.ingest.vault_redaction import VaultRedactor
from yantrik.memory.purge import vault_holds
from yantrik.memory.purge.live import MemoryPurge
from yantrik.memory.purge.secrets import SecretRedactor
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.purge.hints import Hints
from yantrik.purge.queue import JobQueue
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Erasing, Jobs, Texts, Values, Zoned
from yantrik.surface.callers import ERASE, PURGE_SECRETS
from yantrik.surface.wire import Refusal


class Documents(Zoned):
    texts: list[str]


class VaultHints(Zoned):
    hints: str = Field(description="Short hashes of the vault's values, as JSON")
    searched: bool = Field(description="Every value has just been through `purge_secrets`")


@action(Grade.SENSITIVE, ERASE)
def erase(call: Call, args: Erasing, purge: MemoryPurge) -> MemoryErased:
    """Rewrite the store and its backups without what was forgotten or is secret.

    The jobs stay pending until end_erasure.
    """
    with on_disk("erase"):
        report = purge.preview() if args.dry_run else purge.run(call)
    return {
        "jobs": [job.id for job in report.jobs],
        "erased": report.purged.counts,
        "rewritten": list(map(str, report.rewritten)),
        "unreadable": list(map(str, report.unreadable)),
        "stays": report.stays,
    }


@action(Grade.SAFE, ERASE)
def still_held(call: Call, args: Texts, purge: MemoryPurge) -> StillHeld:
    """Which of these texts may stay in the files, because a record outside these jobs has them."""
    return {"held": sorted(purge.still_held(call, args.texts, args.jobs))}


@action(Grade.SAFE, ERASE)
def still_said(call: Call, args: Documents, purge: MemoryPurge) -> Repeats:
    """Which of these texts, such as notes, repeat something that waits for the purge."""
    return {"repeats": purge.still_said(args.texts)}


@action(Grade.SENSITIVE, ERASE)
def end_erasure(call: Call, args: Jobs, gate: Gate, jobs: JobQueue) -> EndedJobs:
    """End jobs that `erase` has done: destroy their keys, and so the texts that they sought."""
    with gate.maintenance(), on_disk("end the purge"):
        ended = jobs.end(args.jobs)
    gate.record(call, *((job_id, "purged") for job_id in ended))
    return {"ended": ended}


@action(Grade.DANGEROUS, PURGE_SECRETS)
def purge_secrets(call: Call, args: Values, redactor: SecretRedactor) -> PurgedSecrets:
    """Redact every copy of these values now, and queue a purge of their bytes."""
    with on_disk("look for the secrets"):
        redacted, pending = redactor.redact_values(call, args.values)
    return {"redacted": redacted, "pending": pending}


@action(Grade.SENSITIVE, PURGE_SECRETS)
def note_vault(
    call: Call,
    args: VaultHints,
    gate: Gate,
    vault: VaultRedactor,
    classifier: Classifier,
    activity: ActivityLog,
) -> Released:
    """Save the vault's hints. With `searched`, release records that only they made private."""
    try:
        hints = Hints.model_validate_json(args.hints)
    except ValueError:
        raise Refusal("Bad argument 'hints': only the vault makes these.") from None
    released = 0
    with gate.write(call) as editor, on_disk("keep the vault's hints"):
        vault.learn(hints)
        if args.searched:
            released = vault_holds.release(editor, classifier, activity, vault.held())
            vault.release_all()
    return {"released": released}
