"""Backup and restore. A system service cannot reach the person's files, so copies go by socket."""

import base64
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import Field

from yantrik.errors import YantrikError
from yantrik.memory.backup import backups
from yantrik.memory.backup.logs import Logs
from yantrik.memory.core import Call
from yantrik.memory.forget import activity
from yantrik.purge.shred import shred
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import Label, Zoned
from yantrik.surface.callers import PERSON, WATCH
from yantrik.surface.uploads import OUT_OF_ORDER, PART_BYTES, decoded
from yantrik.surface.wire import Json, Refusal


class Occasion(Zoned):
    scheduled: bool = Field(False, description="Count it among the daily backups")


class Download(Zoned):
    name: Label
    offset: int = Field(0, ge=0, le=1 << 50)


class Upload(Zoned):
    data: str = Field(description="Base64")
    offset: int = Field(0, ge=0)
    file: Literal["store", "logs"] = Field("store", description="`logs`: what backup_logs gave")


class Restoring(Zoned):
    name: Label | None = Field(None, description="A backup's name, or latest. Default: the upload")
    with_logs: bool = Field(False, description="Also merge in the logs that were uploaded")


class Saved(Arguments):
    parts: list[str] = Field(description="Texts that stand or go together")
    writer: str
    at: float = Field(description="When they were written, in seconds since 1970")


class Screening(Zoned):
    texts: list[Saved] = Field(max_length=1000)
    after: str = Field("", description="The `mark` of the last screening before the backup")


@action(Grade.STANDARD)
def backup(call: Call, args: Occasion) -> Json:
    """Copy the store into its backup folder, and drop the oldest backups of the same sort."""
    path = backups.make(call.core, "daily" if args.scheduled else "manual")
    call.record((path.stem, "backed up"))
    return _describe(call, path)


@action(Grade.SAFE)
def list_backups(call: Call, args: Zoned) -> Json:
    """The backups that the service keeps, newest first."""
    with call.core.keeping():
        return {"backups": [_describe(call, path) for path in backups.existing(call.core)]}


@action(Grade.SAFE)
def check_backups(call: Call, args: Zoned) -> Json:
    """Read the daily and manual backups, newest first, up to the first that is sound."""
    with call.core.keeping():
        sound, damaged = backups.latest_sound(call.core)
        return {"sound": sound and _describe(call, sound), "damaged": [p.stem for p in damaged]}


@action(Grade.SENSITIVE)
def backup_logs(call: Call, args: Zoned) -> Json:
    """For a backup file: the tombstones, the witness log and the log of classes, with keys."""
    call.refuse_in_incognito()
    with on_disk("read the logs"):
        return Logs.of(call.core).model_dump(mode="json")


@action(Grade.SENSITIVE)
def download_backup(call: Call, args: Download) -> Json:
    """A part of a backup file, in Base64. It is empty past the end. A purge changes `version`."""
    call.refuse_in_incognito()
    with (
        call.core.keeping(),
        on_disk("read the backup"),
        backups.find(call.core, args.name).open("rb") as file,
    ):
        file.seek(args.offset)
        version = str(os.fstat(file.fileno()).st_mtime_ns)
        return {"data": base64.b64encode(file.read(PART_BYTES)).decode(), "version": version}


@action(Grade.SENSITIVE)
def upload_backup(call: Call, args: Upload) -> Json:
    """Send a backup file for `restore`, in parts and in order."""
    call.refuse_in_incognito()
    part, path = decoded(args.data), backups.upload_path(call.core, args.file)
    with on_disk("take the upload"), path.open("ab" if args.offset else "wb") as file:
        if file.tell() != args.offset:
            raise Refusal(OUT_OF_ORDER)
        file.write(part)
        return {"received": file.tell()}


@action(Grade.DANGEROUS)
def restore(call: Call, args: Restoring) -> Json:
    """Replace the store with a backup, after backing it up. What was forgotten stays forgotten.

    `latest` passes over damaged backups, and names them in `skipped`.
    """
    call.refuse_in_incognito()
    core = call.core
    upload, uploaded_logs = backups.upload_path(core), backups.upload_path(core, "logs")
    try:
        with core.keeping(), on_disk("restore"):
            source, skipped = _source(call, args.name)
            if args.with_logs and not uploaded_logs.exists():
                raise Refusal("Send the logs with upload_backup first.")
            logs = Logs.parse(uploaded_logs.read_bytes()) if args.with_logs else None
            done = backups.restore(core, source, logs)
    finally:
        shred(upload)
        shred(uploaded_logs)
    call.record((source.stem, "restored"))
    if logs:
        _forget_traces(call)
    return {
        "restored": source.stem,
        "previous": done.previous.stem,
        "left_out": done.left_out,
        "replaced": done.replaced,
        "skipped": [path.stem for path in skipped],
    }


@action(Grade.SAFE, WATCH)
def screen_backup(call: Call, args: Screening) -> Json:
    """For another store's backup: which of its texts have been forgotten."""
    tombstones = call.core.tombstones
    newer, standing = tombstones.after(args.after), {stone.id for stone in tombstones.all()}

    def is_forgotten(text: str, saved: Saved) -> bool:
        """What the person said after a forgetting was meant to be kept."""
        stones = [
            stone
            for stone in tombstones.covering(text, saved.writer)
            if saved.writer != PERSON.name or saved.at <= stone.at
        ]
        stones += [stone for stone in newer.covering(text, saved.writer) if stone.id in standing]
        return any(stone.binds(saved.writer) for stone in stones)

    return {"forgotten": [any(is_forgotten(text, s) for text in s.parts) for s in args.texts]}


def _forget_traces(call: Call) -> None:
    """The activity and working memory here may repeat what the backup's machine has forgotten."""
    core, marks = call.core, call.core.tombstones.marks
    found = [event.id for event in core.activity.stored() if marks.covering_record(event)]
    with core.library.writing:
        activity.remove(call, list(filter(None, map(core.activity.get, found))))
    core.working.drop(lambda item: bool(marks.covering(item.text, item.writer)))


def _source(call: Call, name: str | None) -> tuple[Path, list[Path]]:
    """The file to restore, and the damaged backups that were passed over."""
    if name is None:
        if not (upload := backups.upload_path(call.core)).exists():
            raise Refusal("Give a backup's 'name', or send a file with upload_backup first.")
        return upload, []
    named = backups.find(call.core, name)
    sound, damaged = backups.latest_sound(call.core) if name == "latest" else (named, [])
    if sound is None:
        raise Refusal(
            "Every daily and manual backup here is damaged. Nothing was changed. "
            "If you keep one elsewhere: yantrik restore FILE"
        )
    return sound, damaged


def _describe(call: Call, path: Path) -> Json:
    return {
        "name": path.stem,
        "path": str(path),
        "bytes": path.stat().st_size,
        "at": call.iso(backups.made_at(path)),
    }


@contextmanager
def on_disk(doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise YantrikError(f"Cannot {doing}: {error.strerror}. Run: yantrik doctor") from error
