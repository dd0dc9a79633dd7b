"""What the purger and the vault ask of the memory."""

from yantrik.memory.api.backup import on_disk
from yantrik.memory.core import Call
from yantrik.memory.purge import live
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Erasing, Jobs, Texts, Values, Zoned
from yantrik.surface.callers import ERASE, PURGE_SECRETS
from yantrik.surface.wire import Json


class Documents(Zoned):
    texts: list[str]


@action(Grade.SENSITIVE, ERASE)
def erase(call: Call, args: Erasing) -> Json:
    """Rewrite the store and its backups without what was forgotten or is secret.

    The jobs stay pending until end_erasure.
    """
    with on_disk("erase"):
        report = live.preview(call.core) if args.dry_run else live.erase(call)
    return {
        "jobs": [job.id for job in report.jobs],
        "erased": report.erased.counts,
        "rewritten": list(map(str, report.rewritten)),
        "unreadable": list(map(str, report.unreadable)),
        "stays": report.stays,
    }


@action(Grade.SAFE, ERASE)
def still_held(call: Call, args: Texts) -> Json:
    """Which of these texts may be in the files, because a record outside these jobs has them."""
    return {"held": sorted(live.still_held(call.core, args.texts, args.jobs))}


@action(Grade.SAFE, ERASE)
def still_said(call: Call, args: Documents) -> Json:
    """Which of these texts, such as notes, repeat something that waits for the purge."""
    return {"repeats": live.still_said(call.core, args.texts)}


@action(Grade.SENSITIVE, ERASE)
def end_erasure(call: Call, args: Jobs) -> Json:
    """Destroy the keys of jobs that `erase` has done, and with them what they searched for."""
    with call.core.keeping(), on_disk("end the purge"):
        ended = call.core.erasures.end(args.jobs)
    call.record(*((job_id, "purged") for job_id in ended))
    return {"ended": ended}


@action(Grade.DANGEROUS, PURGE_SECRETS)
def purge_secrets(call: Call, args: Values) -> Json:
    """Redact every copy of these values now, and queue a purge of their bytes."""
    with on_disk("look for the secrets"):
        redacted, pending = live.redact_values(call, args.values)
    return {"redacted": redacted, "pending": pending}
