"""The brain's part of a backup file."""

from dataclasses import replace
from functools import partial

from pydantic import Field

from yantrik.brain import storage
from yantrik.brain.call import Call
from yantrik.brain.core import merge, texts
from yantrik.brain.core.records import State
from yantrik.brain.core.texts import Words
from yantrik.brain.privacy import TEXTS_A_CALL
from yantrik.brain.storage import Saved
from yantrik.contracts import brain as results
from yantrik.contracts.common import Uploaded
from yantrik.host.batches import batched
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.uploads import OUT_OF_ORDER, decoded
from yantrik.surface.wire import Refusal

MAX_UPLOAD_BYTES = 64 << 20

_TIMEOUT_SECONDS = 120


class Upload(Arguments):
    data: str = Field(description="Base64")
    offset: int = Field(0, ge=0)


class Restoring(Arguments):
    dry_run: bool = Field(False, description="Only check the upload, and keep it")


@action(Grade.SENSITIVE)
def backup(call: Call, args: Arguments) -> results.BrainBackup:
    """Export the reminders and all that the brain has learned, less what was forgotten."""
    saved = _present(call)
    call.record(None, "backed up")
    return {"state": storage.encode(saved).decode()}


@action(Grade.SENSITIVE)
def upload_backup(call: Call, args: Upload) -> Uploaded:
    """Send the `state` that `backup` gave for `restore`, in parts and in order."""
    upload, part = call.parts.upload, decoded(args.data)
    with call.parts.keeper.turn():
        if args.offset not in (0, len(upload)):
            raise Refusal(OUT_OF_ORDER)
        if args.offset + len(part) > MAX_UPLOAD_BYTES:
            raise Refusal("The upload is larger than 64 MiB, so it is no brain's state.")
        upload[args.offset :] = part
        return {"received": len(upload)}


@action(Grade.DANGEROUS)
def restore(call: Call, args: Restoring) -> results.RestoredBrain:
    """Add the upload's reminders, and what it had learned, to what is here.

    What has been forgotten is left out.
    """
    parts = call.parts
    with parts.keeper.turn():
        if (saved := storage.parse(bytes(parts.upload), "The backup")) is None:
            raise Refusal("The brain's backup is missing or damaged. Send it with upload_backup.")
        if args.dry_run:
            return {"reminders": len(_reminders(saved.state)), "left_out": 0}
        parts.upload.clear()
    added, left_out = _merge(call, saved)
    parts.privacy.catch_up(_TIMEOUT_SECONDS)
    call.record(None, "restored")
    return {"reminders": len(added & _reminders(parts.keeper.state)), "left_out": left_out}


def _merge(call: Call, saved: Saved) -> tuple[set[str], int]:
    """Add a backup to the state. Return the ids of new reminders, and how many were forgotten."""
    keeper, privacy = call.parts.keeper, call.parts.privacy
    while True:
        present = _present(call)
        # The backup's tombstones are new here, and may cover what this brain has.
        gone = _forgotten(call, present)
        kept = texts.without_words(saved.state, _forgotten(call, saved))
        with keeper.turn():
            if keeper.screening.mark != present.screening.mark:
                continue  # something was forgotten meanwhile
            held = _reminders(keeper.state)
            privacy.forget(gone)
            before = _reminders(keeper.state)
            # The next screening applies the blocklist, and redacts the vault's values.
            classes = min(keeper.screening.classes, saved.screening.classes)
            keeper.note(replace(keeper.screening, owed=True, classes=classes))
            keeper.commit(partial(merge.merged, kept, saved.now))
            privacy.apply_class_rules()
            left_out = len(_reminders(saved.state) - _reminders(kept)) + len(held - before)
            return _reminders(keeper.state) - before, left_out


def _present(call: Call) -> Saved:
    """Return the state once it has caught up with the memory."""
    keeper = call.parts.keeper
    while True:
        call.parts.privacy.catch_up(_TIMEOUT_SECONDS)
        with keeper.turn():
            call.refuse_in_incognito()
            if not keeper.screening.owed:
                return keeper.saved(keeper.state)


def _forgotten(call: Call, saved: Saved) -> set[Words]:
    """Return the forgotten words. A reminder is dated as set, and all else as saved."""
    to_wall, urges = saved.now.wall - saved.now.at, saved.state.urges.values()
    set_at = {u.wording.what: u.at + to_wall for u in urges if u.is_reminder}
    gone = set[Words]()
    for batch in batched(set(texts.all_words(saved.state)), TEXTS_A_CALL):
        sent = [w._asdict() | {"at": set_at.get(w.parts[0], saved.now.wall)} for w in batch]
        heard = call.parts.privacy.ask(
            "screen_backup", _TIMEOUT_SECONDS, texts=sent, after=saved.screening.mark
        )
        gone.update(words for words, out in zip(batch, heard["forgotten"], strict=True) if out)
    return gone


def _reminders(state: State) -> set[str]:
    return {urge.id for urge in state.urges.values() if urge.is_reminder and urge.pending}
