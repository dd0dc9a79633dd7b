"""The brain's part of a backup file."""

from dataclasses import replace

from pydantic import Field

from yantrik.brain import storage
from yantrik.brain.call import Call
from yantrik.brain.core import merge
from yantrik.brain.core import texts as wiping
from yantrik.brain.core.records import State
from yantrik.brain.core.texts import Words
from yantrik.brain.storage import Saved
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.uploads import OUT_OF_ORDER, decoded
from yantrik.surface.wire import Json, Refusal

MAX_UPLOAD_BYTES = 64 << 20

_PATIENCE_SECONDS = 120
_TEXTS_A_CALL = 50  # within a request's 1 MiB


class Upload(Arguments):
    data: str = Field(description="Base64")
    offset: int = Field(0, ge=0)


class Restoring(Arguments):
    dry_run: bool = Field(False, description="Only check the upload, and keep it")


@action(Grade.SENSITIVE)
def backup(call: Call, args: Arguments) -> Json:
    """The reminders and all that the brain has learned, less what the memory has forgotten."""
    with call.parts.privacy.lock:
        _catch_up(call)
        saved = _present(call)
    call.record(None, "backed up")
    return {"state": storage.spell(saved).decode()}


@action(Grade.SENSITIVE)
def upload_backup(call: Call, args: Upload) -> Json:
    """Send the `state` that `backup` gave for `restore`, in parts and in order."""
    upload, part = call.parts.upload, decoded(args.data)
    with call.parts.privacy.lock:
        if args.offset not in (0, len(upload)):
            raise Refusal(OUT_OF_ORDER)
        if args.offset + len(part) > MAX_UPLOAD_BYTES:
            raise Refusal("The upload is larger than 64 MiB, so it is no brain's state.")
        upload[args.offset :] = part
        return {"received": len(upload)}


@action(Grade.DANGEROUS)
def restore(call: Call, args: Restoring) -> Json:
    """Add the upload's reminders, and what it had learned, to what is here.

    What has been forgotten is left out.
    """
    parts = call.parts
    with parts.privacy.lock:
        if (saved := storage.parse(bytes(parts.upload), "The backup")) is None:
            raise Refusal("The brain's backup is missing or damaged. Send it with upload_backup.")
        if args.dry_run:
            return {"reminders": _reminders(saved.state), "left_out": 0}
        parts.upload.clear()
        _catch_up(call)
        # The backup's tombstones are new here, and may cover what this brain has.
        held = _reminders(parts.keeper.state)
        parts.privacy.forget(_forgotten(call, _present(call)))
        kept, before = wiping.wiped(saved.state, _forgotten(call, saved)), parts.keeper.state
        # The next screening applies the blocklist, and redacts the vault's values.
        classes = min(parts.keeper.screening.classes, saved.screening.classes)
        parts.keeper.note(replace(parts.keeper.screening, owed=True, classes=classes))
        parts.keeper.commit(lambda state, now: merge.merged(state, kept, saved.now, now))
        parts.privacy.catch_up(_PATIENCE_SECONDS)
        added = _reminders(parts.keeper.state) - _reminders(before)
    call.record(None, "restored")
    left_out = _reminders(saved.state) - _reminders(kept) + held - _reminders(before)
    return {"reminders": added, "left_out": left_out}


def _present(call: Call) -> Saved:
    keeper = call.parts.keeper
    return Saved(storage.FORMAT, keeper.clock.now(), keeper.screening, keeper.state)


def _catch_up(call: Call) -> None:
    call.parts.privacy.catch_up(_PATIENCE_SECONDS)
    if call.parts.privacy.incognito:
        raise Refusal("Incognito is on. Turn it off first: yantrik incognito off")


def _forgotten(call: Call, saved: Saved) -> set[Words]:
    """A reminder is dated by when it was set, and other words by the backup."""
    to_wall, urges = saved.now.wall - saved.now.at, saved.state.urges.values()
    set_at = {u.wording.what: u.at + to_wall for u in urges if u.is_reminder}
    texts, gone = list({*wiping.all_words(saved.state)}), set[Words]()
    for start in range(0, len(texts), _TEXTS_A_CALL):
        batch = texts[start : start + _TEXTS_A_CALL]
        sent = [w._asdict() | {"at": set_at.get(w.parts[0], saved.now.wall)} for w in batch]
        heard = call.parts.privacy.ask(
            "screen_backup", _PATIENCE_SECONDS, texts=sent, after=saved.screening.mark
        )
        gone.update(words for words, out in zip(batch, heard["forgotten"], strict=True) if out)
    return gone


def _reminders(state: State) -> int:
    return sum(urge.is_reminder and urge.pending for urge in state.urges.values())
