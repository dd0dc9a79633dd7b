"""What the purger, the vault and `yantrik forget` ask of the brain."""

from pydantic import Field

from yantrik.brain.call import Call
from yantrik.brain.core import texts
from yantrik.brain.storage import own_words
from yantrik.contracts import brain as results
from yantrik.contracts.common import EndedJobs, PurgedSecrets, StillHeld
from yantrik.purge.jobs import JobEntry
from yantrik.purge.needles import Needles
from yantrik.purge.vault_values import VaultValues
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Erasing, Jobs, Texts, Values, Zoned
from yantrik.surface.callers import ERASE, PURGE_SECRETS

_TIMEOUT_SECONDS = 120


class Topic(Zoned):
    topic: str = Field(max_length=500)


@action(Grade.SAFE)
def about_topic(call: Call, args: Topic) -> results.TopicCounts:
    """Count the reminders, notices and entities that forgetting a topic would take."""
    return {"counts": dict(call.parts.privacy.about(args.topic))}


@action(Grade.SENSITIVE, ERASE)
def erase(call: Call, args: Erasing) -> results.BrainErased:
    """Forget what the memory has forgotten, and write the file afresh.

    The jobs stay pending until end_erasure.
    """
    parts, erased = call.parts, JobEntry()
    parts.privacy.catch_up(_TIMEOUT_SECONDS)
    parts.privacy.quotes(parts.keeper.state)
    with parts.keeper.turn():
        jobs = parts.jobs.pending() if args.dry_run else parts.jobs.seal()
        for job in jobs:
            erased.absorb(job.read())
        if not args.dry_run:
            parts.jobs.purger_came()
            if jobs or parts.keeper.failure:
                parts.keeper.commit(lambda state, now: state)
            parts.jobs.rewritten = {job.id for job in jobs}
    urges = parts.keeper.state.urges.values()
    return {
        "jobs": [job.id for job in jobs],
        "erased": erased.counts,
        "rewritten": [str(parts.keeper.file.path)] if jobs else [],
        "unreadable": [],
        "reminders": {} if args.dry_run else {u.id: u.wording.what for u in urges if u.is_reminder},
    }


@action(Grade.SAFE, ERASE)
def still_held(call: Call, args: Texts) -> StillHeld:
    """Say which of these texts may be in the file because something that was kept has them."""
    state, needles = call.parts.keeper.state, Needles(args.texts)
    kept = [part for words in texts.all_words(state) for part in words.parts]
    kept += [f"{e.subject.metric}\0{e.subject.writer}" for e in state.entities.values()]
    kept += [text for urge in state.urges.values() for text in (*urge.wording, urge.writer)]
    later = (job for job in call.parts.jobs.pending() if job.id not in args.jobs)
    kept += [text for job in later for text in job.read().texts]
    return {"held": sorted(needles.in_text("\0".join([*kept, own_words()])))}


@action(Grade.SENSITIVE, ERASE)
def end_erasure(call: Call, args: Jobs) -> EndedJobs:
    """Destroy the keys of jobs that `erase` has done, and with them what they searched for."""
    with call.parts.keeper.turn():
        ended = call.parts.jobs.end(args.jobs)
    for job_id in ended:
        call.record(job_id, "purged")
    return {"ended": ended}


@action(Grade.DANGEROUS, PURGE_SECRETS)
def purge_secrets(call: Call, args: Values) -> PurgedSecrets:
    """Redact every copy of these values now, and queue a search for their bytes."""
    with call.parts.keeper.turn():
        redacted = call.parts.privacy.redact(VaultValues(args.values).redact)
    return {"redacted": redacted, "pending": bool(redacted)}
