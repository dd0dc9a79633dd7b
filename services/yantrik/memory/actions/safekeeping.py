"""Backup and restore. A system service cannot reach the person's files, so copies go by socket."""

import base64
import binascii
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import Field

from yantrik.erasure.shred import shred
from yantrik.errors import YantrikError
from yantrik.memory import backups
from yantrik.memory.core import Call
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Zoned
from yantrik.surface.wire import Json, Refusal

_PART_BYTES = 512 << 10


class Occasion(Zoned):
    scheduled: bool = Field(False, description="Count it among the daily backups")


class Download(Zoned):
    name: Label
    offset: int = Field(0, ge=0, le=1 << 50)


class Upload(Zoned):
    data: str = Field(description="Base64")
    offset: int = Field(0, ge=0)


class Restoring(Zoned):
    name: Label | None = Field(None, description="A backup's name, or latest. Default: the upload")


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
        return {"data": base64.b64encode(file.read(_PART_BYTES)).decode(), "version": version}


@action(Grade.SENSITIVE)
def upload_backup(call: Call, args: Upload) -> Json:
    """Send a backup file for `restore`, in parts and in order."""
    call.refuse_in_incognito()
    try:
        part = base64.b64decode(args.data, validate=True)
    except (binascii.Error, ValueError):
        raise Refusal("Bad argument 'data': it is not Base64.") from None
    path = backups.upload_path(call.core)
    with on_disk("take the upload"), path.open("ab" if args.offset else "wb") as file:
        if file.tell() != args.offset:
            raise Refusal("That part does not follow the last one. Start again at offset 0.")
        file.write(part)
        return {"received": file.tell()}


@action(Grade.DANGEROUS)
def restore(call: Call, args: Restoring) -> Json:
    """Replace the store with a backup, after backing it up. What was forgotten stays forgotten."""
    call.refuse_in_incognito()
    core, upload = call.core, backups.upload_path(call.core)
    if args.name is None and not upload.exists():
        raise Refusal("Give a backup's 'name', or send a file with upload_backup first.")
    source = upload if args.name is None else backups.find(core, args.name)
    try:
        with on_disk("restore"):
            previous, left_out = backups.restore(core, source)
    finally:
        shred(upload)
    call.record((source.stem, "restored"))
    return {"restored": source.stem, "previous": previous.stem, "left_out": left_out}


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
